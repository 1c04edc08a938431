import { createFailure, type Failure } from '../../model/failure.js';
import { findTraces } from '../../traces/find-traces.js';
import type { Reading } from '../../traces/read-failure.js';
import type { Trace } from '../../traces/trace.js';
import { GAP, type Line } from './line.js';
import { readRunners } from './runners/all.js';
import type { RunnerReading, Sighting, Span } from './runners/runner.js';
import { traceText } from './to-failure.js';
import { untangle } from './untangle.js';

/** What is known of the text, which decides how much it takes to make a failure of it. */
export interface Circumstances {
  /** The user named the log, or it is pasted text. A log that was only discovered may be any program's. */
  named: boolean;
  outcome: 'success' | 'failure' | undefined;
  /** Its likeliest lines are wanted although it is not named, since no log is. */
  consulted?: boolean;
}

/** A failure, and the lines of its passage that show it. */
export interface Found extends Span {
  failure: Failure;
  /** How a runner stated it, if one did. */
  sighting?: Sighting;
}

/** Whether all of its span is surely its own. Most runners' last failure has no sure end. */
export function encloses({ sighting }: Found): boolean {
  return Boolean(sighting?.sealed || sighting?.container || sighting?.family);
}

/** Lines that are read together: a paste, or the parts of a log that were worth decoding. */
export class Passage {
  readonly lines: readonly Line[];
  readonly texts: readonly string[];
  readonly runners: Required<RunnerReading>;
  /** For each line, whether a runner captured it from a passing test, and whether a passing test was running. */
  readonly quiet: Uint8Array;
  readonly passing: Uint8Array;
  private foundTraces: Trace[] | undefined;

  /** `final` is false when the log goes on after these lines. */
  constructor(
    lines: readonly Line[],
    readonly circumstances: Circumstances,
    readonly final: boolean,
  ) {
    this.lines = untangle(lines);
    this.texts = this.lines.map(({ text }) => text);
    this.runners = readRunners(this.texts);
    // What was skipped may have held the span's real end.
    const quiet = this.runners.quiet.map(({ start, end }) => {
      const gap = this.texts.slice(start, end).indexOf(GAP);
      return { start, end: gap < 0 ? end : start + gap };
    });
    this.quiet = this.mark(quiet);
    this.passing = this.mark([...this.runners.quiet, ...this.runners.passing]);
  }

  /** Every trace but those of passing tests. */
  get traces(): readonly Trace[] {
    this.foundTraces ??= findTraces(this.texts, false).filter(({ start }) => !this.passing[start]);
    return this.foundTraces;
  }

  /** For each line, whether one of the spans holds it. */
  mark(spans: readonly Span[]): Uint8Array {
    const marks = new Uint8Array(this.texts.length);
    for (const { start, end } of spans) marks.fill(1, start, end);
    return marks;
  }

  /** A failure that no runner stated, from the lines that show it. */
  found(
    shown: Span &
      Pick<Reading, 'type' | 'message' | 'frames'> &
      Partial<Pick<Trace, 'test' | 'shown'>> & { crash?: Reading['crash'] },
    more: Partial<Failure> = {},
  ): Found {
    const { start, end, type, message, frames, crash = null, test = null } = shown;
    const trace = shown.shown ?? traceText(this.texts.slice(start, end));
    return {
      start,
      end,
      failure: createFailure({ source: 'log', test, type, message, frames, crash, trace, ...more }),
    };
  }
}
