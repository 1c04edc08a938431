import { describe, expect, it } from 'vitest';
import { readFailuresInText } from '../../../src/evidence/logs/read-text.js';
import { withFurtherChecks } from '../../../src/fingerprint/further-checks.js';
import { readLog } from '../../support/logs.js';

const messages = (...lines) => readFailuresInText(lines.join('\n')).map(({ message }) => message);
const ABORTED = './run.sh: line 3: 412 Aborted (core dumped) ./shop';

describe('an abort', () => {
  it.each([
    ['shop[412] stock.c:21: invariant broken: shelves <= aisles', 'invariant broken: shelves <= aisles'],
    ['shop: SHOP_VERIFY(shelf != NULL) failed', 'SHOP_VERIFY(shelf != NULL) failed'],
    ['fatal runtime error: IO Safety violation, aborting', 'fatal runtime error: IO Safety violation'],
  ])('takes its reason from %j', (line, reason) => {
    expect(messages(line, ABORTED)).toEqual([reason]);
  });

  it('takes no reason from the test before it', () => {
    const [message] = messages('stock check failed, retrying', 'ok 1 - stock', ABORTED);
    expect(message).not.toContain('stock');
  });

  it('is read on the line on which its test began', () => {
    const line = 'test_stock ... Assertion failed: (count > 0), function take, file stock.c, line 9.';
    expect(readFailuresInText(line)).toMatchObject([{ frames: [{ function: 'take', file: 'stock.c', line: 9 }] }]);
  });
});

it("gives anyhow's root cause beside its outermost error", () => {
  const chain = ['Error: cannot open the shop', '', 'Caused by:', '    0: cannot load stock', '    1: shelf is locked'];
  expect(messages('---- opens stdout ----', ...chain)).toEqual([
    'Error: cannot open the shop\nCaused by: shelf is locked',
  ]);
});

it('gives what a command complained of when Bats only saw its status', () => {
  expect(
    messages(
      'not ok 1 restocks',
      '# (in test file shop.bats, line 7)',
      "#   `run restock' failed",
      '# restock: open shelf.db: Permission denied',
    ),
  ).toEqual(['restock: open shelf.db: Permission denied']);
});

it("reads TAP through the time stamps of PostgreSQL's tests", () => {
  const [failure] = readFailuresInText('[10:00:01.100](0.002s) not ok 4 - standby caught up');
  expect(failure.test).toBe('standby caught up');
});

it('keeps the end of a log in which no line reads as a failure', async () => {
  const { failures, likeliest, lastLines } = await readLog('starting the shop\nshelf 4 outlived its aisle\n');
  expect({ failures, likeliest }).toEqual({ failures: [], likeliest: null });
  expect(lastLines).toContain('shelf 4 outlived its aisle');
});

it("reads Gomega's words without Ginkgo's header and place, under a label that every line has", () => {
  const lines = ['  STEP: restocking', '  [FAILED] Timed out after 3.001s.', '  the shelf was not restocked'];
  expect(messages(...lines.map((line) => `[e2e 1.29] ${line}`))).toEqual([
    'Timed out after 3.001s.\nthe shelf was not restocked',
  ]);
});

it('gives the place of an assertion of node-tap that has no stack', () => {
  const yaml = ['---', 'compare: ===', 'at:', '  line: 63', '  file: test/shop.test.js', '...'];
  const [failure] = readFailuresInText(['not ok 2 - should be equal', ...yaml.map((line) => `  ${line}`)].join('\n'));
  expect(failure).toMatchObject({ message: 'should be equal', frames: [{ file: 'test/shop.test.js', line: 63 }] });
});

it("reads Jenkins' page of a test", () => {
  const page = [
    'shop.StoreTest.loads',
    '',
    'Failing for the past 1 build (Since #22 )',
    'Took 3 sec.',
    'Error Message',
  ];
  expect(readFailuresInText([...page, 'the shelf is locked'].join('\n'))).toMatchObject([
    { test: 'shop.StoreTest.loads', message: 'the shelf is locked' },
  ]);
});

it("takes a child's complaint, and not the mark in Ginkgo's timeline, for the cause", () => {
  const timeline = ['  Error: the shelf is locked', '  [FAILED] in [It] - /ws/shop_test.go:19 @ 05/14/24 08:12:42.960'];
  const stated = ['  [FAILED] Expected', '      <int>: 125', '  to match exit code:', '      <int>: 0'];
  expect(messages(...timeline, ...stated, '  In [It] at: /ws/shop_test.go:19')).toEqual(['Error: the shelf is locked']);
});

it('drops colours that lost their ESC on a line without a reset', () => {
  expect(messages('  [38;5;9m[FAILED] Timed out after 3.001s.')).toEqual(['Timed out after 3.001s.']);
});

it.each([
  '| disk check | FAIL |',
  'disk_check: [ FAIL ]',
  "* thread #1, name = 'shop', stop reason = signal SIGUSR1\n  * frame #0: 0x10 shop`wait at a.c:2\n    frame #1: 0x20 shop`main at a.c:9",
  'starting\nshop.Store.open\nError Message\nnone',
])('takes %j in a job that passed for no failure', async (printed) => {
  expect((await readLog(`${printed}\n`, { outcome: 'success' })).failures).toEqual([]);
});

it('keeps 20 of the ways in which one check failed', async () => {
  const rows = [...'abcdefghijklmnopqrstuvwxyz'].map((key) => `    a_test.go:5: Find("${key}ox") = nil, want an entry`);
  const { failures } = await readLog(['--- FAIL: TestKeys (0.00s)', ...rows, 'FAIL'].join('\n'));
  expect(withFurtherChecks(failures, () => null)).toHaveLength(20);
});

it('does not take a count of nothing for the cause', async () => {
  const { likeliest } = await readLog('cannot open shelf.db\n[   0 tests aborted   ]\n');
  expect(likeliest.message).toBe('cannot open shelf.db');
});
