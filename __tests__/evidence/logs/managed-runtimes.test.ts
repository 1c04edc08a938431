import { describe, expect, it } from 'vitest';
import { readFailuresInText } from '../../../src/evidence/logs/read-text.js';
import { noise, outline, readLog } from '../../support/logs.js';

const lines = (...texts) => `${texts.join('\n')}\n`;
const read = (...texts) => readFailuresInText(lines(...texts));
const outlines = (...texts) => read(...texts).map(outline);
const LOAD = '\tat shop.Store.load(Store.java:9)';
const READ = '   at Shop.Store.Read(Int32 id) in /src/Store.cs:line 5';

describe('JVM', () => {
  it("reads Gradle's cause from below its label, under an exception without frames", () => {
    const chain = [
      '    java.util.concurrent.ExecutionException: shop.Missing: lamp',
      '',
      '        Caused by:',
      '        shop.Missing: lamp',
      `    ${LOAD}`,
    ];
    const expected = 'shop.Missing: lamp | shop.Store.load Store.java:9';
    expect(outlines('StoreTest > loads FAILED', ...chain)).toEqual([`StoreTest.loads | ${expected}`]);
    expect(outlines(...chain)).toEqual([`- | ${expected}`]);
  });

  it.each(['shop.RemoteException:', 'shop.RemoteException: these failed:'])('keeps %s over what it quotes', (first) => {
    expect(read(first, 'java.io.IOException: gone', LOAD)).toMatchObject([{ type: 'shop.RemoteException' }]);
  });

  it('does not take an exception for the quotation of one logged before it', () => {
    expect(read('shop.RetryException: again', 'java.io.IOException: gone', LOAD)).toMatchObject([
      { type: 'java.io.IOException' },
    ]);
  });

  it('keeps the frames of an exception whose long message quotes a cause', () => {
    const [failure] = read('StoreTest > loads FAILED', 'shop.Missing: lamp', 'Caused by: a', noise(30), LOAD);
    expect(outline(failure)).toBe('StoreTest.loads | shop.Missing: lamp | shop.Store.load Store.java:9');
  });

  it("reads a thread dump's frames", () => {
    expect(read('\tat java.lang.Object.wait(java.base@17.0.2/Object.java:338)', LOAD)[0].frames).toMatchObject([
      { file: 'Object.java', line: 338 },
      { file: 'Store.java' },
    ]);
  });

  it("keeps Mockito's arrows in the message", () => {
    const calls = [1, 2, 3].map((line) => `-> at shop.Shelf.put(Shelf.java:${line})`);
    expect(outlines('shop.Unwanted: put', ...calls, LOAD)).toEqual([
      '- | shop.Unwanted: put | shop.Store.load Store.java:9',
    ]);
  });

  it("prefers ScalaTest's exception to one that its message names", () => {
    const body = ['  It threw java.io.IOException: gone', '  org.scalatest.exceptions.TestFailedException:', LOAD];
    expect(read('- loads *** FAILED ***', ...body)[0].type).toBe('org.scalatest.exceptions.TestFailedException');
  });

  it('names a suite that aborted, and a JUnit test under sbt', () => {
    expect(outlines('[info] shop.StoreSpec *** ABORTED ***', '[info]   shop.Missing: lamp', `[info] ${LOAD}`)).toEqual([
      'shop.StoreSpec | shop.Missing: lamp | shop.Store.load Store.java:9 | stopped',
    ]);
    expect(
      outlines('[error] Test shop.StoreTest.loads failed: java.lang.Error: lamp, took 0.1 sec', `[error] ${LOAD}`),
    ).toEqual(['shop.StoreTest.loads | java.lang.Error: lamp | shop.Store.load Store.java:9']);
  });
});

