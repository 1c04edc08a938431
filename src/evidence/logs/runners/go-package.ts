import { escapeRegExp } from '../../../model/text.js';
import { endOfBlock, findLastLine, findLine } from '../../../traces/trace.js';
import { STEP_FAILED } from '../endings.js';
import { DUMP_END, FAILED_PACKAGE, PACKAGE, SUMMED, SWITCH } from './go-lines.js';
import { anyOf, MAX_BODY_LINES, matching, type RunBounds, type Sighting, type Span } from './runner.js';

// How a package's tests end, and the whole run of `go test`.

const NAMED_BY_GOTESTSUM = anyOf(SUMMED, /^FAIL \S*Test\S* (?:\(re-run \d+\) )?\([\d.]+s\)$/);
const ERRORS_END = anyOf(PACKAGE, /^# /);
export const TOTALS = /^DONE \d+ (?:tests?|runs)\b/;
/** A test's own output may end without a line break. */
const BINARY_FAILED = /(?:^|[^\sA-Z_])FAIL$/;
const FAILED_END = anyOf(BINARY_FAILED, TOTALS);
export const RUNS: readonly RunBounds[] = [
  { tool: 'go test', underWay: /^--- FAIL: /, closing: anyOf(FAILED_END, FAILED_PACKAGE) },
  // After a list of packages it says FAIL once more, but not in JSON, nor for the current folder alone.
  {
    tool: 'go test',
    underWay: FAILED_PACKAGE,
    closing: anyOf(FAILED_END, STEP_FAILED),
    mayBeLast: ({ text, lane }, previous) =>
      lane === FAILED_PACKAGE.exec(text)?.[1] || /^exit status \d/.test(previous?.text ?? ''),
  },
  {
    tool: 'go test',
    underWay: /^=== RUN /,
    closing: anyOf(PACKAGE, BINARY_FAILED, /PASS$/),
    byProgress: true,
    mayBeLast: ({ goTest }) => !goTest,
  },
];

/** With -v, the test that had begun and had no result when the binary ended, unless others ran beside it. */
function onlyRunningTest(output: readonly string[]): string | undefined {
  const last = findLastLine(output, 0, output.length, DUMP_END);
  const parallel = findLine(output, 0, output.length, /^=== PAUSE /) >= 0;
  return parallel ? undefined : SWITCH.exec(output[last] ?? '')?.[1];
}

/** gotestsum repeats a package's result in a form that any script might use. Its totals count what failed there. */
export function repeatedByGotestsum(lines: readonly string[]): Span[] {
  if (!lines.some((line) => NAMED_BY_GOTESTSUM.test(line))) return [];
  return [...matching(lines, /^FAIL \S+$/)].map(([start]) => ({ start, end: start + 1 }));
}

export function failedPackage(
  lines: readonly string[],
  start: number,
  at: number,
  [, name = '', phase]: RegExpExecArray,
): Sighting {
  // `go vet` and the compiler head their errors with the package, and may print them well before its result.
  const heading = phase
    ? findLastLine(lines, at - MAX_BODY_LINES, at, new RegExp(`^# ${escapeRegExp(name)}(?: |$)`))
    : -1;
  const output =
    heading < 0
      ? lines.slice(Math.max(start, at - MAX_BODY_LINES), at)
      : lines.slice(heading + 1, endOfBlock(lines, heading + 1, 50, ERRORS_END));
  const finished = findLastLine(lines, Math.max(start, at - 4), at, BINARY_FAILED) >= 0;
  const stoppedRun = phase ? `${name} did not build` : finished ? null : `the tests of ${name} did not finish`;
  const running = finished || phase ? undefined : onlyRunningTest(output);
  return { test: running ?? name, start: phase ? at : start, end: at + 1, output, container: true, stoppedRun };
}
