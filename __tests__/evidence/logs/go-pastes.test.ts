import { describe, expect, it } from 'vitest';
import { readFailuresInText } from '../../../src/evidence/logs/read-text.js';
import { outline } from '../../support/logs.js';

const read = (...lines) => readFailuresInText(lines.join('\n'));
const outlines = (...lines) => read(...lines).map(outline);
const call = (name, place, indent = '') => [`${indent}${name}(0xc0000)`, `${indent}\t/src/${place} +0x1d`];

describe('the text above the results of a test and its subtests', () => {
  const results = [
    '--- FAIL: TestShelf (1.00s)',
    '    --- FAIL: TestShelf/a (0.50s)',
    '    --- FAIL: TestShelf/b (0.50s)',
  ];

  it('belongs to the subtest that testify names', () => {
    const report = ['\tError Trace:\ta_test.go:7', '\tError:      \tShould be true', '\tTest:       \tTestShelf/a'];
    expect(outlines(...report, ...results)).toEqual([
      'TestShelf/a | Should be true | a_test.go:7',
      'TestShelf/b | Test failed | -',
    ]);
  });

  it('belongs to the last subtest that says nothing else, whichever file logged it', () => {
    expect(outlines('    check.go:9: got 1, want 2', ...results, '        a_test.go:8: got 5, want 6')).toEqual([
      'TestShelf/a | got 1, want 2 | check.go:9',
      'TestShelf/b | got 5, want 6 | a_test.go:8',
    ]);
  });

  it("stays the parent's if its subtests have failures of their own", () => {
    const lines = ['    a_test.go:3: got 1, want 2', ...results.slice(0, 2), '        a_test.go:8: got 5, want 6'];
    expect(outlines(...lines)).toEqual([
      'TestShelf | got 1, want 2 | a_test.go:3',
      'TestShelf/a | got 5, want 6 | a_test.go:8',
    ]);
  });
});

describe("testify's report", () => {
  it('is read without its first lines', () => {
    expect(outlines('Error:      \tShould be true', 'Test:       \tTestShelf')).toEqual([
      'TestShelf | Should be true | -',
    ]);
  });

  it("has the same message with and without the error's own stack", () => {
    const [{ message, frames }] = read(
      '--- FAIL: TestShelf (0.01s)',
      '    a_test.go:7:',
      '        \tError Trace:\ta_test.go:7',
      '        \tError:      \tReceived unexpected error:',
      '        \t            \tno lamp',
      ...call('shop.Load', 'shop.go:4', '        \t            \t'),
      '        \tTest:       \tTestShelf',
    );
    expect(message).toBe('Received unexpected error:\nno lamp');
    expect(frames.map(({ line }) => line)).toEqual([4, 7]);
  });

  it('is a panic where a suite caught one', () => {
    const stack = [call('panic', 'panic.go:9', '        '), call('shop.Load', 'shop.go:4', '        ')].flat();
    expect(
      outlines(
        '--- FAIL: TestShelf (0.01s)',
        '    suite.go:87: test panicked: no lamp',
        '        goroutine 7 [running]:',
        ...stack,
      ),
    ).toEqual(['TestShelf | panic: no lamp | shop.Load shop.go:4']);
  });
});

describe('a leaked goroutine', () => {
  const stack = [...call('time.Sleep', 'time.go:195'), ...call('example.com/shop.(*Feed).poll', 'feed.go:40')];

  it.each([
    ['found unexpected goroutines:', '[Goroutine 7 in state sleep, with time.Sleep on top of the stack:'],
    ['Too many goroutines running after all tests.', '2 instances of:'],
    ['leaktest.go:20: Leaked goroutine: goroutine 9 [sleep]:'],
  ])('is the same after "%s"', (...heading) => {
    expect(read(...heading, ...stack)).toMatchObject([
      { type: 'goroutine-leak', message: 'Leaked goroutine in shop.(*Feed).poll' },
    ]);
  });

  it('does not hide the failure that left it behind', () => {
    const leak = ['    leaks.go:78: found unexpected goroutines:', ...stack.map((line) => `        ${line}`)];
    expect(outlines('--- FAIL: TestFeed (1.00s)', '    a_test.go:9: failed to open', ...leak)).toEqual([
      'TestFeed | failed to open | a_test.go:9',
    ]);
  });
});

describe('a hang', () => {
  it('is blamed on the slowest test that waits for no subtest, even if its stack is cut', () => {
    expect(
      outlines(
        'panic: test timed out after 10m0s',
        'running tests:',
        '\tTestAdd (2s)',
        '\tTestSuite (10m0s)',
        '\tTestSuite/TestDrain (9m1s)',
        '',
        'goroutine 9 [running]:',
        ...call('testing.(*M).startAlarm.func1', 'testing.go:2259'),
        '',
        'goroutine 7 [chan receive, 9 minutes]:',
        ...call('shop.(*Suite).TestDrain', 'a_test.go:12'),
      ),
    ).toEqual([
      'TestSuite/TestDrain | panic: test timed out after 10m0s | shop.(*Suite).TestDrain a_test.go:12 | stopped',
    ]);
  });

  it('is known by the minutes of a goroutine that is pasted alone', () => {
    const [failure] = read('goroutine 7 [select, 9 minutes]:', ...call('shop.TestDrain', 'a_test.go:12'));
    expect(failure).toMatchObject({ test: 'TestDrain', crash: { hang: true } });
  });
});

