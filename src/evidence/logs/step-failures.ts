import type { Failure } from '../../model/failure.js';
import { findLastLine, findLine, type Trace } from '../../traces/trace.js';
import { BUILD_FAILED, diagnosticAt } from './diagnostics.js';
import { ENDING, interruptionIn, OUT_OF_TIME, STEP_FAILED, STEP_START } from './endings.js';
import { fromTrace, type Guess, HANDLED, isSecondHand, likeliestIn, TELLING } from './likeliest.js';
import { encloses, type Found, type Passage } from './passage.js';
import { anyOf, type Span } from './runners/runner.js';
import { runningTest } from './running-test.js';
import { traceText } from './to-failure.js';

/** How far from a compiler's error the build tool may say that the build failed. */
const MAX_BUILD_DISTANCE = 400;
/** Lines that may follow an error that ended the step: excerpts of source, a version, advice. */
const [MAX_LINES_AFTER_DIAGNOSTIC, MAX_LINES_AFTER_TRACE] = [12, 3];
/** How far above "exit code 137" the reason for it may stand. */
const MAX_REASON_DISTANCE = 15;
/** Lines around a guess that are shown with it, and that are kept as its output. */
const [SHOWN_AROUND, KEPT_AROUND] = [3, 15];
/** The score of a failure that is more than a guess. */
const SURE = 100;
const ENDED_BADLY = anyOf(
  STEP_FAILED,
  /^g?make: \*\*\* |^BUILD FAIL(?:URE|ED)|^test result: FAILED|^=+ \d+ (?:failed|errors?)\b|^FAILED \((?:failures|errors)=|^ninja: build stopped/,
);
const SUCCEEDED = /\bpass(?:ed|ing)\b|\bPASS|^OK\b|\bsuccess|\bdone\b/i;

export interface StepReading {
  /** Build errors, timeouts and uncaught exceptions. */
  failures: Found[];
  guess: (Found & { score: number }) | null;
  /** The log itself says that a step failed. */
  failed: boolean;
}

/** The steps that failed. Without a CI system's markers, the whole text is one. */
function failedSteps({ texts, lines, final }: Passage): Span[] {
  const steps: Span[] = [];
  let start = 0;
  for (const [at, text] of texts.entries()) {
    if (STEP_START.test(text)) start = at;
    if (
      !ENDING.test(text) ||
      /^g?make/.test(text) ||
      !(STEP_FAILED.test(text) || interruptionIn(text, lines[at]?.flagged ?? false))
    )
      continue;
    steps.push({ start, end: at + 1 });
    start = at + 1;
  }
  return steps.length > 0 || !final ? steps : [{ start: 0, end: texts.length }];
}

function endsStep({ texts }: Passage, from: number, step: Span, allowed: number): boolean {
  const after = texts
    .slice(from, Math.min(step.end, from + 100))
    .filter((line) => /\w/.test(line) && !ENDING.test(line) && !BUILD_FAILED.test(line));
  return step.end - from <= 100 && after.length <= allowed && !after.some((line) => SUCCEEDED.test(line));
}

/** The first error is the cause, and the rest mostly follow from it. */
function buildFailure(passage: Passage, step: Span, claimed: Uint8Array, enclosed: Uint8Array): Found | null {
  const { texts } = passage;
  let verdict = step.start - 1;
  let first: Found | null = null;
  for (let at = step.start; at < step.end; at++) {
    const diagnostic = enclosed[at] || passage.passing[at] ? null : diagnosticAt(texts, at);
    if (!diagnostic || (diagnostic.doubtful && !/^# \S+/.test(texts[at - 1] ?? ''))) continue;
    const found = (): Found => {
      const shown = passage.found({
        type: null,
        ...diagnostic,
        start: at,
        end: Math.min(step.end, at + 1 + SHOWN_AROUND),
      });
      return { ...shown, failure: { ...shown.failure, stoppedRun: 'the build failed' } };
    };
    if (!first || at - first.start > MAX_BUILD_DISTANCE) first = found();
    if (verdict < at) verdict = findLine(texts, at, step.end, BUILD_FAILED) >>> 0;
    const announced = findLastLine(texts, Math.max(step.start, at - 20), at, /^FAILED: |COMPILATION ERROR/) >= 0;
    const confirmed =
      verdict - at < MAX_BUILD_DISTANCE &&
      !texts[verdict]?.endsWith('(ignored)') &&
      findLine(texts, at, verdict, /\bPASS|\[ +OK +\]|\d passed/) < 0;
    if (announced || confirmed || (!claimed[at] && endsStep(passage, at + 1, step, MAX_LINES_AFTER_DIAGNOSTIC)))
      return first;
  }
  return null;
}

/** An error within a test that has no result ended that test, and the run with it. */
function unendedTest({ texts }: Passage, { start, frames, test: own }: Guess | Trace): Partial<Failure> {
  // A trace that names its test is that test's own report of its failure.
  const test = own && frames.length > 0 ? null : runningTest(texts, start);
  return test ? { test, stoppedRun: 'the test process died' } : {};
}

/** An exception or a watchdog's dump with which the step's output ends is what ended it, unless a logger printed it. */
function uncaught(passage: Passage, step: Span, trace: Trace | undefined): Found | null {
  const hung = trace?.crash?.hang === true;
  if (!trace?.message || (!trace.type && !trace.test && !hung) || isSecondHand(trace.message)) return null;
  const { texts, circumstances } = passage;
  const failed = circumstances.outcome === 'failure' || STEP_FAILED.test(texts[step.end - 1] ?? '');
  if (!endsStep(passage, trace.end, step, failed ? MAX_LINES_AFTER_TRACE : 0)) return null;
  return HANDLED.test(texts[trace.start - 1] ?? '') || /^(?:WARN|ERROR|INFO)/.test(texts[trace.start] ?? '')
    ? null
    : passage.found(trace, { ...unendedTest(passage, trace), ...(hung && { stoppedRun: OUT_OF_TIME }) });
}

function guessIn(passage: Passage, { start, end }: Span, traces: readonly Trace[], claimed: Uint8Array): Guess | null {
  const shifted = traces.flatMap((trace) =>
    trace.start < start ? [] : { ...trace, start: trace.start - start, end: Math.min(trace.end, end) - start },
  );
  const skip = (at: number): boolean => claimed[start + at] === 1;
  const guess = likeliestIn(
    passage.texts.slice(start, end),
    shifted,
    skip,
    (at) => passage.lines[start + at]?.flagged ?? false,
  );
  return guess && { ...guess, start: guess.start + start, end: guess.end + start };
}

function interruption(passage: Passage, step: Span, claimed: Uint8Array): Found | null {
  const { texts, lines } = passage;
  const at = findLastLine(texts, step.start, step.end, ENDING);
  const candidates = [at, findLastLine(texts, Math.max(step.start, at - MAX_REASON_DISTANCE), at, ENDING)];
  for (const start of candidates) {
    const ended = start < 0 ? null : interruptionIn(texts[start] ?? '', lines[start]?.flagged ?? false);
    if (!ended) continue;
    const above = ended.bare
      ? guessIn(passage, { start: Math.max(step.start, start - MAX_REASON_DISTANCE), end: start }, [], claimed)
      : null;
    const telling = above && (above.timedOut || /memory|Killed|space left/.test(above.message)) ? above : null;
    const message =
      telling?.message ??
      (ended.bare ? ended.reason.replace(/^\w/, (letter) => letter.toUpperCase()) : (texts[start] ?? ''));
    const shown = {
      type: null,
      message,
      frames: [],
      start: Math.max(step.start, start - MAX_REASON_DISTANCE),
      end: start + 1,
    };
    return { ...passage.found(shown, { test: runningTest(texts, start), stoppedRun: ended.reason }), start };
  }
  return null;
}

function shownWithContext(passage: Passage, guess: Guess, step: Span): Found & { score: number } {
  const lone = guess.frames.length < 2;
  const shown = lone
    ? {
        ...guess,
        start: Math.max(step.start, guess.start - SHOWN_AROUND),
        end: Math.min(step.end, guess.end + SHOWN_AROUND),
      }
    : guess;
  const original = passage.traces.find(({ start, shown: text }) => text && start === guess.start);
  const around = passage.texts.slice(
    Math.max(step.start, guess.start - KEPT_AROUND),
    Math.min(step.end, guess.end + KEPT_AROUND),
  );
  const found = passage.found(original ?? shown, {
    source: 'job',
    ...unendedTest(passage, guess),
    ...(guess.timedOut && { stoppedRun: OUT_OF_TIME }),
    output: original ? '' : traceText(around),
  });
  return { ...found, start: guess.start, score: guess.score };
}

/** What ended each failed step of a job's own log, besides the failures of tests in `tests`. */
export function stepFailures(passage: Passage, tests: readonly Found[]): StepReading {
  const reading: StepReading = { failures: [], guess: null, failed: false };
  const claimed = passage.mark(tests).map((mark, at) => mark | (passage.passing[at] ?? 0));
  const enclosed = passage.mark(tests.filter(encloses));
  const loose = passage.traces.filter(({ start }) => !claimed[start]);
  let [nextTest, nextTrace] = [0, 0];
  for (const step of failedSteps(passage)) {
    const [ownTests, traces]: [Found[], Trace[]] = [[], []];
    for (; (tests[nextTest]?.start ?? Infinity) < step.end; nextTest++) ownTests.push(tests[nextTest] as Found);
    for (; (loose[nextTrace]?.start ?? Infinity) < step.end; nextTrace++) traces.push(loose[nextTrace] as Trace);
    const verdict = findLastLine(
      passage.texts,
      Math.max(step.start, step.end - MAX_REASON_DISTANCE),
      step.end,
      ENDED_BADLY,
    );
    reading.failed ||= verdict >= 0 && !passage.passing[verdict];
    const build = buildFailure(passage, step, claimed, enclosed);
    // A test that was running, or a process that crashed and froze, is what the timeout was about.
    const accounted = ownTests.some(
      ({ failure, start }) =>
        start >= step.start && failure.stoppedRun && (failure.crash || /ended during/.test(failure.stoppedRun)),
    );
    const ended =
      accounted || build || (reading.failures.at(-1)?.start ?? -Infinity) >= step.start - MAX_REASON_DISTANCE
        ? null
        : interruption(passage, step, claimed);
    const found = build ?? ended ?? uncaught(passage, step, traces.at(-1));
    if (found) reading.failures.push(found);
    // Later steps mostly fail because of the first.
    if (reading.guess && reading.guess.score >= TELLING) continue;
    if (found) {
      reading.guess = { ...found, failure: { ...found.failure, source: 'job' }, score: SURE };
      continue;
    }
    const guess = guessIn(passage, step, traces, claimed);
    if (guess && guess.score > (reading.guess?.score ?? 0)) reading.guess = shownWithContext(passage, guess, step);
  }
  return reading;
}

/** In pasted text any trace may be the one that the writer meant. */
export function looseTraces(passage: Passage, found: readonly Found[]): Found[] {
  const claimed = passage.mark(found);
  return passage.traces
    .filter((trace) => !claimed[trace.start] && fromTrace(trace).score >= TELLING - 5 && trace.frames.length > 0)
    .map((trace) => passage.found(trace, unendedTest(passage, trace)));
}
