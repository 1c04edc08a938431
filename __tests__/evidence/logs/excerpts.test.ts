import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readFailuresInText } from '../../../src/evidence/logs/read-text.js';
import { FIXTURES, noise, outline, readExcerpt, readLog } from '../../support/logs.js';

const TRACEBACK = 'Traceback (most recent call last):\n  File "app.py", line 3, in load\n    shelf[7]\nKeyError: 7\n';
const LISTED = '=== short test summary info ===\nFAILED a.py::test_a\n';

/** The outlines of the text as a paste, which a job with that log must have too. */
async function read(text) {
  const pasted = readFailuresInText(text).map(outline);
  expect((await readExcerpt(text)).map(outline)).toEqual(pasted);
  return pasted;
}

describe('an excerpt that begins below the name of its test', () => {
  it.each([
    ['pytest', `E   OSError: busy\n\nstore.py:9: OSError\n${LISTED}`, 'a.py::test_a | OSError: busy | store.py:9'],
    [
      'a list that was cut short',
      `${TRACEBACK}FAILED a.py::test_a - KeyE...\n`,
      'a.py::test_a | KeyError: 7 | load app.py:3',
    ],
    [
      "a child's exit code",
      `${TRACEBACK}FAILED a.py::test_a - subprocess.CalledProcessError: 1\n`,
      'a.py::test_a | KeyError: 7 | load app.py:3',
    ],
    [
      'an assertion that speaks of its test',
      `E   AssertionError: late, failing test\n\na.py:9: AssertionError\n${LISTED}`,
      'a.py::test_a | AssertionError: late, failing test | a.py:9',
    ],
    [
      'gtest',
      'a.cc:3: Failure\nValue of: ok\n[==========] 2 tests ran. (1 ms total)\n[  PASSED  ] 1 test.\n[  FAILED  ] 1 test, listed below:\n[  FAILED  ] A.b\n',
      'A.b | Value of: ok | a.cc:3',
    ],
    [
      'cargo',
      "thread 'pool-1' panicked at src/store.rs:9:5:\nno item\ntest loads ... FAILED\n",
      'loads | no item | store.rs:9',
    ],
    [
      'Bazel',
      '::test_a PASSED\n::test_b -- Test timed out at noon --\n//shop:store_test    TIMEOUT in 300.0s\n',
      'test_b | Test timed out at noon -- | - | stopped',
    ],
  ])('is one failure with %s', async (_, text, expected) => {
    expect(await read(text)).toEqual([expected]);
  });

  it.each([
    ['two tests failed', `${TRACEBACK}${LISTED}FAILED a.py::test_b\n`],
    ['a test passed after the error', `${TRACEBACK}a.py::test_b PASSED\n${LISTED}`],
    ['a logger printed the error', `ERROR retrying\n${TRACEBACK}${LISTED}`],
    ["the error is another test's", TRACEBACK.replace('in load', 'in test_b') + LISTED],
    ['the error is of an earlier step', `${TRACEBACK}##[group]Run pytest\n${LISTED}`],
    ['the run began after the error', `${TRACEBACK}=== test session starts ===\n${LISTED}`],
    ["the run's progress follows the error", `ERROR: failed to connect to the cache\n.F   [100%]\n${LISTED}`],
    ['progress without a percentage follows it', `${TRACEBACK}F\n${LISTED}`],
    ['the error is far above', TRACEBACK + noise(200) + LISTED],
  ])('is not assumed if %s', async (_, text) => {
    expect((await readLog(text)).failures).toContainEqual(
      expect.objectContaining({ test: 'a.py::test_a', message: 'Test failed' }),
    );
  });

  it('is not assumed if cargo passed a test after the panic', async () => {
    const text = "thread 'pool-1' panicked at a.rs:9:5:\nno item\ntest counts ... ok\ntest loads ... FAILED\n";
    expect((await readExcerpt(text)).map(outline)).toEqual(['loads | Test failed | -']);
  });

  it('is one failure if the exception was pasted below the list', () => {
    expect(readFailuresInText(`${LISTED}OSError: busy\n`).map(outline)).toEqual(['a.py::test_a | OSError: busy | -']);
  });
});

it("keeps what pytest's list left of an exception's name", async () => {
  expect(await read('FAILED a.py::test_a - ZeroDivi...\n')).toEqual(['a.py::test_a | ZeroDivi... | -']);
});

it("does not take a logger's heading for that of Twisted's trial", async () => {
  const text = `${'='.repeat(79)}\n[ERROR]\n${TRACEBACK}`;
  expect((await readLog(text, { outcome: 'success' })).failures).toEqual([]);
});

