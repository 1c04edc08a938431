import type { Failure } from '../../model/failure.js';
import { parentsOf, statesFailure } from '../../traces/go-test-log.js';

// gotestsum and go-junit-report put `go test`'s own output into a report, and call every failure "Failed".

const BEGUN = '=== RUN ';
const EVENT = /^ *(?:=== (?:RUN|PAUSE|CONT|NAME) |--- (?:FAIL|PASS|SKIP): ).*\n?/gm;
const TEST = /(?:^|\.)(?:Test|Fuzz)\w*(?:\/|$)/;

/** Where a test logged nothing, the runner's lines would pass for its message. */
export function withoutGoEvents(trace: string): string {
  return trace.startsWith(BEGUN) && !trace.includes('.go:') ? trace.replace(EVENT, '').trim() : trace;
}

/** A test that has no result, or that panicked, took the rest of its package's tests with it. */
export function endedGoBinary(trace: string): boolean {
  return trace.startsWith(BEGUN) && (!trace.includes('--- FAIL: ') || /^panic: .*\[recovered/m.test(trace));
}

function mayOnlyBeParent({ test, trace, reportedMessage, stoppedRun }: Failure): boolean {
  return reportedMessage === 'Failed' && !stoppedRun && TEST.test(test ?? '') && !statesFailure(trace.split('\n'));
}

/** A test fails with its subtests. Unless it says why itself, its log goes with theirs, for the source to decide. */
export function withoutGoParents(failures: Failure[]): Failure[] {
  if (!failures.some(mayOnlyBeParent)) return failures;
  const parents = new Set(failures.flatMap(({ test }) => parentsOf(test)));
  const subtestOf = new Map<string, Failure>();
  for (const failure of failures.filter(({ test }) => !parents.has(test ?? '')))
    for (const name of parentsOf(failure.test))
      if (subtestOf.get(name)?.passedOnRetry !== false) subtestOf.set(name, failure);
  return failures.filter((failure) => {
    const { test, trace, passedOnRetry } = failure;
    const subtest = subtestOf.get(test ?? '');
    if (!test || !subtest || !mayOnlyBeParent(failure) || (subtest.passedOnRetry && !passedOnRetry)) return true;
    if (trace) subtest.parentLogs = [...(subtest.parentLogs ?? []), { test, trace, presumed: true }];
    return false;
  });
}
