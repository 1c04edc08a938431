import { expect, test } from 'vitest';
import { dejafail } from '../../support/cli.js';
import { FAILURE, reportOf, storeOf } from '../../support/history.js';
import { aReportedFailure } from '../../support/report.js';
import { workspace } from '../../support/workspace.js';

const DAY = 24;
const failure = (n, fields) => aReportedFailure({ fingerprint: `v1:000000000000000${n}`, ...fields });
const OTHER_KEY = failure(1, { signature: 'KeyError in parse', message: 'KeyError: port', test: 'config.test_parse' });
const OLD = failure(2, { type: 'OSError', signature: 'OSError in bind', message: 'OSError: in use', rule: 'port' });

const REPORTS = [
  reportOf(1, [OLD]),
  reportOf(100 * DAY, [FAILURE]),
  reportOf(101 * DAY, [FAILURE, OTHER_KEY]),
  reportOf(102 * DAY, [OLD], { fork: true }),
  reportOf(103 * DAY),
];

function run(rules, flags = [], reports = REPORTS) {
  const cwd = workspace({ '.github/dejafail.yml': `rules:\n${rules.map((rule) => `  - ${rule}\n`).join('')}` });
  return dejafail(['rules', 'backtest', '--store', storeOf(reports), ...flags], { cwd });
}

async function trials(rules, reports) {
  const { stdout, stderr } = await run(rules, ['--json'], reports);
  expect(stderr).toBe('');
  return JSON.parse(stdout).rules;
}

const BROAD = '{ id: any-key, flaky: true, match: { message: KeyError } }';
const NARROW = "{ id: port-key, match: { message: 'KeyError: port' } }";
const IDLE = "{ id: port, match: { message: 'in use' } }";
const ON_LOGS = "{ id: restart, match: { message: KeyError, log: { name: daemon, has: 'restarting now' } } }";

test('it shows what a rule would swallow, what it cannot answer, and which rules are idle', async () => {
  const { code, stdout } = await run([BROAD, NARROW, IDLE, ON_LOGS]);
  expect(code).toBe(0);
  expect(stdout).toMatchInlineSnapshot(`
    "Tried 4 rules on 4 failures in 4 runs, 2026-03-01 to 2026-06-12. Left out: 1 report of forks.

    any-key: matches 3 failures in 2 runs, 2 different causes
      causes   2× KeyError in load  https://github.com/o/r/actions/runs/2424
               1× KeyError in parse  https://github.com/o/r/actions/runs/2424
      gains    3 failures that it did not explain at the time
      waives   3 failures that blocked at the time
      last     2026-06-10

    port-key: matches 1 failure in 1 run, 1 cause
      causes   1× KeyError in parse  https://github.com/o/r/actions/runs/2424
      gains    1 failure that it did not explain at the time
      behind   1 failure that the earlier rule any-key takes
      last     2026-06-10

    port: matches 1 failure in 1 run, 1 cause
      causes   1× OSError in bind  https://github.com/o/r/actions/runs/1
      last     2026-03-01

    restart: no certain match
      unknown  3 failures cannot be judged: a report does not keep logs

    Rules that have matched nothing for 90 days: port.
    Rules that may have matched nothing for 90 days, which stored reports cannot settle: restart.
    "
  `);
});

test('a changed rule shows what it gains and loses', async () => {
  expect(await trials(["{ id: port, match: { message: 'KeyError: job' } }"])).toMatchObject([
    { matched: 2, newlyMatched: 2, newlyWaived: 0, noLongerMatched: 1, idle: false },
  ]);
});

test('a rule that cannot be replayed is not idle if it matched at the time', async () => {
  const reports = [...REPORTS, reportOf(104 * DAY, [{ ...FAILURE, rule: 'restart' }])];
  expect(await trials([ON_LOGS], reports)).toMatchObject([{ matched: 0, matchedAtTheTime: 1, idle: false }]);
});

test('a short history calls no rule idle', async () => {
  expect(await trials([IDLE], REPORTS.slice(1))).toMatchObject([{ matched: 0, idle: 'unknown' }]);
});

test('text that was not kept is unknown, not a miss', async () => {
  const wide = Array.from({ length: 7 }, (_, n) => ({ ...FAILURE, test: `wide.case${n}`, trace: 'in a stale cache' }));
  const rules = [
    "{ id: a, match: { trace: 'stale cache' } }",
    '{ id: b, match: { test: wide.case6, type: KeyError } }',
  ];
  expect(await trials(rules, [reportOf(1, wide)])).toMatchObject([
    { matched: 5, unknown: 2 },
    { matched: 1, unknown: 0 },
  ]);
});

test("another tool's report is judged by what its required fields imply", async () => {
  const bare = { type: null, evidence: null, crash: null, trace: '' };
  const frames = [{ function: 'drop_lease', file: 'lease.c', line: 4 }];
  const failures = [
    failure(3, { ...bare, message: 'KeyError: port' }),
    failure(4, { ...bare, source: 'core', test: null, message: 'crashed', frames }),
  ];
  const rules = [
    '{ id: a, match: { type: KeyError } }',
    '{ id: b, match: { crash: { frames: [drop_lease] } } }',
    '{ id: c, match: { crash: { frames: [drop_lease], signal: SIGABRT } } }',
  ];
  expect(await trials(rules, [reportOf(1, failures)])).toMatchObject([
    { matched: 1, unknown: 0 },
    { matched: 1, unknown: 0 },
    { matched: 0, unanswerable: [expect.stringContaining('signal')] },
  ]);
});

test('--rule shows one rule, and refuses an id that is not there', async () => {
  expect((await run([BROAD, NARROW], ['--rule', 'port-key'])).stdout).toMatch(/^Tried 1 rule .*earlier rule any-key/s);
  expect(await run([BROAD], ['--rule', 'nope'])).toMatchObject({ code: 2, stderr: expect.stringContaining('"nope"') });
});
