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
