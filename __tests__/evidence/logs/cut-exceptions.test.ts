import { describe, expect, it } from 'vitest';
import { readFailuresInText } from '../../../src/evidence/logs/read-text.js';
import { runningTest } from '../../../src/evidence/logs/running-test.js';
import { findTraces } from '../../../src/traces/find-traces.js';
import { outline, readExcerpt, readLog } from '../../support/logs.js';

const LOAD = '\tat shop.Store.load(Store.java:9)';

/** The failures in the lines as a paste, which a job with that log must have too. */
async function read(...lines) {
  const text = `${lines.join('\n')}\n`;
  const pasted = readFailuresInText(text);
  expect((await readExcerpt(text)).map(outline)).toEqual(pasted.map(outline));
  return pasted;
}
const outlines = async (...lines) => (await read(...lines)).map(outline);

describe('an exception without frames', () => {
  it.each([
    ['Caused by: shop.db.Missing: no lamp', 'shop.db.Missing', 'shop.db.Missing: no lamp'],
    ['Exception in thread "main" java.io.EOFException', 'java.io.EOFException', 'java.io.EOFException'],
    ['** (KeyError) no lamp', 'KeyError', 'KeyError: no lamp'],
    [
      'db.BusyError: in use\nHINT: wait\n[SQL: DROP a]\ndone',
      'db.BusyError',
      'db.BusyError: in use\nHINT: wait\n[SQL: DROP a]',
    ],
    ['db.BusyError: in use\nINFO: closing', 'db.BusyError', 'db.BusyError: in use'],
  ])('is read in %j', async (text, type, message) => {
    expect(await read(text)).toMatchObject([{ type, message }]);
  });

  it('is the cause of the one test that is listed right above it', async () => {
    expect(await outlines('FAILED a.py::test_a', 'OSError: busy')).toEqual(['a.py::test_a | OSError: busy | -']);
  });

  it.each([
    'FAILED a.py::test_b\nFAILED a.py::test_a\nOSError: busy\n',
    'FAILED a.py::test_a\nuploading\nOSError: busy\n',
  ])('is not given to a test in %j', async (text) => {
    expect((await readLog(text)).failures.at(-1)).toMatchObject({ message: 'Test failed' });
  });

  it("is RSpec's, above its list", async () => {
    const listed = 'rspec ./a_spec.rb:3 # Store counts';
    expect(await outlines('Failure/Error: expect(count).to eq 4', '  expected: 4', listed)).toEqual([
      'Store counts | expected: 4 | -',
    ]);
  });

  it("is xUnit's, below the test's name", async () => {
    expect(await outlines('Shop.StoreTests.Counts [FAIL]', 'no lamp', 'Expected: True')).toEqual([
      'Shop.StoreTests.Counts | no lamp | -',
    ]);
  });
});

describe('the likeliest line', () => {
  it.each([
    ['verification failed for key 7', 'TEST FAILED. See above'],
    ['Error in download: no shelf', 'FAILED: Build did NOT complete successfully'],
    ['stored: fatal: no shelf', 'stored: error: cannot close'],
    ['Fatal  no shelf', 'FAILURE : test7.21'],
    ['[7:FATAL] no shelf', '[7:ERROR] closing'],
    ['the shelf holds 7, expected at most 4', 'cleaning up'],
    ['cannot open the shelf', '  throw error;\n  ^'],
  ])('is %j, not %j', async (cause, other) => {
    expect((await read(cause, '', other))[0].message).toBe(cause);
  });
});

