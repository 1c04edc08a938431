import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { searchCommand } from '../../../src/commands/history/search.js';
import { SILENT } from '../../../src/model/logger.js';
import { dejafail } from '../../support/cli.js';
import { FAILURE, mainline, reportOf, storeOf } from '../../support/history.js';
import { aReport, aReportedFailure } from '../../support/report.js';
import { workspace } from '../../support/workspace.js';

const missing = (fields) =>
  aReportedFailure({
    fingerprint: 'v1:00000000000000aa',
    type: 'NoSuchJobException',
    signature: 'missing',
    message: 'NoSuchJobException: job "a7" is gone',
    test: 'sort.SortTest.testAwsSingle',
    frames: [{ function: 'ns::JobStore::fetch_next', file: 'C:\\src\\job_store.cc', line: 12 }],
    trace: 'leader.log: Überlauf in 队列管理器 while KeyError was handled',
    verdict: 'known',
    issue: { number: 812, url: 'https://github.com/o/r/issues/812', label: '#812' },
    ...fields,
  });

const REPORTS = [
  reportOf(1, [missing()]),
  reportOf(30, [missing({ test: 'sort.SortTest.testAwsMesos' })], { branch: 'release/1', job: 'test (3.12, linux)' }),
  reportOf(60, [FAILURE]),
  reportOf(61),
];

function signaturesFor(text, reports = REPORTS) {
  const listing = { store: storeOf(reports), filter: {}, limit: 9, json: true, log: SILENT };
  return JSON.parse(searchCommand(text, listing)).causes.map(({ signature }) => signature);
}

test.each([
  'NoSuchJobException',
  'suchjob',
  'AwsMesos',
  'JobStore::fetch',
  'C:\\src\\job_store.cc:12',
  'NoSuchJobException: job "a7" is gone.',
  '"is gone"',
  'überlauf',
  '管理',
  '#812',
  'v1:00000000000000aa',
  'gone fetch_next sorttest',
])('%s finds the cause', (text) => {
  expect(signaturesFor(text)).toEqual(['missing']);
});

test.each(['"gone is"', 'AwsMesos AwsSingle', 'fingerprint', '.*', '(((', 'g++'])('%s finds nothing', (text) => {
  expect(signaturesFor(text)).toEqual([]);
});

test('a word in the message ranks above one in the log', () => {
  expect(signaturesFor('KeyError')).toEqual(['KeyError in load', 'missing']);
});

test('the last test of a wide break is found, and so is a report with no run', () => {
  const failures = Array.from({ length: 20 }, (_, n) => missing({ test: `wide.case${n}x` }));
  expect(signaturesFor('case19x', [aReport({ run: null, failures })])).toEqual(['missing']);
});

describe('the command', () => {
  const search = (...args) => dejafail(['history', 'search', ...args, '--store', storeOf(REPORTS)]);

  test('groups by cause, with its tests and links to the runs', async () => {
    expect((await search('NoSuchJob')).stdout).toMatchInlineSnapshot(`
      "missing
        cause    v1:00000000000000aa, known
        issue    #812  https://github.com/o/r/issues/812
        seen     2 runs (broke 2), 2026-03-01 to 2026-03-02
        found    NoSuchJobException: job "a7" is gone
        tests    sort.SortTest.testAwsMesos (1)
                 sort.SortTest.testAwsSingle (1)
        runs     2026-03-02  release/1  test (3.12, linux)  https://github.com/o/r/actions/runs/30
                 2026-03-01  main  test  https://github.com/o/r/actions/runs/1

      1 cause.
      "
    `);
  });

  test.each([
    [
      ['--branch', 'main'],
      ['1', '60'],
    ],
    [['--branch', 'release/*'], ['30']],
    [['--job', 'test (3.12, linux)'], ['30']],
    [
      ['--job', 'test', '--verdict', 'known,flaky'],
      ['1', '30'],
    ],
    [['--since', '2026-03-02', '--until', '2026-03-02'], ['30']],
    [['--since', '1h'], []],
  ])('filters by %j', async (flags, runs) => {
    const { causes } = JSON.parse((await search('--json', ...flags)).stdout);
    expect(causes.flatMap(({ sightings }) => sightings.map(({ run }) => run.id)).sort()).toEqual(runs);
  });

  test.each([
    [['--since', '01/02/2026'], '--since: "01/02/2026" is not a date'],
    [['--verdict', 'green'], 'Write some of: new,'],
    [['--limit', '0'], 'above 0'],
  ])('refuses %j', async (flags, message) => {
    expect(await search('x', ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });

  test('does not take a mistyped store for an empty history', async () => {
    const result = await dejafail(['history', 'search', 'x', '--store', join(workspace(), 'nope')]);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('There is no history in') });
  });

  test.each(['search', 'causes'])('%s prints nothing that a terminal or runner would act on', async (command) => {
    const failure = missing({ signature: '::error::a \x1b[2J##[error]b ##vso[task.complete]c' });
    const { stdout } = await dejafail(['history', command, '--store', storeOf(mainline('x', { failure }))]);
    expect(stdout).toContain('task.complete');
    expect(['::error', '\x1b', '##[', '##vso['].filter((marker) => stdout.includes(marker))).toEqual([]);
  });

  test('causes lists the evidence, and filters by pattern', async () => {
    const store = storeOf([...mainline('..xxx'), reportOf(9, [missing()], { branch: 'topic' })]);
    const { stdout } = await dejafail(['history', 'causes', '--pattern', 'steady', '--store', store]);
    expect(stdout).toMatch(/^KeyError in load {2}\[steady break\]\n.*Failing on main since c000003.*\n1 cause\.\n$/s);
  });
});
