import { exceptionNamedBy } from '../../traces/exception.js';

// How runners that have no reader name a failed test, on a line above its error.

const MARKED_FIRST = /^\W{0,20}(?:[✗✘✖×✕](?: fail:)?|\[ ?FAIL(?:ED)? ?\]:?|FAIL(?:ED)?:) +(\S.*)/;
const MARKED_LAST = / \[ ?FAIL(?:ED)? ?\]$/;
const QUALIFIED_NAME = /[A-Za-z](?:[./]|::)[A-Za-z]/;

export function isMarkedAsFailed(line: string): boolean {
  return MARKED_FIRST.test(line) || MARKED_LAST.test(line);
}

/** A line that is marked as failed, right above an exception, only names the test that threw it. */
export function testThatThrew(lines: readonly string[], at: number): string | undefined {
  const test = MARKED_FIRST.exec(lines[at - 1] ?? '')?.[1];
  return test && exceptionNamedBy(lines[at]?.trim() ?? '') ? test : undefined;
}

/** The test in a line such as `Test: pool/export.sh [00:04] [FAIL]`, which does not say why it failed. */
export function testMarkedLast(line: string): string | undefined {
  return MARKED_LAST.test(line) ? line.split(/\s+/).find((word) => QUALIFIED_NAME.test(word)) : undefined;
}