describe('a JVM', () => {
  it('gives the same exception for a wrapper, with or without its cause', async () => {
    const cause = 'java.io.EOFException: no lamp';
    const wrapper = `java.io.UncheckedIOException: ${cause}`;
    for (const lines of [
      [wrapper],
      [wrapper, LOAD],
      [wrapper, '...', LOAD],
      [wrapper, LOAD, `Caused by: ${cause}`, LOAD],
    ])
      expect(await read(...lines)).toMatchObject([{ type: 'java.io.EOFException', message: cause }]);
  });

  it('has its own frames below the threads that a timeout quotes', async () => {
    const thread = [
      '"pool-1" daemon prio=5 tid=9',
      'java.lang.Thread.State: WAITING',
      '  at shop.Pool.take(Pool.java:3)',
    ];
    const header = 'shop.StoreTest.loads  Time elapsed: 9 s  <<< ERROR!';
    expect(await outlines(header, 'shop.TimeoutException: late', '', ...thread, '', LOAD)).toEqual([
      'shop.StoreTest.loads | shop.TimeoutException: late | shop.Store.load Store.java:9',
    ]);
  });

  it("is read from a line of Surefire's list that lost its level", async () => {
    expect(await read('StoreTest>Base.loads:1->load:2 » IllegalState no lamp')).toMatchObject([
      { test: 'StoreTest.loads', message: 'IllegalStateException: no lamp', frames: [{ line: 2 }, { line: 1 }] },
    ]);
  });

  it('places a leaked buffer where it was allocated', async () => {
    const leak = "LEAK: ByteBuf.release() was not called before it's garbage-collected.";
    const records = [
      '#1:',
      '\tshop.Store.write(Store.java:4)',
      'Created at:',
      '\tio.netty.PooledAllocator.buffer(PooledAllocator.java:1)',
      '\tshop.Store.open(Store.java:2)',
    ];
    expect(await outlines(`[main] ERROR detector - ${leak} See more`, 'Recent access records:', ...records)).toEqual([
      `- | ${leak} | shop.Store.open Store.java:2`,
    ]);
  });
});

describe('pytest', () => {
  it('reads the traceback that its warning quotes as the cause', async () => {
    const warning = 'pytest.PytestUnraisableExceptionWarning: Exception ignored in: <Store>';
    const traceback = ['Traceback (most recent call last):', '  File "a.py", line 3, in __del__', 'OSError: busy'];
    expect(
      await read(...[warning, '', ...traceback].map((line) => `E   ${line}`), '', 'hook.py:9: Warning'),
    ).toMatchObject([
      { message: `${warning}\nCaused by: OSError: busy`, frames: [{ function: '__del__' }, { line: 9 }] },
    ]);
  });

  it("begins a doctest's message with the example that failed", async () => {
    const examples = ['003     >>> import shop', '004     >>> shop.count()', 'Expected:', '    4', 'Got:', '    3'];
    const [{ message }] = await read('=== FAILURES ===', '___ [doctest] shop.count ___', ...examples);
    expect(message).toBe('>>> shop.count()\nExpected:\n4\nGot:\n3');
  });

  it("joins an exception that quotes a child's error to the listed test", async () => {
    const said = 'shop.ClientError: Return code: 2, stderr: no shelf';
    expect(await outlines(`E   ${said}`, '', 'a.py:9: ClientError', 'FAILED a.py::test_a - shop...')).toEqual([
      `a.py::test_a | ${said} | a.py:9`,
    ]);
  });

  it('joins a block without its title to the line that cut its message', async () => {
    const block = ['E   OSError: the shelf is busy', '', 'a.py:9: OSError'];
    expect(await outlines(...block, 'FAILED a.py::test_a - OSError: the sh...')).toEqual([
      'a.py::test_a | OSError: the shelf is busy | a.py:9',
    ]);
  });

  it('names the test in which a worker crashed', async () => {
    const crash = [
      'Fatal Python error: Aborted',
      '',
      'Current thread 0x01 (most recent call first):',
      '  File "a.py", line 3 in load',
    ];
    expect(await read(...crash, '', "worker 'gw0' crashed while running 'a.py::test_a'")).toMatchObject([
      { test: 'a.py::test_a', type: 'SIGABRT' },
    ]);
  });
});

it('does not join two tracebacks because the first exception has no message', () => {
  const traceback = (raised) => ['Traceback (most recent call last):', '  File "a.py", line 3, in load', raised];
  expect(findTraces([...traceback('AssertionError:'), ...traceback('KeyError: 7')], false)).toHaveLength(2);
});

