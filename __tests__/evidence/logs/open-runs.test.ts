import { describe, expect, it } from 'vitest';
import { CAPTURED_LOGS, captured, noise, readLog } from '../../support/logs.js';

const NO_END = 'printed no closing line, so it was killed or its log is cut short';

async function unended(log, options) {
  const { failures } = await readLog(log, options);
  return failures.flatMap(({ stoppedRun }) =>
    stoppedRun?.endsWith(NO_END) ? stoppedRun.replace(` ${NO_END}`, '') : [],
  );
}

/** The captured log as two parts, the second from the first line that holds `words`. */
function cutAt(name, words) {
  const log = captured(name);
  const at = log.lastIndexOf('\n', log.indexOf(words)) + 1;
  expect(at).toBeGreaterThan(0);
  return [log.slice(0, at), log.slice(at)];
}

const RUNS = [
  ['Maven', ...cutAt('maven.log', 'Results:')],
  ['Gradle', ...cutAt('gradle.log', 'tests completed')],
  ['Jest', ...cutAt('jest.log', 'Test Suites:')],
  ['cargo test', ...cutAt('cargo.log', 'failures:')],
  ['node:test', ...cutAt('node-spec.log', 'ℹ tests')],
  ['node:test', ...cutAt('node-tap.log', '# tests')],
  ['Catch2', ...cutAt('catch2.log', 'test cases:')],
  ['doctest', ...cutAt('doctest.log', 'test cases:')],
  ['Meson', ...cutAt('meson.log', 'Summary of Failures')],
  ['ExUnit', '  1) test loads (StoreTest)\n     no lamp\n\n', 'Finished in 0.07 seconds\n'],
  ['CTest', '1/2 Test #1: a ...***Failed    0.00 sec\n    Start 2: b\n', '50% tests passed, 1 tests failed out of 2\n'],
  ['unittest', 'test_a (shop.T.test_a) ... FAIL\n', 'FAILED (failures=1)\n'],
  ['go test', '--- FAIL: TestA (0.00s)\n    a_test.go:3: no lamp\nFAIL\nFAIL\tshop/a\t0.003s\n', 'FAIL\n'],
  ['nextest', '  FAIL [   0.004s] shop loads\n', '  Summary [   0.1s] 2 tests run\n  FAIL [   0.004s] shop loads\n'],
  [
    'Ginkgo',
    '• [FAILED] [0.1 seconds]\nStore [It] loads\n/ci/a_test.go:9\n\n  [FAILED] no lamp\n  In [It] at: /ci/a_test.go:10\n',
    'FAIL! -- 1 Passed | 1 Failed\n',
  ],
  ['dotnet test', '  Failed Shop.StoreTests.Loads [4 ms]\n', 'Failed!  - Failed:     1, Passed:     1\n'],
];

describe.each(RUNS)('%s', (tool, head, end) => {
  it('has stopped early if its log ends after a failure', async () => {
    expect(await unended(head)).toEqual([tool]);
  });

  it.each([true, false])(
    'has not if its closing line is far from the failure and the end (named: %s)',
    async (named) => {
      expect(await unended(head + noise(3000) + end + noise(3000), { named })).toEqual([]);
    },
  );

  it('has not if the step succeeded', async () => {
    expect(await unended(head, { outcome: 'success' })).toEqual([]);
  });
});

it.each(CAPTURED_LOGS)('%s is of a run that ended', async (name) => {
  expect(await unended(captured(name))).toEqual([]);
});

it("finds the end of a package's JSON far below its failure", async () => {
  const [head, end] = cutAt('go-json.log', '"Output":"FAIL\\n"');
  expect(await unended(head + noise(3000) + end + noise(3000))).toEqual([]);
});

it("does not take one container's closing line for another's", async () => {
  const failed = 'test_a (shop.T.test_a) ... FAIL';
  expect(await unended(`web-1  | ${failed}\napi-1  | ${failed}\napi-1  | FAILED (failures=1)\n`)).toEqual(['unittest']);
});

it("passes over a child's run that a failed test quotes", async () => {
  const log = [
    '---- loads stdout ----',
    '--- FAIL: TestChild (0.00s)',
    "thread 'loads' panicked at a.rs:9:5:",
    'no lamp',
    'failures:',
  ];
  expect(await unended(log.join('\n'))).toEqual([]);
});

it("does not expect Maven's last word in Surefire's text report", async () => {
  const log = 'loads(shop.StoreTest)  Time elapsed: 0.01 s  <<< ERROR!\njava.io.IOException: no lamp\n';
  expect((await readLog(log)).failures).toMatchObject([{ test: 'shop.StoreTest.loads', stoppedRun: null }]);
});

it.each([
  ['node:test', 'ℹ fail 0\n', '✖ a (1.5ms)\n  Error: no lamp\n'],
  ['nextest', captured('nextest.log'), '  FAIL [   0.004s] shop counts\n'],
  ['unittest', captured('unittest.log'), 'test_b (shop.T.test_b) ... '],
])('follows a second run of %s after one that ended', async (tool, ended, killed) => {
  expect(await unended(ended + killed)).toEqual([tool]);
});

it("finds a Go binary's last word after output without a line break", async () => {
  expect(await unended('--- FAIL: TestA (0.00s)\n    a_test.go:3: no lamp\ndoneFAIL\n')).toEqual([]);
});
