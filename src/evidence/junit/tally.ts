import { createFailure, endedDuring, type Failure, type TestWindow } from '../../model/failure.js';
import type { TestCounts } from '../../model/report.js';
import { readFailureText } from '../../traces/read-failure.js';
import { withoutGoParents } from './go-reports.js';
import type { CaseOutcome, Problem } from './test-case.js';

/** One testcase element. Its window and its suite's output are filled in when the suite ends. */
export interface Attempt {
  outcome: CaseOutcome;
  problems: Problem[];
  window: TestWindow | null;
  suiteOutput: string;
}

/** pytest runs no test at all after the first two. */
const STOPPING_MESSAGES: ReadonlyMap<string, string> = new Map([
  ['collection failure', 'pytest could not collect the tests'],
  ['internal error', 'pytest itself failed'],
  ['Fixture dependency failed', 'CTest left out the tests that need a failed fixture'],
]);

function toFailure(problem: Problem, attempt: Attempt, report: string, passedOnRetry: boolean): Failure {
  // A suite's output mixes all of its tests, so rules may match it but no stack is taken from it.
  const { type, message, frames, crash } = readFailureText(problem);
  const { test, testFile, trace, declared } = problem;
  return createFailure({
    source: 'junit',
    test,
    testFile,
    type,
    message,
    trace,
    frames,
    crash,
    declared,
    reportedMessage: problem.message,
    output: problem.output || attempt.suiteOutput,
    evidence: { path: report, line: null },
    window: attempt.window,
    passedOnRetry,
    stoppedRun: problem.fatal ? endedDuring(test) : (STOPPING_MESSAGES.get(problem.message) ?? null),
  });
}

/** Every way in which the test failed is kept, since a waiver for one is no waiver for another. */
function distinct(failures: Failure[]): Failure[] {
  if (failures.length < 2) return failures;
  return [...new Map(failures.map((failure) => [JSON.stringify([failure.message, failure.frames]), failure])).values()];
}

/** Counts the cases of one report, and joins the attempts of a test where they are retries. */
export class Tally {
  private readonly counts: TestCounts = { total: 0, failed: 0, skipped: 0, flaky: 0 };
  private readonly tests = new Map<string | Attempt, Attempt[]>();
  private readonly outsideCases: Attempt[] = [];

  /** Attempts with the same `key` belong to one test. */
  add(attempt: Attempt, key: string | null): void {
    const earlier = key === null ? undefined : this.tests.get(key);
    if (earlier) earlier.push(attempt);
    else if (key !== null || attempt.problems.length > 0) this.tests.set(key ?? attempt, [attempt]);
    else this.count(attempt.outcome);
  }

  count(outcome: CaseOutcome, amount = 1): void {
    this.counts.total += amount;
    if (outcome !== 'passed') this.counts[outcome] += amount;
  }

  /** An error on a suite itself is a failure, but no test. */
  addSuiteError(attempt: Attempt): void {
    this.outsideCases.push(attempt);
  }

  finish(report: string): { tests: TestCounts; failures: Failure[] } {
    const failuresOf = (attempts: Attempt[], passedOnRetry: boolean): Failure[] =>
      distinct(
        attempts.flatMap((attempt) =>
          attempt.problems.map((problem) => toFailure(problem, attempt, report, passedOnRetry)),
        ),
      );
    const failures = this.outsideCases.map((attempt) => failuresOf([attempt], false));
    for (const attempts of this.tests.values()) {
      if (attempts.every(({ problems }) => problems.length === 0)) {
        // Repeats that never failed are rows of a data provider, not retries.
        for (const { outcome } of attempts) this.count(outcome);
        continue;
      }
      const passed = attempts.findLast(({ outcome }) => outcome !== 'skipped')?.outcome !== 'failed';
      this.count(passed ? 'flaky' : 'failed');
      failures.push(failuresOf(attempts, passed));
    }
    return { tests: this.counts, failures: withoutGoParents(failures.flat()) };
  }
}
