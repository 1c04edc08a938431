import { describe, expect, it } from 'vitest';
import { readFailuresInText } from '../../../src/evidence/logs/read-text.js';
import { captured, noise, outline, readLog } from '../../support/logs.js';
import { EXPECTED } from './expected.js';

const eachLine = (change) => (text) => text.trimEnd().split('\n').map(change).join('\n');
const NEEDS_A_NAMED_LOG = ['gcc', 'ld'];
const RESAVED = {
  'GitHub time stamps': eachLine((line) => `2026-03-01T10:00:01.1000000Z ${line}`),
  'gh run view': eachLine((line) => `test (linux)\tRun tests\t2026-03-01T10:00:01.1000000Z ${line}`),
  'Jenkins time stamps': eachLine((line) => `[2026-03-01T10:00:01.100Z] ${line}`),
  'a Docker build': eachLine((line, at) => `#12 ${at}.25 ${line}`),
  'two interleaved containers': eachLine((line, at) => `tests-1  | ${line}\ndb-1     | checkpoint ${at} complete`),
  'colours within words': (text) => text.replace(/(?<=[A-Z])(?=[A-Z])/g, '\x1b[1;31m'),
  'a progress bar': (text) => `${'fetching 10%\r'.repeat(50)}${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'much other output': (text) => `${noise(3000)}${text}##[error]Process completed with exit code 1.\n${noise(3000)}`,
};

describe.each(Object.entries(EXPECTED))('what %s printed', (name, expected) => {
  const text = captured(`${name}.log`);

  it('gives each failure once, as a log and as a paste', async () => {
    expect((await readLog(text)).failures.map(outline)).toEqual(expected);
    expect(readFailuresInText(text).map(outline)).toEqual(expected);
  });

  it('gives the same however it was kept', async () => {
    for (const [how, resave] of Object.entries(RESAVED)) {
      const { failures, likeliest } = await readLog(resave(text));
      // A program may live on after undefined behaviour, so with more output below, it is only the likeliest cause.
      expect((name === 'ubsan' ? [likeliest] : failures).map(outline), how).toEqual(expected);
    }
  });

  it('is found in the middle of a log that was only discovered', async () => {
    const { failures } = await readLog(`${noise(3000)}${text}${noise(3000)}`, { named: false });
    expect(failures.map(outline)).toEqual(NEEDS_A_NAMED_LOG.includes(name) || name === 'ubsan' ? [] : expected);
  });
});

describe("pytest's plug-ins", () => {
  it.each([
    [
      "___ a.py ___\n[gw1] linux\nworker 'gw1' crashed while running 'a.py::test_x'\n",
      'FAILED a.py::test_x',
      "a.py::test_x | worker 'gw1' crashed while running 'a.py::test_x' | -",
    ],
    [
      '___ test_x (i=0, j=1) ___\nE   KeyError: 1\n',
      'SUBFAILED(i=0, j=1) a.py::test_x - KeyError: 1',
      'a.py::test_x | KeyError: 1 | -',
    ],
  ])('name a block by its test: %j', (block, line, expected) => {
    const text = `=== FAILURES ===\n${block}=== short test summary info ===\n${line}\n`;
    expect(readFailuresInText(text).map(outline)).toEqual([expected]);
  });
});

it("gives a crashed xdist worker's test the crash that it printed", () => {
  const crash = captured('pytest-crash.log').replace('crash_test.py::test_peek ', '');
  const block =
    "=== FAILURES ===\n___ a.py ___\nworker 'gw1' crashed while running 'a.py::test_peek'\n=== 1 failed in 1.0s ===\n";
  expect(readFailuresInText(crash + block).map(outline)).toEqual([
    'test_peek | Fatal Python error: Segmentation fault | peek crash_test.py:5',
  ]);
});

it.each([
  ['what passing tests print too', 'Value of: ok\n  Actual: false\nExpected: true', 'closing shelf 12'],
  ["what follows an exception's report", 'Unknown C++ exception thrown in the test body.', 'cleaning up'],
])('leaves out of a gtest message %s', (_, message, printed) => {
  const passed = '[ RUN      ] A.a\nclosing shelf 7\n[       OK ] A.a (0 ms)\n';
  const failed = `[ RUN      ] A.b\na.cc:3: Failure\n${message}\n${printed}\n[  FAILED  ] A.b (0 ms)\n`;
  expect(readFailuresInText(passed + failed)).toMatchObject([{ message: message.replaceAll('  ', '') }]);
});

it("keeps a test's failure beside the error in its teardown, when only that has a block", () => {
  const text =
    '=== ERRORS ===\n___ ERROR at teardown of test_a ___\nE   OSError: busy\n=== short test summary info ===\nFAILED a.py::test_a - assert 0\nERROR a.py::test_a - OSError: busy\n';
  expect(readFailuresInText(text).map(outline)).toEqual([
    'a.py::test_a | OSError: busy | -',
    'a.py::test_a | AssertionError: assert 0 | -',
  ]);
});

describe('one job that runs several tools', () => {
  it.each([
    ['forwards', (names) => names],
    ['backwards', (names) => names.toReversed()],
  ])('loses no failure, %s', async (_, order) => {
    const names = order(['pytest', 'go', 'mocha', 'gtest', 'cargo', 'jest', 'maven', 'rspec', 'node-tap', 'unittest']);
    const { failures } = await readLog(names.map((name) => captured(`${name}.log`)).join(''));
    const tests = (lines) => lines.map((line) => line.split(' | ').slice(0, 2).join(' | '));
    expect(tests(failures.map(outline))).toEqual(tests(names.flatMap((name) => EXPECTED[name])));
  });

  it('keeps a build that fails after the tests', async () => {
    const { failures } = await readLog(`${captured('mocha.log')}${captured('gcc.log')}make: *** [all] Error 1\n`);
    expect(failures.map(outline)).toEqual([...EXPECTED.mocha, ...EXPECTED.gcc]);
  });

  it('keeps a Go package that fails without a test, after another runner', async () => {
    const { failures } = await readLog(`${captured('pytest.log')}error: no database\nFAIL\texample.com/db\t0.1s\n`);
    expect(failures.map(outline).at(-1)).toBe('example.com/db | error: no database | - | stopped');
  });

  it('keeps tests of one name in two packages apart', async () => {
    const failing = (name) => `--- FAIL: TestNew (0.00s)\n    new_test.go:5: bad\nFAIL\nFAIL\t${name}\t0.1s\n`;
    const { failures } = await readLog(failing('shop/a') + failing('shop/b'));
    expect(failures.map(({ testFile }) => testFile)).toEqual(['shop/a', 'shop/b']);
  });
});

it('finds a panic of gocheck far from any other marker', async () => {
  const log = captured('gocheck.log');
  const panic = log.slice(log.indexOf('PANIC: '), log.indexOf('OOPS: '));
  const { failures } = await readLog(noise(3000) + panic + noise(3000));
  expect(failures.map(outline)).toEqual([EXPECTED.gocheck[1]]);
});
