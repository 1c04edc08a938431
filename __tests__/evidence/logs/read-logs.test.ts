import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readLogs } from '../../../src/evidence/logs/read-logs.js';
import { SILENT } from '../../../src/model/logger.js';
import { captured, logFile, noise, outline, readLog } from '../../support/logs.js';
import { workspace } from '../../support/workspace.js';
import { EXPECTED } from './expected.js';
import { mutated } from './hostile.js';

const TRACEBACK = 'Traceback (most recent call last):\n  File "app.py", line 3, in load\n    open(path)\nKeyError: 7\n';
const EXIT = (code) => `##[error]Process completed with exit code ${code}.\n`;
const outlines = async (text, options) => (await readLog(text, options)).failures.map(outline);

function watching(needles) {
  const seen = { lines: [], complete: null };
  const watch = () => ({
    needles,
    line: (line) => seen.lines.push(line),
    end: (complete) => Object.assign(seen, { complete }),
  });
  return { seen, watcher: { watch } };
}

describe('what is not a failure', () => {
  it.each([
    ['a traceback in a job that passed', TRACEBACK, { outcome: 'success' }],
    ['a traceback in a discovered log', TRACEBACK, { named: false }],
    ['a traceback that a logger printed', `ERROR retrying\n${TRACEBACK}`, { outcome: undefined }],
    ['a traceback before tests that pass', `${TRACEBACK}===== 5 passed in 1.0s =====\n`, { outcome: undefined }],
    ['a compiler error in a job that passed', captured('gcc.log'), { outcome: 'success' }],
    [
      'a Go panic in a job that passed',
      'panic: x\n\ngoroutine 1 [running]:\nmain.f()\n\t/a.go:1 +0x1\nmain.main()\n\t/a.go:2 +0x1\n',
      { outcome: 'success' },
    ],
    [
      'a crash within a test that passed',
      `[ RUN      ] A.b\n${captured('asan.log')}${noise(900)}[       OK ] A.b (1 ms)\n`,
      {},
    ],
    [
      'a result garbled by other output',
      '[==========] Running 1 test\n[ RUN      ] A.b\n[   x    OK ] A.b\n[==========] 1 test ran. (0 ms)\n',
      {},
    ],
    [
      'a test that CTest expected to fail',
      `1: Test command: a\n1: [ RUN      ] A.b\n1: [  FAILED  ] A.b (0 ms)\n1/1 Test #1: a ....   Passed    0.01 sec\n`,
      {},
    ],
    [
      'Catch2 tests that all failed as expected',
      'a.cc:7: FAILED:\n  REQUIRE( false )\n\ntest cases: 2 | 1 passed | 1 failed as expected\nassertions: 2\n',
      {},
    ],
    [
      'anything in a pytest run that passed',
      `=== test session starts ===\n${captured('asan.log')}${captured('gcc.log')}make: *** [a] Error 1\nKilled\n=== 2 passed, 1 xfailed in 1.0s ===\n`,
      { outcome: undefined },
    ],
    [
      "a child's crash in a passing pytest test",
      `a.py::test_a \n${captured('asan.log')}PASSED\n2 passed in 1.0s\n`,
      {},
    ],
    ["a child's crash in a passing unittest test", `test_a (a.T.test_a) ... \n${captured('asan.log')}ok\n`, {}],
    [
      'a failed child that a passing Go test logged',
      '=== RUN   TestA\n    a_test.go:5: child said:\n        --- FAIL: TestB (0.00s)\n            a_test.go:9: meant\n        FAIL\n--- PASS: TestA (0.01s)\n',
      { outcome: 'success' },
    ],
    ['a TAP test that is still to do', 'not ok 1 - later # TODO\n1..1\n', {}],
    [
      "a daemon's chatter",
      '● db.service - Database\n * Starting db [FAIL]\nreceived signal 15\nERROR store::load - failed\n  1) first step:\n',
      { named: false },
    ],
    ["configure's probes", captured('asan.log'), { named: false, name: 'config.log' }],
  ])('%s', async (_, text, options) => {
    expect(await readLog(text, options)).toMatchObject({ failures: [], gaps: [], shortfalls: [] });
  });

  it('but a crash is one, even in a discovered log of a job that passed', async () => {
    const { failures } = await readLog(noise(900) + captured('asan.log') + noise(900), {
      named: false,
      outcome: 'success',
    });
    expect(failures.map(outline)).toEqual(EXPECTED.asan);
    expect(failures[0].crash.threads[0].frames[1].function).toBe('shop::drain');
  });
});