describe('Surefire', () => {
  it('reads a listed message from the lines below the name', () => {
    const list = ['[ERROR]   StoreTest.counts:7 ', 'expected: 4', ' but was: 3', '[ERROR]   StoreTest.loads » IO gone'];
    expect(read('[ERROR] Failures: ', ...list, '[INFO] ').map(({ message }) => message)).toEqual([
      'expected: 4\nbut was: 3',
      'IOException: gone',
    ]);
  });

  it('reads a flake that is only listed', () => {
    const runs = ['[ERROR]   Run 1: StoreTest.counts:7 too few', '[INFO]   Run 2: PASS'];
    expect(read('[WARNING] Flakes: ', '[WARNING] shop.StoreTest.counts', ...runs)).toMatchObject([
      { test: 'StoreTest.counts', message: 'too few', passedOnRetry: true },
    ]);
  });

  it.each([
    ['Terminating due to java.lang.OutOfMemoryError: Metaspace', 'java.lang.OutOfMemoryError: Metaspace'],
    ['', 'The forked VM terminated without properly saying goodbye\nProcess Exit Code: 3'],
  ])('says why a fork died after %j', (printed, message) => {
    const report = ['The forked VM terminated without properly saying goodbye.', 'Process Exit Code: 3'];
    const failures = read(printed, ...[...report, 'Crashed tests:', 'shop.StoreTest'].map((line) => `[ERROR] ${line}`));
    expect(failures).toMatchObject([{ test: 'shop.StoreTest', message, stoppedRun: expect.any(String) }]);
  });

  it('takes an error that escaped in a fork for a failure that stopped the run', () => {
    const said = 'There was an error in the forked process';
    expect(read(`[ERROR] ${said}`, '[ERROR] Java heap space')).toMatchObject([
      { source: 'log', message: `${said}: Java heap space`, stoppedRun: expect.any(String) },
    ]);
  });
});

describe('.NET', () => {
  it('keeps the outer exception at any depth of inner ones', () => {
    const chain = ['Shop+LoadException : a', '---- Shop.MidException : b', '-------- Shop.RootException : c'];
    expect(read(...chain, READ)).toMatchObject([
      { message: 'Shop+LoadException: a\nCaused by: Shop.RootException: c' },
    ]);
  });

  it('gives an exception that quotes a stack its own frames too', () => {
    const failures = read('Shop.WaitException : Shop.ReadException: a', READ, 'Log:', 'b', 'c', 'd', READ);
    expect(failures.map(({ frames }) => frames.length)).toEqual([2]);
  });

  it('reads a chain that was cut before its frames', () => {
    const chain = ['  System.AggregateException : One or more errors occurred.', '  ---- Shop.ReadException : gone'];
    expect(outlines('Shop.StoreTests.Reads [FAIL]', ...chain)).toEqual([
      'Shop.StoreTests.Reads | Shop.ReadException: gone | -',
    ]);
  });

  it('keeps the words above a comparison', () => {
    expect(read('too few', 'Expected: 4', 'Actual: 3', READ)[0].message).toBe('too few\nExpected: 4\nActual: 3');
  });

  it('takes a failed assertion and its abort for one failure', () => {
    const abort = './run.sh: line 3:    24 Aborted                 (core dumped) dotnet exec shop.dll';
    expect(read('Process terminated. Assertion failed.', 'stock >= 0', READ, abort)).toMatchObject([
      { message: 'Process terminated. Assertion failed.\nstock >= 0' },
    ]);
  });

  it("reads a device's test through logcat", () => {
    const printed = ['[FAIL] Shop.StoreTests.Reads', 'System.Exception : gone', READ];
    expect(outlines(...printed.map((line) => `01-02 10:00:00.123  4100  4121 I DOTNET  : ${line}`))).toEqual([
      'Shop.StoreTests.Reads | System.Exception: gone | Shop.Store.Read Store.cs:5',
    ]);
  });

  it.each([
    [['Shop.StoreTests.Reads'], 'Shop.StoreTests.Reads'],
    [['Shop.StoreTests.Reads', 'Shop.ShelfTests.Puts'], null],
  ])("blames the host's crash on a test only if it ran alone: %j", (running, test) => {
    const aborted = ['The active test run was aborted. Reason: Test host process crashed', 'Test Run Aborted.'];
    expect(read(...aborted, 'The test running when the crash occurred:', ...running)).toMatchObject([{ test }]);
  });

  it('gives the exception of a build task', () => {
    const printed = ['The "Pack" task failed unexpectedly.', 'System.IO.IOException: busy', READ, READ];
    const errors = printed.map((line) => `a.targets(8,5): error MSB4018: ${line} [/src/a.csproj::Target=net8.0]`);
    expect(outlines(...errors, 'Build FAILED.')).toEqual(['- | System.IO.IOException: busy | a.targets:8 | stopped']);
  });
});