describe('Python without a result', () => {
  const dump = readFileSync(join(FIXTURES, 'pytest-timeout.log'), 'utf8');

  it("is where the main thread hung, in pytest-timeout's dump", async () => {
    const expected = 'test_shelf.py::test_drains | Timeout | drain test_shelf.py:3 | stopped';
    expect(readFailuresInText(dump).map(outline)).toEqual([expected]);
    expect(outline((await readLog(dump)).likeliest)).toBe(expected);
  });

  it('takes no failure from the other threads in that dump', async () => {
    const others = dump.slice(dump.indexOf('+++'), dump.search(/^~+ Stack of MainThread/m));
    expect(await read(`${others}FAILED a.py::test_a - Failed: Timeout >1.0s\n`)).toEqual([
      'a.py::test_a | Failed: Timeout >1.0s | -',
    ]);
  });

  it("is the test whose line unittest had begun, in faulthandler's dump", () => {
    const thread = (name) => `Thread 0x01 (most recent call first):\n  File "a.py", line 3 in ${name}\n\n`;
    const text = `test_a (a.T.test_a) ... Timeout (0:05:00)!\n${thread('feed')}${thread('drain')}`;
    expect(readFailuresInText(text).map(outline)).toEqual(['a.T.test_a | Timeout (0:05:00)! | drain a.py:3 | stopped']);
  });

  it.each([
    [
      "the test in a block's arguments",
      'self = <a.T testMethod=test_a>\n\n>   load()\nE   KeyError: 7\n\na.py:3: KeyError\n',
      'a.T.test_a | KeyError: 7 | a.py:3',
    ],
    [
      'the stack of the task that timed out',
      'E   TimeoutError: 30s\nE   Stack for <Task pending> (most recent call last):\nE     File "a.py", line 8, in test_a\nE       await drain()\n\nlimit.py:3: TimeoutError\n',
      '- | TimeoutError: 30s | test_a a.py:8',
    ],
    [
      'one failure in an exception that quotes another',
      `E   RuntimeError: gave up\n${TRACEBACK.replace(/^(?=.)/gm, 'E   ')}\nwait.py:3: RuntimeError\n`,
      '- | RuntimeError: gave up | wait.py:3',
    ],
  ])('finds %s', async (_, text, expected) => {
    expect(await read(text)).toEqual([expected]);
  });

  it("keeps the lines that a colon announces in pytest's list", () => {
    const text = 'FAILED a.py::test_a - AssertionError: \nNot equal\n\nMismatched: 1\n1 failed in 1.0s\n';
    expect(readFailuresInText(text)).toMatchObject([{ message: 'AssertionError:\nNot equal' }]);
  });

  it('keeps the lines of a message that a logger indented', () => {
    const text = `ERROR failed\n${`${TRACEBACK}  on shelf 2\n`.replace(/^(?=.)/gm, '      ')}`;
    expect(readFailuresInText(text)).toMatchObject([{ message: 'KeyError: 7\non shelf 2' }]);
  });
});

describe('lines of no known format', () => {
  it.each([
    [
      '[2026-01-02 10:00:00,120 C 7 7] store.cc:12:  Check failed: count > 0',
      '- | Check failed: count > 0 | store.cc:12',
    ],
    ['✖ loads a lamp\nError: no lamp\nWait timed out after 5ms', 'loads a lamp | Error: no lamp | -'],
    [
      'test loads ... error: Undefined Behavior: dangling\nerror: aborting due to 1 error\n\nerror: test failed, to rerun pass `--lib`',
      'loads | error: Undefined Behavior: dangling | - | stopped',
    ],
    ['Test: pool/export.sh [00:04] [FAIL]\nok so far\nERROR: pool is busy', '- | ERROR: pool is busy | -'],
    [
      'Test: pool/export.sh [00:04] [FAIL]\nexporting\n12.5 ERROR: pool is busy',
      'pool/export.sh | 12.5 ERROR: pool is busy | -',
    ],
    [
      '[t1][WARN ] expected a list, but found none\n[t2][ERROR] no shelf\nERROR: quit, with exit code 1',
      '- | [t2][ERROR] no shelf | -',
    ],
    ['wheel.cc:318]  assertion failed: empty', '- | assertion failed: empty | wheel.cc:318'],
    ['✖ counts\n✖ loads\nError: no lamp', '- | Error: no lamp | -'],
    ['Error: no such image\nFAIL: exit code is 125; expected 0', '- | Error: no such image | -'],
    ['the pool leaked 3 files\nResult: FAILURE', '- | the pool leaked 3 files | -'],
    [
      'Failed to bind: Address already in use\nFailed to connect: Connection refused',
      '- | Failed to bind: Address already in use | -',
    ],
    ['Assertion (count > 0) failed\nthe server crashed', '- | Assertion (count > 0) failed | -'],
  ])('are read in %j', async (text, expected) => {
    expect(await read(`${text}\n`)).toEqual([expected]);
  });
});