describe('the likeliest cause of a failed step', () => {
  it.each([
    [
      'an error, not the exit code',
      `+ echo error\nerror: no such image\n${EXIT(1)}error: cleanup failed\n`,
      'error: no such image',
    ],
    [
      "Maven's error, not its advice",
      '[ERROR] Failed to execute goal a:b on project c: no plug-in -> [Help 1]\n[ERROR]\n[ERROR] Re-run Maven using the -X switch.\n[ERROR] For more information about the errors, read:\n[ERROR] [Help 1] http://maven.example\n',
      '[ERROR] Failed to execute goal a:b on project c: no plug-in -> [Help 1]',
    ],
    ['a check, not the totals', 'expected 4 but got 3\nChecks: 2, Failures: 1, Errors: 0\n', 'expected 4 but got 3'],
    ['the exit code if there is nothing else', `working\n${EXIT(3)}`, 'Process completed with exit code 3.'],
    [
      "the first exception, not the script's that reports it",
      `${TRACEBACK}${noise(9)}${TRACEBACK.replace('KeyError: 7', 'RuntimeError: 2 tests failed')}${EXIT(1)}`,
      'KeyError: 7',
    ],
    [
      'not what a passing test logged',
      `${TRACEBACK}a.py::test_a PASSED\nfatal: cannot push\n${EXIT(1)}`,
      'fatal: cannot push',
    ],
  ])('is %s', async (_, text, message) => {
    expect(await readLog(text)).toMatchObject({ failures: [], likeliest: { source: 'job', message } });
  });

  it('is shown from a discovered log, without naming the cause', async () => {
    const { likeliest } = await readLog(`${noise(900)}${TRACEBACK}`, { named: false });
    expect(likeliest).toMatchObject({
      message: expect.stringContaining('a discovered log'),
      frames: [],
      trace: expect.stringContaining('KeyError: 7'),
    });
  });

  it.each([
    ['go: reading a.zip: 503 Service Unavailable\n', 'go: reading a.zip: 503 Service Unavailable'],
    [
      'memory allocation of 9 bytes failed\nstack backtrace:\n   0: std::alloc::rust_oom\n',
      'memory allocation of 9 bytes failed',
    ],
  ])('is found in %j', async (text, message) => {
    expect((await readLog(text)).likeliest.message).toBe(message);
  });

  it('is a failure if only the log says that the step failed', async () => {
    expect(await outlines(`error: no such image\n${EXIT(1)}`, { outcome: undefined })).toEqual([
      '- | error: no such image | -',
    ]);
  });

  it('gives way to an exception that ended the step, even after a failed test', async () => {
    expect((await outlines(captured('pytest.log') + TRACEBACK + EXIT(1))).at(-1)).toBe(
      '- | KeyError: 7 | load app.py:3',
    );
  });
});

