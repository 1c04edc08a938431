import type { Failure } from '../../model/failure.js';
import type { TextElement } from './splitter.js';
import { attributeReader } from './start-tag.js';

// Where a test runner's report does not mean what it says. Attributes are undecoded, as the splitter gives them.

const messageOf = attributeReader('message');
const typeOf = attributeReader('type');
const nameOf = attributeReader('name');

const CTEST_COULD_NOT_RUN: ReadonlySet<string | undefined> = new Set([
  'Unable to find executable',
  'Required Files Missing',
  'Fixture dependency failed',
  'Missing Configuration',
  'Insufficient resources',
  'Failed to change working directory',
  'Failed to start',
]);
const ONLY_A_TIME = /^ time="[\d.]+"$/;
const SUBTEST_COUNT = /^contains \d+ failed subtests?$/;
const GO_EVENT = /^ *(?:=== (?:RUN|PAUSE|CONT|NAME) |--- (?:FAIL|PASS|SKIP): ).*\n?/gm;
const GO_TEST = /(?:^|\.)(?:Test|Fuzz)\w*(?:\/|$)/;
const NODE_CAUSE = /^ {2}cause: (?=[^\n]*Error)/m;

/** CTest fails the run over a test that it could not start, but reports that test as skipped. */
export function couldNotRun(skipped: TextElement): boolean {
  return CTEST_COULD_NOT_RUN.has(messageOf(skipped.attributes));
}

/** `node --test` reports the failure of a todo test, and passes the run: it is that runner's xfail. */
export function isTodo(skipped: TextElement): boolean {
  return typeOf(skipped.attributes) === 'todo';
}

/** The test during which pytest was interrupted is left without a name, in a report that is otherwise whole. */
export function wasInterrupted(caseAttributes: string, suiteAttributes: string): boolean {
  return ONLY_A_TIME.test(caseAttributes) && nameOf(suiteAttributes) === 'pytest';
}

/** After the failures of its subtests, pytest gives a test one more, which only counts them. */
export function withoutSubtestCount(problems: readonly TextElement[]): readonly TextElement[] {
  const last = problems.length > 1 ? problems.at(-1) : undefined;
  return last && SUBTEST_COUNT.test(messageOf(last.attributes) ?? '') ? problems.slice(0, -1) : problems;
}

/** gotestsum keeps `go test`'s own lines. Where a test logged nothing, they would pass for its message. */
export function withoutGoEvents(trace: string): string {
  return trace.startsWith('=== RUN ') && !trace.includes('.go:') ? trace.replace(GO_EVENT, '').trim() : trace;
}

/** Go fails a test with its subtests. One that says nothing itself has no cause but theirs. */
export function withoutSilentParents(failures: Failure[]): Failure[] {
  const isSilent = ({ test, trace, reportedMessage }: Failure): boolean =>
    trace === '' && reportedMessage === 'Failed' && GO_TEST.test(test ?? '');
  if (!failures.some(isSilent)) return failures;
  /** For each test with a failed subtest, whether all of those passed on retry. */
  const parents = new Map<string, boolean>();
  for (const { test, passedOnRetry } of failures) {
    for (const { index, input } of test?.matchAll(/\//g) ?? []) {
      const parent = input.slice(0, index);
      parents.set(parent, passedOnRetry && (parents.get(parent) ?? true));
    }
  }
  return failures.filter((failure) => {
    const recovered = parents.get(failure.test ?? '');
    return recovered === undefined || !isSilent(failure) || (recovered && !failure.passedOnRetry);
  });
}

/** `node --test` wraps what a test threw in an error of its own, and prints the real one as that error's `cause`. */
export function unwrapNodeFailure(trace: string): string {
  const cause = trace.includes("\n  code: 'ERR_TEST_FAILURE'") ? NODE_CAUSE.exec(trace) : null;
  if (!cause) return trace;
  return trace
    .slice(cause.index + cause[0].length)
    .replace(/\n\}$/, '')
    .replaceAll('\n  ', '\n');
}

/** `node --test` escapes the quotes in a test's name twice, and calls every class `test`. */
export function unescapeNodeName(name: string | undefined, classname: string | undefined): string | undefined {
  return classname === 'test' ? name?.replaceAll('&quot;', '"') : name;
}