describe('JavaScript', () => {
  it.each(['[+0042s] ', '<+015ms> ', '  │ ', '» '])('reads a stack behind %j', (prefix) => {
    const stack = ['⨯ TypeError: no lamp', '    at load (/bin/shop:2:9)', '    at main (/bin/shop:7:1)'];
    expect(outlines(...stack.map((line) => prefix + line))).toEqual(['- | TypeError: no lamp | load shop:2']);
  });

  it("names Mocha's test without frames or totals", () => {
    expect(outlines('  1) Store', '       loads:', '     Error: no lamp')).toEqual([
      'Store loads | Error: no lamp | -',
    ]);
  });

  it("states a timeout of Node's own runner alike in both of its forms", () => {
    const expected = ['parallel/test-a | timeout | -'];
    const tap = ['not ok 1 parallel/test-a', '  ---', '  stack: |-', '    timeout', '    [err] listening', '  ...'];
    expect(outlines(...tap)).toEqual(expected);
    expect(outlines('Path: parallel/test-a', 'Command: node test-a.js', '--- TIMEOUT ---')).toEqual(expected);
  });
});

describe('Ruby', () => {
  it.each([
    ['frames', ['     [Screenshot Image]: /tmp/7.png', '', "     # ./a_spec.rb:3:in 'block'"]],
    ['the closing list', ['rspec ./a_spec.rb:2 # Store loads']],
    ['the totals', ['1 example, 1 failure']],
  ])("gives RSpec's message alone before %s", (_, rest) => {
    const failure = [
      '  1) Store loads',
      '     Failure/Error: expect(a).to be',
      '       expected a lamp',
      '       (compared using ==)',
    ];
    expect(read(...failure, ...rest)).toMatchObject([{ message: 'expected a lamp' }]);
  });

  it("keeps an uncaught exception's frames together around the quoted source", () => {
    const printed = ["a.rb:2:in 'load': no lamp (KeyError)", '', '  shelf.fetch', '  ^^^^^', "\tfrom a.rb:5:in 'main'"];
    expect(read(...printed).map(({ frames }) => frames.length)).toEqual([2]);
  });

  it("reads Minitest's frames below a message that ends in a line break", () => {
    expect(read('StoreTest#test_a:', 'Shop::Invalid: no lamp', '', "    a.rb:2:in 'load'")).toMatchObject([
      { test: 'StoreTest#test_a', type: 'Shop::Invalid', frames: [{ line: 2 }] },
    ]);
  });
});

describe('Bats', () => {
  const stack = ["(from function `check' in file helpers.bash, line 9,", ' in test file a.bats, line 4)'];
  const forms = (...printed) => {
    const body = [...stack, "  `check lamp' failed", ...printed];
    return [
      outlines('not ok 1 loads in 12ms', ...body.map((line) => `# ${line}`)),
      outlines(' ✗ loads [12]', ...body.map((line) => `   ${line}`)),
    ].flat();
  };

  it.each([
    [[], "`check lamp' failed"],
    [['opening', 'error: no lamp'], 'error: no lamp'],
    [['error: as intended', '-- output differs --', 'expected : 4', '--'], '-- output differs --'],
  ])('says why a command failed after %j', (printed, message) => {
    expect(forms(...printed)).toEqual(Array(2).fill(`loads | ${message} | a.bats:4`));
  });
});

describe('Tcl', () => {
  it.each([
    [
      ['[exception]: Executing test client: no lamp.', 'no lamp', '    invoked from within', '"test {Store loads} {'],
      'Store loads | no lamp | - | stopped',
    ],
    [
      ['[TIMEOUT]: clients state report follows.', 'sock5 => (IN PROGRESS) Store loads', 'sock6 => (OK) Shelf'],
      'Store loads | The test timed out | - | stopped',
    ],
  ])('names the test that ended the run: %j', async (printed, expected) => {
    const { failures } = await readLog(noise(3000) + lines(...printed, 'Cleanup: OK') + noise(3000), { named: false });
    expect(failures.map(outline)).toEqual([expected]);
  });
});