it("reads Jest's frames below its excerpt of the source", async () => {
  const excerpt = ['  1 | it(() => {', '> 2 |   JSON.parse(text)', '    |        ^', '  3 | })'];
  const error = ['SyntaxError: no JSON', '    at JSON.parse (<anonymous>)', '', ...excerpt, ''];
  const [{ frames }] = await read('  ● Store › loads', '', ...error, '  at Object.parse (a.test.js:2:8)');
  expect(frames.map(({ line }) => line)).toEqual([null, 2]);
});

it("reads Ruby's uncaught exception with all its lines and its cause", async () => {
  const outer = ["s.rb:5:in `rescue in load': no lamp (KeyError)", 'on shelf 2', "\tfrom s.rb:2:in `load'"];
  const [only, ...others] = await read(...outer, "s.rb:1:in `read': gone (IOError)", "\tfrom s.rb:3:in `load'");
  expect(others).toEqual([]);
  expect(only.message).toBe('KeyError: no lamp\non shelf 2\nCaused by: IOError: gone');
  expect(only.frames[0].function).toBe('read');
});

it("reads Robot Framework's tests, and not their suite", async () => {
  const result = (name, said) => [`${name.padEnd(70)}| FAIL |`, said, '-'.repeat(78)];
  expect(
    await outlines(
      ...result('Counts Lamps :: Of one shelf', '3 != 4'),
      ...result('Store', '2 tests, 1 passed, 1 failed'),
    ),
  ).toEqual(['Counts Lamps | 3 != 4 | -']);
});

it("reads ExUnit's properties", async () => {
  const body = [
    '     Assertion with <= failed',
    '     stacktrace:',
    '       a_test.exs:9: anonymous fn/1 in ATest."property fits"/1',
  ];
  expect(await outlines('  1) property fits (ATest)', '     Failed with generated values:', ...body)).toEqual([
    'fits (ATest) | Assertion with <= failed | a_test.exs:9',
  ]);
});

it("keeps the line that a colon announces in Python's message", async () => {
  const traceback = ['Traceback (most recent call last):', '  File "a.py", line 3, in load', 'OSError: it failed:'];
  expect(await read(...traceback, 'no shelf', 'closing')).toMatchObject([{ message: 'OSError: it failed:\nno shelf' }]);
});

it("reads Node's error after a logger's prefix", async () => {
  expect(await outlines('ERROR shop: TypeError: no lamp', '    at load (/a/store.js:1:2)')).toEqual([
    '- | TypeError: no lamp | load store.js:1',
  ]);
});

it("reads unittest's header above an exception without its traceback", async () => {
  expect(await outlines('ERROR: test_a (a.T.test_a)', 'KeyError: 7')).toEqual(['a.T.test_a | KeyError: 7 | -']);
});

it("reads a test with parameters in Surefire's list", async () => {
  expect(await outlines('[ERROR] Errors:', '[ERROR]   StoreTest.fits(String)[1] » IllegalState no lamp')).toEqual([
    'StoreTest.fits(String)[1] | IllegalStateException: no lamp | -',
  ]);
});

it("has one failure for an assertion of .NET's runtime within a test", async () => {
  const assertion = ['  Assert failure(PID 7 [0x07], Thread: 7 [0x07]): count > 0', '    File: /src/gc.cpp Line: 9'];
  const stack = ['  Stack Trace:', '     at Shop.StoreTests.Loads() in /src/StoreTests.cs:line 5'];
  expect(await read('Shop.StoreTests.Loads [FAIL]', ...assertion, ...stack)).toMatchObject([
    { test: 'Shop.StoreTests.Loads', message: 'count > 0' },
  ]);
});

it('looks only shortly above a line for the test that was running', () => {
  const lines = Array(1000).fill('working');
  Object.defineProperty(lines, 0, { get: () => expect.unreachable() });
  expect(runningTest(lines, 999)).toBeNull();
});

it('keeps the test of a panic that aborts', () => {
  const lines = ["thread 'tests::loads' panicked at src/a.rs:9:5:", 'no lamp', '', 'Aborted (core dumped)'];
  expect(findTraces(lines, false)).toMatchObject([{ test: 'tests::loads' }]);
});
