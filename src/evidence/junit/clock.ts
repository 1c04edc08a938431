import type { TestWindow } from '../../model/failure.js';
import { attributeReader } from './start-tag.js';

const timeOf = attributeReader('time');
const timestampOf = attributeReader('timestamp');
const fileOf = attributeReader('file');
const classOf = attributeReader('classname');

const TIMESTAMP = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)([.,]\d+)? ?(Z|UTC|GMT|[+-]\d\d:?\d\d)?$/;
/** Writers put the epoch where they know no time. */
const EARLIEST_REAL_TIME = Date.UTC(2000, 0);
/** How far the cases' times may add up past the suite's through rounding alone. */
const ROUNDING_MS = 1000;

interface Stamp {
  time: number;
  /** How much later than `time` the moment may have been. */
  coarseness: number;
}

/** With no zone, pytest and gtest mean local time, Jest and Gradle UTC: take the one nearer to when the file was written. */
function parseStamp(text: string | undefined, written: number): Stamp | null {
  const [, date, clock, fraction = '', zone] = TIMESTAMP.exec(text?.trim() ?? '') ?? [];
  if (!date) return null;
  const local = `${date}T${clock}${fraction.replace(',', '.')}`;
  const readings = (zone ? [zone.replace(/UTC|GMT/, 'Z')] : ['', 'Z']).map((suffix) => Date.parse(local + suffix));
  const [time = Number.NaN] = readings.sort((a, b) => Math.abs(a - written) - Math.abs(b - written));
  return time > EARLIEST_REAL_TIME ? { time, coarseness: fraction ? 0 : 1000 } : null;
}

/** Takes `1,234.5` and `0,25` alike. */
function parseMilliseconds(seconds: string | undefined): number | null {
  const value = Number(seconds?.includes('.') ? seconds.replaceAll(',', '') : seconds?.replace(',', '.'));
  return seconds && value >= 0 && Number.isFinite(value) ? value * 1000 : null;
}

/** Where a case stands in its suite. */
export interface CaseTiming {
  stamp: Stamp | null;
  duration: number | null;
  /** The time that earlier cases took, and that those before its file's first took. */
  elapsed: number;
  elapsedAtFileStart: number;
  fileStamp: Stamp | null;
}

/** Works out when the cases of one suite ran, from their own stamps or from the suite's stamp and their durations. */
export class SuiteClock {
  private readonly stamp: Stamp | null;
  private readonly duration: number | null;
  private elapsed = 0;
  private everyCaseTimed = true;
  private file: { name: string | undefined; elapsed: number; stamp: Stamp | null } | null = null;

  /** `written` is when the report was. A suite without a stamp of its own ran at some time within `parent`. */
  constructor(
    attributes: string,
    private readonly written: number,
    private readonly parent: SuiteClock | null,
  ) {
    this.stamp = parseStamp(timestampOf(attributes), written);
    this.duration = parseMilliseconds(timeOf(attributes));
  }

  add(attributes: string): CaseTiming {
    const stamp = parseStamp(timestampOf(attributes), this.written);
    const duration = parseMilliseconds(timeOf(attributes));
    // pytest names no file, and writes `tests.test_jobs.TestCancel` for a class within the module `tests.test_jobs`.
    const name =
      fileOf(attributes) ?? classOf(attributes)?.replace(/(?<=(?:^|\.)(?:test_\w{1,200}|\w{1,200}_test))\.[A-Z].*/, '');
    if (!this.file || this.file.name !== name) this.file = { name, elapsed: this.elapsed, stamp };
    const timing = {
      stamp,
      duration,
      elapsed: this.elapsed,
      elapsedAtFileStart: this.file.elapsed,
      fileStamp: this.file.stamp,
    };
    this.elapsed += duration ?? 0;
    this.everyCaseTimed &&= duration !== null;
    return timing;
  }

  /** Ask once the suite has ended. Where the exact time cannot be told, the window is wider, never narrower. */
  windowOf({ stamp, duration, elapsed, elapsedAtFileStart, fileStamp }: CaseTiming): TestWindow | null {
    if (stamp && duration !== null) {
      const fileStart = Math.min(stamp.time, fileStamp?.time ?? this.stamp?.time ?? stamp.time);
      return { start: stamp.time, end: stamp.time + duration + stamp.coarseness, fileStart };
    }
    const unaccounted = (this.duration ?? this.elapsed) - this.elapsed;
    const ranInTurn = this.everyCaseTimed && unaccounted > -ROUNDING_MS;
    if (!this.stamp || duration === null || !ranInTurn) return this.wholeWindow();
    const start = this.stamp.time + elapsed;
    const end = start + duration + Math.max(0, unaccounted) + this.stamp.coarseness;
    return { start, end, fileStart: this.stamp.time + elapsedAtFileStart };
  }

  private wholeWindow(): TestWindow | null {
    if (!this.stamp || this.duration === null) return this.parent?.wholeWindow() ?? null;
    const { time, coarseness } = this.stamp;
    return { start: time, end: time + this.duration + coarseness, fileStart: time };
  }
}