describe('a run that stopped early', () => {
  const FAILED_JEST = 'FAIL a.test.js\n  ● a › b\n\n    no\n\n';
  const FAILED_MAVEN = '[ERROR] a(shop.ATest)  Time elapsed: 1 s  <<< FAILURE!\njava.lang.AssertionError\n';
  it.each([
    [
      'a test that never ended',
      `[ RUN      ] A.b\n${noise(5000)}${EXIT(124)}`,
      ['A.b | The test started and never ended | - | stopped'],
    ],
    [
      'one binary of two',
      `[==========] Running 2 tests\n[ RUN      ] A.b\n${noise(5000)}[==========] Running 1 test\n[ RUN      ] C.d\n[       OK ] C.d (0 ms)\n[==========] 1 test ran.\n${noise(5000)}`,
      ['A.b | The test started and never ended | - | stopped'],
    ],
    [
      'a timeout',
      `a.py::test_slow \n${EXIT(124)}`,
      ['a.py::test_slow | The step ran out of time (exit code 124) | - | stopped'],
    ],
    ['a kill', `Out of memory: Killed process 7\n${EXIT(137)}`, ['- | Out of memory: Killed process 7 | - | stopped']],
    [
      "the CI system's timer",
      "##[error]The action 'Test' has timed out after 5 minutes.\n",
      ["- | The action 'Test' has timed out after 5 minutes. | - | stopped"],
    ],
    [
      "a script's own timer",
      `${FAILED_JEST}Tests: 1 failed\ntimeout: sending signal TERM\n`,
      ['a › b | no | - | stopped'],
    ],
    ['Jest with --bail', `${FAILED_JEST}Test Suites: 1 failed, 1 of 5 total\n`, ['a › b | no | - | stopped']],
    [
      'go test with -failfast',
      '+ go test -failfast ./...\n--- FAIL: TestA (0.00s)\n    a_test.go:1: no\nFAIL\n',
      ['TestA | no | a_test.go:1 | stopped'],
    ],
    [
      'a Go test that exits',
      '--- FAIL: TestA (0.00s)\n    a_test.go:1: no\nexit status 1\nFAIL\tshop\t0.1s\n',
      ['TestA | no | a_test.go:1 | stopped'],
    ],
    [
      "Maven's reactor",
      `${FAILED_MAVEN}[INFO] Results:\n[INFO] Reactor Summary:\n[INFO] web ..... SKIPPED\n`,
      ['shop.ATest.a | java.lang.AssertionError | - | stopped'],
    ],
    ['a TAP plan that is not met', 'TAP version 13\n1..3\nnot ok 1 - a\n# no\n', ['a | no | - | stopped']],
    [
      'an aborted test host',
      'The active test run was aborted. Reason: Stack overflow\n',
      ['- | Stack overflow | - | stopped'],
    ],
  ])('%s', async (_, text, expected) => {
    expect(await outlines(text)).toEqual(expected);
  });

  it.each([
    ['./gradlew test --fail-fast', ':test', true],
    ['./gradlew check', ':core:test', true],
    ['gradle test integrationTest', ':test', true],
    ['./gradlew check --continue', ':core:test', false],
    ['./gradlew :core:test', ':core:test', false],
    ['./gradlew clean test', ':test', false],
  ])('%s with a failed %s is one: %s', async (command, task, stopped) => {
    const failed = captured('gradle.log').replace("task ':test'", `task '${task}'`);
    const { failures } = await readLog(`##[group]Run ${command}\n${noise(3000)}${failed}`);
    expect(failures.some(({ stoppedRun }) => stoppedRun)).toBe(stopped);
  });

  it('is not one whose last test failed under -x', async () => {
    const text = captured('pytest-x.log').replace(/\[ \d\d%\]/g, '[100%]');
    expect((await readLog(text)).failures).toMatchObject([{ stoppedRun: null }]);
  });

  it('is not one of cargo with --no-fail-fast', async () => {
    const { failures } = await readLog(`${captured('cargo.log')}error: 1 target failed:\n    \`--lib\`\n`);
    expect(failures.map(({ stoppedRun }) => stoppedRun)).toEqual([null, null, null]);
  });

  it('blocks even if the log names no failure', async () => {
    expect((await readLog('!!!!! stopping after 1 failures !!!!!\n')).gaps).toEqual([
      expect.stringContaining('pytest stopped at -x'),
    ]);
  });

  it('keeps a crash apart from an earlier failed expectation', async () => {
    const text = `[ RUN      ] A.b\na.cc:3: Failure\nValue of: ready\n\n${captured('asan.log')}`;
    expect(await outlines(text)).toEqual([
      'A.b | Value of: ready | a.cc:3 | stopped',
      `A.b${EXPECTED.asan[0].slice(1)} | stopped`,
    ]);
  });

  it('is never lost by cutting the log after a failure begins', async () => {
    for (const [name, marker] of [
      ['gtest', ': Failure\n'],
      ['pytest-x', 'FAILED'],
      ['go-json', '--- FAIL'],
      ['node-tap', 'not ok 2'],
      ['maven', 'FAILURE!\njava'],
    ]) {
      const lines = captured(`${name}.log`).split(/(?<=\n)/);
      for (let end = 1; end <= lines.length; end++) {
        const text = lines.slice(0, end).join('');
        if (text.includes(marker))
          expect((await outlines(text, { outcome: undefined })).length, `${name}:${end}`).toBeGreaterThan(0);
      }
    }
  });
});