describe('Ginkgo', () => {
  const failed = ['  [FAILED] no lamp', '  In [It] at: shop_test.go:47 @ 06/01/25 03:00:00.9'];

  it.each([
    ['a dashboard', 'Shop suite: [It] Store loads\t1m2s', '{ failed [FAILED] no lamp', failed[1], '}'],
    ['a title without its mark', 'Store loads', 'shop_test.go:40', '', ...failed],
    [
      'a node around the spec',
      '• [FAILED] [1.0 seconds]',
      'Store [AfterEach] loads',
      '  [It] shop_test.go:40',
      ...failed,
    ],
    [
      'the closing list',
      '  [FAILED] in [It] - shop_test.go:47',
      ...failed,
      'Summarizing 1 Failure:',
      '  [FAIL] Store [It] loads',
    ],
    [
      'version 1',
      '• Failure [1.0 seconds]',
      'Store',
      'shop_test.go:9',
      '  loads [It]',
      '  shop_test.go:40',
      '',
      '  no lamp',
      '',
      '  shop_test.go:47',
    ],
  ])('gives the same failure with %s', (_, ...lines) => {
    expect(outlines(...lines)).toEqual(['Store loads | no lamp | shop_test.go:47']);
  });

  it('reads a paste that ends within the message', () => {
    expect(outlines('• [FAILED] [1.0 seconds]', 'Store [It] loads', failed[0])).toEqual(['Store loads | no lamp | -']);
  });

  it('gives what a spec panicked with', () => {
    const [{ message }] = read('  [PANICKED] Test Panicked', failed[1], '', '  assignment to entry in nil map');
    expect(message).toBe('panic: assignment to entry in nil map');
  });

  it("gives a child's error in place of its exit code", () => {
    const exited = ['  [FAILED] Expected', '      <int>: 125', '  to match exit code:', '      <int>: 0', failed[1]];
    expect(outlines('  Error: the shelf is busy', ...exited)).toEqual([
      '- | Error: the shelf is busy | shop_test.go:47',
    ]);
  });
});

describe('what a helper or another goroutine reports', () => {
  it('gives a late log line to the test that it outlived', () => {
    const panic = 'panic: Log in goroutine after TestShelf has completed: closing';
    const lines = [panic, '', 'goroutine 9 [running]:', ...call('shop.watch', 'watch.go:7'), 'FAIL\tshop\t1.0s'];
    expect(read(...lines)).toMatchObject([{ test: 'TestShelf' }]);
    expect(read(panic)).toMatchObject([{ test: 'TestShelf' }]);
  });

  it("blames a race with the testing package on the project's side", () => {
    const [{ frames }] = read(
      'WARNING: DATA RACE',
      'Read at 0x00c0 by goroutine 7:',
      ...call('shop.watch', 'watch.go:7', '  '),
      '',
      'Previous write at 0x00c0 by goroutine 6:',
      ...call('testing.tRunner.func1', 'testing/testing.go:1', '  '),
    );
    expect(frames).toMatchObject([{ function: 'shop.watch' }]);
  });

  it("prefers the test's own failure to the attempts that a helper logged", () => {
    const entries = ['    poll.go:6: retrying: got 1, want 2', '    a_test.go:8: gave up: got 1, want 2'];
    expect(outlines('--- FAIL: TestShelf (1.00s)', ...entries)).toEqual([
      'TestShelf | gave up: got 1, want 2 | a_test.go:8',
    ]);
  });

  it('reads an entry that begins with blank lines', () => {
    const entries = ['    check.go:9:', '', '', '        expected 1', '    check.go:20: error in the script'];
    expect(outlines(...entries, '--- FAIL: TestShelf (1.00s)')).toEqual(['TestShelf | expected 1 | check.go:9']);
  });

  it("gives testify's report the entry's place when its trace was cut out", () => {
    expect(outlines('    a_test.go:7:', '        \tError:      \tShould be true')).toEqual([
      '- | Should be true | a_test.go:7',
    ]);
  });
});

it.each(['[  212s] ', 'shop> ', '       > ', '    default: ', '00:52:20> ', 'Feb 02 19:27:33.118 UTC '])(
  "reads a panic behind '%s'",
  (prefix) => {
    const lines = ['panic: no lamp', '', 'goroutine 9 [running]:', ...call('shop.watch', 'watch.go:7')];
    expect(outlines(...lines.map((line) => prefix + line))).toEqual(['- | panic: no lamp | shop.watch watch.go:7']);
  },
);

it('gives a binary that exited the check that failed and, with -v, its running test', () => {
  const said = 'consistency check failed (2 errors)\npage 5: unreachable\nFAIL\texample.com/shop\t0.004s\nFAIL\n';
  expect(outlines(said)).toEqual(['example.com/shop | consistency check failed (2 errors) | - | stopped']);
  expect(outlines(`=== RUN   TestGet\n${said}`)).toEqual([
    'TestGet | consistency check failed (2 errors) | - | stopped',
  ]);
});
