import { firstLine } from '../../model/text.js';
import { reportsChild } from '../../traces/child-failure.js';
import type { Trace } from '../../traces/trace.js';
import { ENDING, OUT_OF_TIME, STEP_START } from './endings.js';
import { type Guess, HANDLED, likeliestIn, TELLING, wentOn } from './likeliest.js';
import type { Found, Passage } from './passage.js';
import { anyOf } from './runners/runner.js';
import { lacksDetail, sameStatement, TestIndex } from './sameness.js';

/** A text that lists its failed test later than this is no excerpt, and its start may be about anything. */
const MAX_EXCERPT_LINES = 150;
const TEST_FUNCTION = /^test(?:_|[A-Z])\w*$/;
const STEP_OR_RUN_BEGINS = anyOf(
  STEP_START,
  ENDING,
  /test session starts|\b[Rr]unning \d+ tests?\b|^=== RUN |^\[ RUN /,
  // Progress, one character a test.
  /^(?:\S+\.py )?[.EFsxX]*[EF][.EFsxX]*(?: +\[ *\d+%\])?$/,
);
const CUT_IN_FIRST_WORD = /^[\w.]*\.\.\.$/;
const COUNTS_TESTS = /\b\d+ (?:tests?|passed|passing)\b/;

function explain(listed: Found, { start, end, failure }: Found): void {
  const { type, message, frames, crash, trace } = failure;
  Object.assign(listed.failure, { type, message, frames, crash, trace });
  Object.assign(listed, { start, end });
}

function testsNamedBy({ test, frames }: Trace): string[] {
  return test ? [test] : frames.flatMap(({ function: name }) => (name && /test/i.test(name) ? name : [])).slice(0, 10);
}

/** A test that is only listed gets the trace that names it or says the same, from wherever that was printed. */
export function withLooseTraces(passage: Passage, tests: readonly Found[]): void {
  const listed = tests.filter(({ sighting, failure }) => sighting?.brief || lacksDetail(failure));
  if (listed.length === 0) return;
  const claimed = passage.mark(tests.filter((found) => !found.sighting?.brief));
  const byTest = new TestIndex<Trace>();
  const byStatement = new Map<string, Trace>();
  for (const trace of passage.traces.filter(({ start, message }) => !claimed[start] && message)) {
    for (const name of testsNamedBy(trace)) byTest.add(name, trace);
    byStatement.set(firstLine(trace.message), trace);
  }
  for (const found of listed) {
    const { failure } = found;
    const named = byTest
      .find(failure.test?.replace(/\[.*/, '') ?? '')
      .findLast((trace) => lacksDetail(failure) || !failure.type || sameStatement(trace, failure));
    const trace = named ?? byStatement.get(firstLine(failure.message));
    if (trace) explain(found, passage.found(trace));
  }
}

/** What stands above this line is not about the test that is listed at `listing`: a run began, or a test passed. */
function lastFreshStart(texts: readonly string[], listing: number): number {
  return texts
    .slice(0, listing)
    .findLastIndex((line) => STEP_OR_RUN_BEGINS.test(line) || (wentOn(line) && !COUNTS_TESTS.test(line)));
}

/** The likeliest lines between `floor` and the runner's first line, unless a logger printed them. */
function errorAtHead(passage: Passage, floor: number, listed: Found, marker: RegExp): Guess | null {
  const { texts, passing, traces } = passage;
  const inTrace = passage.mark(traces);
  const length = texts.findIndex((line, at) => at === listed.start || (!inTrace[at] && marker.test(line)));
  const head = texts.slice(0, length);
  const within = traces.filter(({ start }) => start < length);
  const guess = likeliestIn(head, within, (at) => at <= floor || passing[at] === 1);
  if (!guess || guess.score < TELLING) return null;
  return guess.type && !guess.crash && HANDLED.test(texts[guess.start - 1] ?? '') ? null : guess;
}

function givesNoCause({ sighting, failure }: Found): boolean {
  const { message } = failure;
  return (
    lacksDetail(failure) || (sighting?.brief === true && (reportsChild(message) || CUT_IN_FIRST_WORD.test(message)))
  );
}

function isOfAnotherTest(guess: Guess, test: string): boolean {
  const named = guess.test
    ? [guess.test]
    : guess.frames.flatMap(({ function: name }) => (name && TEST_FUNCTION.test(name) ? name : []));
  const index = new TestIndex<string>();
  for (const name of named) index.add(name, name);
  return named.length > 0 && index.find(test.replace(/\[.*/, '')).length === 0;
}

/**
 * An excerpt often begins below the line that names its test, and goes on to the runner's list of failures. If that
 * list has one test, and gives no cause, the error with which the text begins is that test's.
 */
export function withCutHead(passage: Passage, all: readonly Found[]): void {
  const isNamed = ({ sighting }: Found): boolean => Boolean(sighting?.test);
  const [named, unnamed] = [all.filter(isNamed), all.filter((found) => !isNamed(found))];
  const [listed] = named;
  const { runner, container } = listed?.sighting ?? {};
  if (!listed || !runner || (passage.lines[listed.start]?.number ?? 0) > MAX_EXCERPT_LINES) return;
  const { test } = listed.failure;
  if (named.some((found) => found.failure.test !== test || !givesNoCause(found))) return;
  const floor = lastFreshStart(passage.texts, listed.start);
  for (const { start, sighting, failure } of unnamed)
    if (sighting?.runner === runner && floor < start && start < listed.start) failure.test ??= test;
  const guess = errorAtHead(passage, floor, listed, runner.marker);
  if (!guess || (!container && isOfAnotherTest(guess, test ?? ''))) return;

  for (const { start, failure } of unnamed) if (start === guess.start) failure.test ??= test;
  if (unnamed.length > 0) return;
  explain(listed, passage.found(passage.traces.find(({ start }) => start === guess.start) ?? guess));
  if (container) listed.failure.test = guess.test ?? test;
  if (container && guess.timedOut) listed.failure.stoppedRun ??= OUT_OF_TIME;
}
