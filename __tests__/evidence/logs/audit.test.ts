import { describe, expect, it } from 'vitest';
import { failedTestsCountedBy } from '../../../src/evidence/logs/totals.js';
import { triage } from '../../../src/triage/triage.js';
import { CAPTURED_LOGS, captured, noise, readLog } from '../../support/logs.js';
import { workspace } from '../../support/workspace.js';

const WAIVED = '=== FAILURES ===\n___ test_a ___\nE   OSError: port in use\n=== 1 failed, 4 passed in 1.00s ===\n';
const RULES = 'rules:\n  - { id: port, flaky: true, match: { message: port in use } }\n';
const step = (output) => `##[group]Run make\n${output}##[error]Process completed with exit code 1.\n`;
const junit = (...names) =>
  `<testsuite>${names.map((name) => `<testcase name="${name}"><failure message="OSError: port in use"/></testcase>`).join('')}</testsuite>`;

function judge(log, { outcome = 'failure', logs = ['job.log'], ...files } = {}) {
  return triage({ dir: workspace({ 'job.log': log, '.github/dejafail.yml': RULES, ...files }), logs, outcome });
}

describe('beside a waived failure', () => {
  it.each([
    ["a runner's totals exceed what it showed", WAIVED.replace('1 failed', '3 failed'), '2 failures'],
    ['a second run shows only its totals', `${WAIVED}1 failed, 9 passed in 2.00s\n`, '1 failure'],
    ['an unknown runner counts one', `${WAIVED}${noise(3000)}5 tests, 1 failure\n${noise(3000)}`, '1 failure'],
    ['an unknown runner ran first', `Passed: 3 Failed: 2\n${noise(3000)}${WAIVED}`, '2 failures'],
    ['a script marks a check', `${WAIVED}${noise(3000)}FAIL: the schema is current\n${noise(3000)}`, '1 failure'],
    ['another step failed', step(WAIVED) + step('2 files would be reformatted\n'), '1 failure'],
    [
      'a step failed after a failure with no sure end',
      step('  1 failing\n\n  1) a:\n     Error: port in use\n') + step('style differs\n'),
      '1 failure',
    ],
    [
      'another target failed',
      `${WAIVED}make: *** [Makefile:2: test] Error 1\nstyle differs\nmake: *** [Makefile:4: lint] Error 1\n`,
      '1 failure',
    ],
  ])('the job blocks if %s', async (_, log, unread) => {
    expect(await judge(log)).toMatchObject({
      ok: false,
      failures: [{ verdict: 'flaky' }],
      incomplete: [{ reason: expect.stringContaining(`shows ${unread} more than could be read`) }],
    });
  });

  it.each([
    '  Parse errors: No plan found in TAP output',
    'ERROR: file or directory not found: test_b.py',
    'ERROR: usage: pytest [options] [file_or_dir]',
    'ERROR: usage: python -m pytest [options] [file_or_dir]',
    'Interrupted while running:',
    'FAIL! - Interrupted by User -- 1 Passed | 0 Failed',
    '=== FAIL: . TestB (unknown)',
  ])('the job blocks as stopped at %j', async (line) => {
    const { incomplete } = await judge(`${WAIVED}${noise(3000)}${line}\n${noise(3000)}`);
    expect(incomplete).toMatchObject([{ kind: 'stopped' }]);
  });

  it('the totals of a discovered log count too', async () => {
    expect((await judge(`${WAIVED}5 tests, 1 failure\n`, { logs: [] })).ok).toBe(false);
  });

  it.each([
    ['nothing else failed', step(`${WAIVED}make[1]: *** [test] Error 1\nmake: *** [all] Error 2\n`), {}],
    ['a report has the rest', WAIVED.replace('1 failed', '2 failed'), { 'junit.xml': junit('test_a', 'test_b') }],
    ['a report has them all', step('5 tests, 2 failures\n'), { 'junit.xml': junit('test_a', 'test_b') }],
    ['a wrapper names the test again', `${WAIVED}FAILED: test_a on Linux\n`, {}],
    ['a passing test printed totals', `[ RUN      ] A.b\n3 tests, 2 failures\n[       OK ] A.b (0 ms)\n${WAIVED}`, {}],
    ["a test printed totals under pytest's -s", `=== test session starts ===\n3 tests, 2 failures\n${WAIVED}`, {}],
    [
      'the totals count the parent of a subtest',
      "  ✖ inner (1ms)\n✖ outer (2ms)\nℹ fail 2\n✖ failing tests:\n✖ inner (1ms)\n  Error: port in use\n✖ outer (2ms)\n  '1 subtest failed'\n",
      {},
    ],
    [
      "GoogleTest counts a suite's failure apart",
      'a.cc:4: Failure\nport in use\n[  FAILED  ] Shelf: SetUpTestSuite or TearDownTestSuite\n\n 1 FAILED TEST SUITE\n',
      {},
    ],
    [
      'gotestsum lists the failure below its package, and counts it again on a re-run',
      'FAIL\nFAIL\tshop/a\t0.003s\nDONE 1 tests, 1 failure in 0.2s\n=== FAIL: a TestA (0.00s)\n    a_test.go:4: port in use\n=== FAIL: a TestA (re-run 1) (0.00s)\n    a_test.go:4: port in use\nDONE 2 runs, 2 tests, 2 failures in 0.4s\n',
      {},
    ],
    ['the step succeeded', `${WAIVED}5 tests, 1 failure\n`, { outcome: 'success' }],
  ])('the job passes if %s', async (_, log, options) => {
    expect(await judge(log, options)).toMatchObject({ ok: true, incomplete: [] });
  });
});

it.each(CAPTURED_LOGS)('finds nothing missing from %s', async (name) => {
  expect((await readLog(captured(name))).shortfalls).toEqual([]);
});

it.each([
  ['3 failed', 3],
  ['2 of 5 tests failed', 2],
  ['Tests run: 3, Failures: 1, Errors: 1, Skipped: 0', 2],
  ['shelf-suite: 7 passed, 10 failed', 10],
  ['4 scenarios (1 failed, 3 passed)', 1],
  ['FAILED (failures=1, expected failures=2)', 1],
  ['# fail 2', 2],
  ['12 passed, 0 failed, 2 xfailed', 0],
  ['Found 2 errors in 1 file', 0],
  ['attempt 2 failed', 0],
  ['consistency check failed (3 errors)', 0],
  ['INFO 3 checks failed', 0],
  ['sent 9 requests to the shelf service, 2 failed', 0],
])('%j counts %i failed tests', (line, count) => {
  expect(failedTestsCountedBy(line)).toBe(count);
});
