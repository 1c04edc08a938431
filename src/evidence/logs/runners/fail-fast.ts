import { anyOf, matching, type Runner } from './runner.js';

const SIGNS: readonly (readonly [RegExp, string])[] = [
  [/^Test Suites: .*\b\d+ of \d+ total/, 'Jest stopped at --bail'],
  [/^\s*Cancell?ing due to test failure|\d tests? (?:was|were) not run due to/, 'nextest stopped at the first failure'],
  [
    /^\s*# Looks like you planned \d+ tests? but ran|Parse errors: Bad plan/,
    'a test file ran fewer tests than it planned',
  ],
  [/^\s*Parse errors: No plan found/, 'a test file ended before its plan'],
  [
    /^ERROR: (?:file or directory not found: |usage: \S*(?: -m )?(?:pytest|__main__))/,
    'pytest was called wrongly, and ran no tests',
  ],
  [/^Executed \d+ out of \d+ tests?: .*(?:was|were) skipped/, 'Bazel skipped tests'],
  [/^timeout: sending signal|^(?:Got )?exit code 124$|, returning 124$/, 'a command ran out of time'],
  [/^Killed$|^(?:Got )?exit code 137$/, 'a command was killed'],
  [/^Test Run Aborted|^\*\*\* RUN ABORTED \*\*\*/, 'the test run was aborted'],
  // RSpec, Minitest, node:test and Ginkgo go on to print their totals as usual.
  [
    /^RSpec is shutting down|(?:^[.EFS]*| = )Interrupted\. Exiting\.\.\.$|^Interrupted while running:|^FAIL! - Interrupted by /,
    'the test run was interrupted',
  ],
];
// These runners say nothing when they stop, so the command that the CI system echoed is the only sign.
const FLAG =
  /(?:^|[\s/])(?:go test|gotestsum|gradlew?(?:\.bat)?|mocha|rspec|vitest|unittest|\S{1,200}(?= --gtest_))(?= )(?:.{0,500}?) (--?(?:fail-?fast|bail|gtest_fail_fast|gtest_break_on_failure))(?:[ =]1|=true)?(?: |$)/;

/** Signs that a run was cut short, where no runner's own reader has a use for the line. */
export const failFast: Runner = {
  needles: [
    'Test Suites: ',
    'ing due to test',
    'not run due to',
    'you planned',
    'Bad plan',
    'No plan found',
    'ERROR: file or',
    'ERROR: usage',
    'Executed ',
    'sending signal',
    'exit code 124',
    'returning 124',
    'exit code 137',
    'Killed',
    'Run Aborted',
    'RUN ABORTED',
    'RSpec is shutting',
    'Interrupted. Exit',
    'Interrupted while',
    'Interrupted by ',
    'failfast',
    'fail-fast',
    '--bail',
    '_fail_fast',
    '_break_on_failure',
  ],
  marker: anyOf(...SIGNS.map(([sign]) => sign), / --?(?:fail-?fast|bail|gtest_fail_fast|gtest_break_on_failure)\b/),
  read(lines) {
    const stated = SIGNS.flatMap(([sign, reason]) => [...matching(lines, sign)].map(([at]) => ({ at, reason })));
    const flagged = [...matching(lines, FLAG)].map(([at, [, flag]]) => ({
      at,
      reason: `the tests were run with ${flag}`,
      foretold: true,
    }));
    return { sightings: [], stops: [...stated, ...flagged] };
  },
};