it('gives each line of `go test -json` to its own test when parallel tests take turns', async () => {
  const events = [
    ['TestCount', '=== CONT  TestCount'],
    ['TestSizes', '=== CONT  TestSizes'],
    ['TestCount', '    store_test.go:10: count = 3, want 4'],
    ['TestSizes', '    store_test.go:16: does not fit'],
    ['TestSizes', '--- FAIL: TestSizes (0.00s)'],
    ['TestCount', '--- FAIL: TestCount (0.00s)'],
  ].map(([Test, text]) => JSON.stringify({ Time: '', Action: 'output', Package: 'shop', Test, Output: `${text}\n` }));
  const { failures } = await readLog(`${events.join('\n')}\n`);
  expect(failures.map(({ test, message }) => `${test}: ${message}`).sort()).toEqual([
    'TestCount: count = 3, want 4',
    'TestSizes: does not fit',
  ]);
});

describe('passing on retry', () => {
  const AGAIN = '[ RUN      ] A.b\n[  FAILED  ] A.b (0 ms)\n[ RUN      ] A.b\n[       OK ] A.b (0 ms)\n';
  it.each([
    [
      "Surefire's flakes",
      '[ERROR] shop.ATest.a -- Time elapsed: 1 s <<< FAILURE!\njava.lang.AssertionError\n[WARNING] Flakes: \n[WARNING] shop.ATest.a\n',
      'failure',
      true,
    ],
    [
      'CTest until it passes',
      '    Test #1: a ....***Failed    0.01 sec\n1/1 Test #1: a ....   Passed    0.01 sec\n',
      'failure',
      true,
    ],
    ['nextest', '  TRY 1 FAIL [   0.1s] shop tests::a\n   FLAKY 2/3 [   0.1s] shop tests::a\n', 'failure', true],
    [
      'Playwright',
      '  1) [chromium] › a.spec.ts:3:1 › loads ─────\n\n    Error: no\n\n  1 flaky\n    [chromium] › a.spec.ts:3:1 › loads ─────\n',
      'failure',
      true,
    ],
    ['a later pass in a job that succeeded', AGAIN, 'success', true],
    ['not a later pass in a job that failed, which may be another configuration', AGAIN, 'failure', false],
  ])('%s', async (_, text, outcome, passedOnRetry) => {
    expect((await readLog(text, { outcome })).failures).toMatchObject([{ passedOnRetry }]);
  });
});

describe('hard files', () => {
  it('reads past a line of 100 MB, and says that rules saw it in pieces', async () => {
    const line = Buffer.alloc(100e6, 'x');
    line.write('needle', 3 * (2 ** 20 - 4096) + 2 ** 20 - 3);
    const { seen, watcher } = watching(['NEEDLE']);
    const { failures, warnings } = await readLog(Buffer.concat([line, Buffer.from(`\n${captured('gtest.log')}`)]), {
      watcher,
    });
    expect(failures.map(outline)).toEqual(EXPECTED.gtest);
    expect(failures[0].evidence).toEqual({ path: 'job.log', line: 10 });
    expect(warnings).toEqual([expect.stringContaining('job.log:1: a line is longer than 1 MiB')]);
    expect(seen.lines.filter(({ text }) => text.includes('needle')).map(({ number }) => number)).toEqual([1]);
    expect(seen.complete).toBe(false);
  });

  it('reads through binary junk', async () => {
    const junk = Buffer.from(
      fc.sample(fc.uint8Array({ minLength: 50_000, maxLength: 50_000 }), { seed: 1, numRuns: 1 })[0],
    );
    const text = Buffer.concat([Buffer.from('start\n'), junk, Buffer.from(`\n${captured('go.log')}`), junk]);
    expect(await outlines(text)).toEqual(EXPECTED.go);
  });

  it('reads a gzipped log, and keeps what came before a cut in it', async () => {
    const packed = gzipSync(captured('gtest.log') + noise(200_000));
    expect(await outlines(packed)).toEqual(EXPECTED.gtest);
    const cut = await readLog(packed.subarray(0, -100));
    expect(cut.gaps).toEqual([expect.stringContaining('job.log: cannot be unpacked')]);
    expect(cut.failures.map(outline)).toEqual(EXPECTED.gtest);
  });

  it('blocks on a named log that is gone or unreadable, warns of a discovered one, and reads the rest', async () => {
    const dir = workspace({ 'good.log': captured('gtest.log') });
    mkdirSync(join(dir, 'folder.log'));
    const files = [
      logFile(dir, 'gone.log'),
      logFile(dir, 'folder.log'),
      logFile(dir, 'other.log', false),
      logFile(dir, 'good.log'),
    ];
    const ends = [];
    const watcher = { watch: () => ({ needles: [], line() {}, end: (complete) => ends.push(complete) }) };
    const { gaps, warnings, failures } = await readLogs(files, { watcher, log: SILENT });
    expect(gaps).toEqual([
      expect.stringMatching(/^gone.log: cannot be read: it is gone/),
      expect.stringMatching(/^folder.log: cannot be read/),
    ]);
    expect(warnings).toEqual([expect.stringMatching(/^other.log: cannot be read/)]);
    expect(failures).toHaveLength(3);
    expect(ends).toEqual([false, false, false, true]);
  });

  it('finds every failure of a log that takes several passages, and blocks past the limit', async () => {
    const test = (index) =>
      `[ RUN      ] A.t${index}\na.cc:${index + 1}: Failure\nno\n\n${noise(2)}[  FAILED  ] A.t${index} (0 ms)\n`;
    const { failures, gaps } = await readLog(Array.from({ length: 10_001 }, (_, index) => test(index)).join(''));
    expect(failures.map(outline)).toEqual(
      Array.from({ length: 10_000 }, (_, index) => `A.t${index} | no | a.cc:${index + 1}`),
    );
    expect(gaps).toEqual([expect.stringContaining('more than 10,000 failures')]);
  });
});

