import type { ParentLog } from '../../../model/failure.js';
import type { Frame } from '../../../model/frame.js';
import type { Line } from '../line.js';

/** Lines by their index, `end` being the first that is not included. */
export interface Span {
  start: number;
  end: number;
}

/** A failure as a test runner states it, before its text is read. */
export interface Sighting extends Span {
  test: string | null;
  testFile?: string | null;
  message?: string;
  /** The lines that state the failure, and those that the test printed. */
  trace?: readonly string[];
  output?: readonly string[];
  /** For a runner that gives places in a form of its own. */
  frames?: Frame[];
  /** A line of a closing list or of progress: it counts only if the test has no fuller sighting. */
  brief?: boolean;
  /** A program or package that holds tests: it counts only if nothing within its span failed. */
  container?: boolean;
  /** A container of a family holds only that family's failures, since its span may take in another runner's. */
  family?: 'go' | 'gtest' | 'jest' | undefined;
  /** Its span surely holds nothing but this test's text, so that what looks like another failure in it is quoted. */
  sealed?: boolean;
  /** It failed only because a subtest did. The runner's totals count it, but it is no failure of its own. */
  parent?: boolean;
  parentLogs?: ParentLog[];
  /** Its end is not in these lines. */
  unfinished?: boolean;
  stoppedRun?: string | null;
  /** The runner itself ran it again until it passed. */
  passedOnRetry?: boolean;
  /** Set for all runners at once: only one runner's names for a test may differ. */
  runner?: Runner;
}

/** A sign that tests were left unrun. It falls to the last failure before it. */
export interface Stop {
  at: number;
  reason: string;
  /** Only the lack of a closing line says so. */
  unfinished?: boolean;
  /** It is the command that asks for it, so it falls to the first failure after it, if there is one. */
  foretold?: boolean;
}

export interface RunnerReading {
  sightings: Sighting[];
  stops?: Stop[];
  /** What the runner captured from passing tests. Nothing in it is a failure. */
  quiet?: Span[];
  /** While a passing test ran. No trace in it is a failure, but another runner may have printed there too. */
  passing?: Span[];
  /** From the start of a run to its totals, which account for whatever its tests printed. */
  running?: Span[];
  /** Tests that passed after failing. Only a job that succeeded shows that this was a retry. */
  passedLater?: string[];
}

/** Shows a run that never ended, for a runner that prints each failure as it happens. No flags, as for `marker`. */
export interface RunBounds {
  tool: string;
  /** A line, mostly of a failure, that it prints while tests may still be to run. */
  underWay: RegExp;
  /** A line that it always prints after that. The runner's needles must find it. */
  closing: RegExp;
  /** `underWay` is a line of any test's progress. */
  byProgress?: boolean;
  /** Where it repeats its failures below the closing line: a line which shows that list to be over. */
  listsUntil?: RegExp;
  /** Where a line of `underWay` needs no closing line. */
  mayBeLast?(line: Line, previous: Line | undefined): boolean;
}

export interface Runner {
  /** Every line that should make a log worth decoding holds one of these. Five bytes or more keep the search fast. */
  needles: readonly string[];
  /** `read` is called only if a line matches. It takes no flags or back references, being joined with the others. */
  marker: RegExp;
  /** Its line of totals, which the failures that were read must add up to. No flags, as for `marker`. */
  totals?: RegExp;
  /** It may print totals again, or subtotals, so that only the greatest counts. */
  repeatsTotals?: boolean;
  runs?: readonly RunBounds[];
  read(lines: readonly string[]): RunnerReading;
}

/** Lines that one failure may span. */
export const MAX_BODY_LINES = 3000;
/** Characters kept of a failure's trace, from its start, and of its output, from its end. */
export const MAX_TEXT_LENGTH = 64 * 1024;

export function brief(test: string, at: number, more: Partial<Sighting> = {}): Sighting {
  return { test, start: at, end: at + 1, brief: true, ...more };
}

/** Each line that matches, with its index. */
export function* matching(lines: readonly string[], pattern: RegExp): Generator<[number, RegExpExecArray]> {
  for (let at = 0; at < lines.length; at++) {
    const match = pattern.exec(lines[at] ?? '');
    if (match) yield [at, match];
  }
}

/** The alternatives of a pattern that are outside every group. */
function alternativesOf({ source }: RegExp): string[] {
  const alternatives: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of source.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]|[()|]/g)) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (token === '|' && depth === 0) {
      alternatives.push(source.slice(start, index));
      start = index + 1;
    }
  }
  return [...alternatives, source.slice(start)];
}

/** The anchored alternatives share one `^`, so that they are tried once and not at every position of a line. */
export function anyOf(...patterns: readonly RegExp[]): RegExp {
  const all = patterns.flatMap(alternativesOf);
  const anchored = all.filter((source) => source.startsWith('^')).map((source) => source.slice(1));
  const floating = all.filter((source) => !source.startsWith('^'));
  return new RegExp([...(anchored.length > 0 ? [`^(?:${anchored.join('|')})`] : []), ...floating].join('|'));
}
