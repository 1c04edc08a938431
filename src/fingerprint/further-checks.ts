import type { Span } from '../evidence/logs/runners/runner.js';
import { toFailure } from '../evidence/logs/to-failure.js';
import { type Failure, mayHoldSeveralChecks } from '../model/failure.js';
import type { Frame } from '../model/frame.js';
import { type LinesOf, type LoggedCheck, loggedChecks } from '../traces/go-checks.js';
import { gtestAssertion } from '../traces/gtest-assertion.js';
import { maskNoise } from './noise.js';
import { statusCodes } from './status-codes.js';

// GoogleTest's EXPECT and Go's t.Error let a test go on. A waiver of one failed check must not cover the next.

/** ASSERT_NO_FATAL_FAILURE only repeats that the check above it failed. */
const ECHO = /doesn't generate new fatal failures/;
const MAX_WORDINGS = 20;

/** The failed checks in a failure's trace, beside the one that its message gives. */
interface Checks {
  further: Span[];
  /** Its message proves to be no check's. */
  replaced: boolean;
}

function gtestChecks(lines: readonly string[]): Checks | null {
  const assertions = gtestAssertion.read(lines, true);
  if (assertions[0]?.start !== 0) return null;
  const further = assertions.flatMap(({ start, message }, at) =>
    at === 0 || ECHO.test(message) ? [] : { start, end: assertions[at + 1]?.start ?? lines.length },
  );
  return { further, replaced: false };
}

function goChecks(entries: readonly LoggedCheck[]): Checks {
  const further = entries.filter(({ stated, failed }) => !stated && failed);
  const stated = entries.find((entry) => entry.stated);
  return { replaced: stated?.failed === false && further.length > 0, further };
}

function restated(failure: Failure, lines: readonly string[], test = failure.test): Failure {
  const output = failure.output.split('\n');
  const { type, message, frames, crash, trace } = toFailure({ test, start: 0, end: 0, trace: lines, output });
  const { reportedMessage: _, ...rest } = failure;
  return { ...rest, test, type, message, frames, crash, trace };
}

/** A check in a loop fails again with other numbers. With other words, it may be another row of a table that broke. */
function distinct(failures: readonly Failure[]): Failure[] {
  const byKey = new Map<string, Failure>();
  const wordings = new Map<string, number>();
  for (const failure of failures) {
    const { test, message, frames } = failure;
    const check = [test, ...frames.map(({ file, line }) => `${file}:${line}`)].join();
    const key = [check, maskNoise(message), ...statusCodes(message, '')].join();
    const kept = wordings.get(check) ?? 0;
    if (byKey.has(key) || kept === MAX_WORDINGS) continue;
    byKey.set(key, failure);
    wordings.set(check, kept + 1);
  }
  return [...byKey.values()];
}

/** Go prints a file's bare name, which many packages may share. */
function inPackage(linesOf: LinesOf, { testFile }: Failure): LinesOf {
  return (frame) => linesOf(frame) ?? (testFile ? linesOf({ ...frame, file: `/${testFile}/${frame.file}` }) : null);
}

function split(failure: Failure, linesOf: LinesOf | 'pasted'): Failure[] {
  const source = linesOf === 'pasted' ? linesOf : inPackage(linesOf, failure);
  const ofParents = (failure.parentLogs ?? []).flatMap(({ test, trace, presumed }) => {
    const lines = trace.split('\n');
    const failed = loggedChecks(lines, source === 'pasted' ? () => null : source).filter(
      (entry) => entry.failed ?? presumed,
    );
    return failed.map(({ start, end }) => restated(failure, lines.slice(start, end), test));
  });
  const lines = failure.crash ? [] : failure.trace.split('\n');
  const { further, replaced } = gtestChecks(lines) ?? goChecks(loggedChecks(lines, source));
  if (further.length === 0) return distinct([failure, ...ofParents]);
  const elsewhere = new Uint8Array(lines.length);
  for (const { start, end } of further) elsewhere.fill(1, start, end);
  const first = replaced ? [] : [{ ...failure, trace: lines.filter((_, at) => !elsewhere[at]).join('\n') }];
  return distinct([
    ...first,
    ...further.map(({ start, end }) => restated(failure, lines.slice(start, end))),
    ...ofParents,
  ]);
}

/** The places whose source `withFurtherChecks` may ask for. */
export function placesLoggedBy({ trace, parentLogs = [] }: Failure): Frame[] {
  const texts = [trace, ...parentLogs.map((log) => log.trace)].filter((text) => text.includes('.go:'));
  return texts.flatMap((text) => loggedChecks(text.split('\n'), () => null).map(({ frame }) => frame));
}

/** One failure for each check that failed in a test. A paste has no source, and may be a report of any of them. */
export function withFurtherChecks(failures: readonly Failure[], linesOf: LinesOf | 'pasted'): Failure[] {
  return failures.flatMap((failure) => (mayHoldSeveralChecks(failure) ? split(failure, linesOf) : failure));
}
