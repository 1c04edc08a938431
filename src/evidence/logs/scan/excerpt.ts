import type { LogLine } from '../../../model/log-watcher.js';
import { ENDING } from '../endings.js';
import { GAP, type Line, toLine } from '../line.js';
import { isPassedTest } from '../passed-test.js';
import { GTEST_BANNER, GTEST_EVENT } from '../runners/gtest.js';
import { CTEST_LANE } from '../untangle.js';
import type { LookBack } from './scanner.js';
import { isTrigger, STACK_LINE } from './triggers.js';

/** Lines read before and after each marker, and before the end of a failed step or of a named log. */
const LINES_AROUND = 400;
const LINES_BEFORE_END = 2000;
/** A stack keeps the reading going for at most this many lines after a marker. */
const MAX_STACK_LINES = 5000;
const LINES_AFTER_A_FRAME = 50;
/** Unfinished gtest tests that are carried from one passage to the next. */
const MAX_RUNNING = 500;
/** What is held before it is read as one passage. The next passage repeats the last lines. */
const [MAX_PASSAGE_LINES, MAX_PASSAGE_LENGTH, REPEATED_SHARE] = [20_000, 6_000_000, 0.2];

/**
 * Picks the lines of a log that are worth reading, and hands them over in passages. `before` is the number of the line
 * from which the next passage takes over, and is absent for the last.
 */
export class Excerpt {
  private lines: Line[] = [];
  private length = 0;
  /** Lines up to this number are wanted, up to `hardLimit` at the most. */
  private wantedUntil = 0;
  private hardLimit = 0;
  private lastSeen = 0;
  private lastInContext = 0;
  /** The RUN lines of gtest's tests that have no result yet; those that are not among `lines`; their binaries' banners. */
  private readonly running = new Map<string, LogLine>();
  private readonly unkept = new Map<string, LogLine>();
  private banners: Line[] = [];

  constructor(
    private readonly named: boolean,
    private readonly read: (lines: readonly Line[], before?: number) => void,
  ) {}

  wantsEveryLine(): boolean {
    return this.lastSeen < this.wantedUntil;
  }

  ignoresBoth(bytes: Buffer, first: number, second: number): boolean {
    return this.running.size === 0 && isPassedTest(bytes, first, second);
  }

  line(raw: LogLine, lookBack: LookBack): void {
    const wanted = raw.number <= this.wantedUntil;
    const [, event, test = ''] = (raw.text.includes(' ] ') && GTEST_EVENT.exec(raw.text)) || [];
    this.lastSeen = raw.number;
    if (!event || event === 'FAILED' || wanted)
      this.consider(toLine(raw), wanted, event !== undefined && event !== 'FAILED', lookBack);
    else if (event === 'RUN') {
      if (this.unkept.has(test) || this.unkept.size >= MAX_RUNNING) this.keepRunning();
      this.unkept.set(test, raw);
    }
    // A test that began and passed unseen leaves nothing behind, so a long run of them takes no memory.
    else if (!this.unkept.delete(test) && this.running.has(test)) this.keep(toLine(raw));

    if (event === 'RUN') this.running.set(test, raw);
    else if (event) this.running.delete(test);
    if (this.lines.length >= MAX_PASSAGE_LINES || this.length >= MAX_PASSAGE_LENGTH) this.handOver();
  }

  end(number: number, lookBack: LookBack): void {
    if (this.named || this.running.size > 0) this.catchUp(number, lookBack, LINES_BEFORE_END);
    if (this.lines.length > 0) this.read(this.lines);
  }

  private consider(line: Line, wanted: boolean, progress: boolean, lookBack: LookBack): void {
    const text = line.text.replace(CTEST_LANE, '');
    const banner = text.includes('=] ') ? GTEST_BANNER.exec(text) : null;
    if (banner) this.banners = banner[1] ? [...this.banners.slice(-MAX_RUNNING), line] : this.banners.slice(0, -1);
    if (!progress && isTrigger(text, this.named)) {
      this.catchUp(line.number, lookBack, ENDING.test(text) ? LINES_BEFORE_END : LINES_AROUND);
      [this.wantedUntil, this.hardLimit] = [line.number + LINES_AROUND, line.number + MAX_STACK_LINES];
      this.keepInContext(line);
    } else if (wanted) {
      const extended = STACK_LINE.test(text) ? Math.min(this.hardLimit, line.number + LINES_AFTER_A_FRAME) : 0;
      this.wantedUntil = Math.max(this.wantedUntil, extended);
      this.keepInContext(line);
    } else if (banner) {
      this.keepRunning();
      this.keep(line);
    }
  }

  private keepRunning(): void {
    for (const raw of this.unkept.values()) this.keep(toLine(raw));
    this.unkept.clear();
  }

  private catchUp(number: number, lookBack: LookBack, most: number): void {
    this.keepRunning();
    const missed = number - 1 - this.lastInContext;
    if (missed <= 0) return;
    const earlier = lookBack(Math.min(most, missed));
    const from = earlier[0]?.number ?? number;
    while ((this.lines.at(-1)?.number ?? 0) >= from) this.lines.pop();
    if (earlier.length < missed) this.keep({ text: GAP, number: from - 1, lane: null, flagged: false });
    for (const line of earlier) this.keepInContext(toLine(line));
  }

  private keepInContext(line: Line): void {
    this.keep(line);
    this.lastInContext = line.number;
  }

  private keep(line: Line): void {
    this.lines.push(line);
    this.length += line.text.length;
  }

  private handOver(): void {
    const repeated = this.lines.slice(-Math.ceil(this.lines.length * REPEATED_SHARE));
    const first = repeated[0]?.number ?? 0;
    this.read(this.lines, repeated[repeated.length >> 1]?.number ?? 0);
    const open = [...this.banners, ...[...this.running.values()].map(toLine)].filter(({ number }) => number < first);
    this.lines = [...open.sort((a, b) => a.number - b.number).slice(-MAX_RUNNING), ...repeated];
    if (this.running.size > MAX_RUNNING) this.running.clear();
    this.length = repeated.reduce((sum, { text }) => sum + text.length, 0);
  }
}
