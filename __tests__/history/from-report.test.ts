import { describe, expect, test } from 'vitest';
import { toRecords } from '../../src/history/from-report.js';
import { toReport } from '../../src/history/record.js';
import { applyFailOn } from '../../src/triage/fail-on.js';
import { mergeReports } from '../../src/triage/merge/merge.js';
import { FAILURE, onPullRequest, recordsOf, reportOf } from '../support/history.js';
import { aReport, aReportedFailure } from '../support/report.js';

const idOf = (report) => recordsOf([report])[0].id;

test('a merged report gives the same records as its jobs', () => {
  const jobs = [reportOf(1, [FAILURE], { job: 'a' }), reportOf(1, [], { job: 'b' })];
  expect(recordsOf([mergeReports(jobs)])).toEqual(recordsOf(jobs));
});

test('a report with no run is keyed by its content, whatever the order of its keys', () => {
  const report = (facts, failures = [FAILURE]) => aReport({ run: null, facts, failures });
  expect(idOf(report({ a: '1', b: '2' }))).toBe(idOf(report({ b: '2', a: '1' })));
  expect(idOf(report({}))).not.toBe(idOf(report({}, [aReportedFailure({ message: 'KeyError: job 8' })])));
});

test('times are kept in UTC', () => {
  const [{ run }] = recordsOf([reportOf(1, [], { time: '2026-03-02 01:00:00+05:30' })]);
  expect(run.time).toBe('2026-03-01T19:30:00.000Z');
});

test('two steps of one job are both kept', () => {
  expect(idOf(reportOf(1))).not.toBe(idOf(reportOf(1, [FAILURE])));
});

test('a wide break keeps five failures whole, and every test', () => {
  const failures = Array.from({ length: 500 }, (_, n) => aReportedFailure({ test: `t${n}`, trace: 'x'.repeat(4000) }));
  const [record] = recordsOf([reportOf(1, failures)]);
  expect(record.failures).toHaveLength(5);
  expect(toReport(record).failures.map(({ test }) => test)).toEqual(failures.map(({ test }) => test));
});

test('under fail-on: none, a new failure still broke its run', () => {
  expect(recordsOf([applyFailOn(reportOf(1, [FAILURE]), [])])).toMatchObject([
    { ok: false, failures: [{ blocking: true }] },
  ]);
});

test.each([
  [{ branch: 'master', defaultBranch: undefined }, undefined, true],
  [{ branch: 'main', defaultBranch: 'develop' }, undefined, false],
  [{ branch: 'trunk', defaultBranch: undefined }, 'trunk', true],
  [onPullRequest(3, { branch: 'main' }), undefined, false],
  [{ fork: true }, undefined, false],
])('the run %j with --default-branch %s is of the default branch: %s', (run, defaultBranch, mainline) => {
  expect(toRecords(reportOf(1, [], run), { kind: 'file', defaultBranch })[0].mainline).toBe(mainline);
});

describe('from an artifact', () => {
  const createdAt = '2026-04-01T00:00:00.000Z';
  const read = (report, said) => {
    const artifact = {
      id: '5',
      name: 'dejafail-report-x',
      runId: '77',
      createdAt,
      trusted: false,
      fork: false,
      ...said,
    };
    return toRecords(report, { kind: 'artifact', artifact, runUrl: (id) => `https://ci.example/${id}` })[0];
  };

  test("a fork cannot pass for the default branch, take another run's place, or choose its link and time", () => {
    const forged = reportOf(1, [FAILURE], { fork: false, url: 'https://elsewhere.example' });
    const record = read(forged, { fork: true, branch: 'main' });
    expect(record).toMatchObject({
      mainline: false,
      run: { id: '77', fork: true, time: createdAt, url: 'https://ci.example/77' },
    });
    expect(record.id).not.toBe(idOf(forged));
  });

  test('a branch cannot pass for the default branch', () => {
    expect(read(reportOf(77), { branch: 'topic' })).toMatchObject({ mainline: false, run: { branch: 'topic' } });
  });

  test('a run of the default branch that triaged a fork or a branch is not evidence of the default branch', () => {
    const trusted = { trusted: true, branch: 'main' };
    expect(read(reportOf(77, [], { fork: true }), trusted).mainline).toBe(false);
    expect(read(reportOf(77, [], { branch: 'topic' }), trusted).mainline).toBe(false);
    expect(read(reportOf(77), trusted).mainline).toBe(true);
  });

  test("a report with no run takes the artifact's", () => {
    expect(read(aReport({ run: null }), { trusted: true, branch: 'main' })).toMatchObject({
      mainline: true,
      run: { id: '77', time: createdAt },
    });
  });
});