describe('the watcher', () => {
  it('gets each line that holds a needle, numbered, without colours and with its time stamp', async () => {
    const { seen, watcher } = watching(['lost connection', 'é!', 'OOM']);
    const text = `${noise(900)}10:00:00 \x1b[31mLost\x1b[0m connection\r\n${noise(900)}oom\n`;
    await readLog(Buffer.concat([Buffer.from(text), Buffer.from('caf\xe9!', 'latin1')]), { watcher, named: false });
    expect(seen.lines.filter((line) => !line.text.startsWith('worker'))).toEqual([
      { text: '10:00:00 Lost connection', number: 901 },
      { text: 'oom', number: 1802 },
      { text: 'café!', number: 1803 },
    ]);
  });

  it('gets the lines of passing gtest tests, which the readers skip', async () => {
    const passed = (name) => `[ RUN      ] A.${name}\n[       OK ] A.${name} (0 ms)\n`;
    const { seen, watcher } = watching(['a.slow (']);
    const text = `${passed('a')}${passed('slow')}[ RUN      ] A.b\n[       OK ] A.bb (0 ms)\n${passed('c')}`;
    expect(await outlines(text, { watcher, named: false })).toEqual([
      'A.b | The test started and never ended | - | stopped',
    ]);
    expect(seen.lines).toContainEqual({ text: '[       OK ] A.slow (0 ms)', number: 4 });
  });

  it('stops getting the lines of a needle that it gave up', async () => {
    const { seen, watcher } = watching(['handled', 'the end']);
    const watch = watcher.watch();
    watcher.watch = () => ({
      ...watch,
      get needles() {
        return watch.needles.slice(seen.lines.length > 0 ? 1 : 0);
      },
    });
    await readLog(`${noise(100_000)}the end\n`, { watcher, named: false });
    expect(seen.lines.at(-1)).toEqual({ text: 'the end', number: 100_001 });
    expect(seen.lines.length).toBeLessThan(50_000);
  });

  it('changes no failure, and neither do the boundaries of chunks', async () => {
    const dir = workspace();
    const read = (options) =>
      readLogs([logFile(dir, 'a.log')], { watcher: null, outcome: 'failure', log: SILENT, ...options });
    const property = fc.asyncProperty(mutated, fc.integer({ min: 1, max: 300 }), async (text, chunkBytes) => {
      writeFileSync(join(dir, 'a.log'), noise(20) + text);
      const [whole, cut] = [watching(null), watching(null)];
      const expected = await read({});
      expect(await read({ chunkBytes })).toEqual(expected);
      expect(await read({ watcher: whole.watcher })).toEqual(expected);
      await read({ chunkBytes, watcher: cut.watcher });
      expect(cut.seen).toEqual(whole.seen);
    });
    await fc.assert(property, {
      seed: Number(process.env.FUZZ_SEED ?? 4),
      numRuns: Number(process.env.FUZZ_RUNS ?? 60),
    });
  });
});
