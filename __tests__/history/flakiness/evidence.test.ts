import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { misnamed, simulate } from '../../../bench/history/simulate.mjs';
import { describeEvidence, percent } from '../../../src/history/flakiness/describe.js';
import { studyHistory } from '../../../src/history/flakiness/evidence.js';
import { parseReport } from '../../../src/model/report-schema.js';
import {
  commitOf,
  evidenceOf,
  FAILURE,
  failThenPass,
  mainline,
  onPullRequest,
  recordsOf,
  reportOf,
} from '../../support/history.js';
import { aReport, aReportedFailure } from '../../support/report.js';

const other = (fields) => aReportedFailure({ fingerprint: 'v1:00000000000000aa', ...fields });
const clear = (length) => '.'.repeat(length);

test('every fault planted in 2,000 simulated runs is named rightly', () => {
  const { reports, planted } = simulate({ runs: 2000, seed: 2 });
  const causes = studyHistory(recordsOf(reports.map((report) => parseReport(JSON.stringify(report), 'simulated'))));
  expect(causes).toHaveLength(planted.length);
  expect(misnamed(planted, causes)).toEqual([]);
});

describe('on the default branch', () => {
  test.each([
    ['....xxx', 'steady'],
    ['xxxx', 'steady'],
    ['....xx', 'unclear'],
    ['..x....', 'unclear'],
    ['..xxxx..', 'fixed'],
    ['.x...x..x...', 'flaky'],
    // Three in a row is no surprise from a cause that fails every third run.
    ['.x..x.xx..x..x.xxx', 'flaky'],
    ['.x..x.xx..x..x.xxxxxxxxxxxx', 'steady'],
    [`.xxxxxxxx${clear(60)}xxx`, 'steady'],
    [`.xxxxxxxx${clear(60)}x.`, 'unclear'],
  ])('%s is %s', (picture, pattern) => {
    expect(evidenceOf(mainline(picture)).pattern).toBe(pattern);
  });

  test('a steady break has its first bad and last good commit', () => {
    expect(describeEvidence(evidenceOf(mainline('..xxxx')))[0]).toBe(
      'Failing on `main` since `c000003` (4 runs of `test` in a row; last good: `c000002`).',
    );
  });

  test('a late re-run of an old commit does not end a break', () => {
    const rerun = reportOf(1, [], { attempt: 2, time: '2026-03-09T00:00:00Z' });
    expect(evidenceOf([...mainline('..xxx'), rerun]).pattern).toBe('steady');
  });

  test('a break with no change of commit says so', () => {
    const evidence = evidenceOf(mainline('..xxx', { commit: commitOf(1) }));
    expect(describeEvidence(evidence)[0]).toContain('that commit had passed before');
  });

  test('failures that end with no change of commit were a flake', () => {
    expect(evidenceOf(mainline('xxx.', { commit: commitOf(1) })).pattern).toBe('flaky');
  });

  test('jobs that do not run the test do not end a break', () => {
    expect(evidenceOf([...mainline('..xxx'), ...mainline('.....', { job: 'lint' })]).pattern).toBe('steady');
  });

  test('a job that was removed is not still failing', () => {
    expect(evidenceOf([...mainline('..xxx'), reportOf(1000, [], { job: 'renamed' })]).pattern).toBe('unclear');
  });
});

describe('a re-run', () => {
  const failed = reportOf(1, [FAILURE]);
  const again = (failures, fields = {}) => ({ ...reportOf(1, failures, { attempt: 2 }), ...fields });

  test('that passes on the same commit and job shows a flake', () => {
    expect(evidenceOf([failed, again([])])).toMatchObject({ pattern: 'flaky', rerunPasses: 1 });
    expect(evidenceOf([failed, reportOf(2, [], { commit: commitOf(1) })]).rerunPasses).toBe(1);
    expect(evidenceOf([failed, again([other({ test: 'another' })])]).rerunPasses).toBe(1);
  });

  test('counts once however many attempts failed', () => {
    expect(evidenceOf([failed, again([FAILURE]), reportOf(1, [], { attempt: 3 })]).rerunPasses).toBe(1);
  });

  test.each([
    ['is of another job', reportOf(1, [], { attempt: 2, job: 'lint' })],
    ['is of another workflow', reportOf(2, [], { commit: commitOf(1), workflow: 'Nightly' })],
    ['is of another commit', reportOf(2)],
    ['came first', reportOf(0, [], { commit: commitOf(1) })],
    ["is a fork's", reportOf(2, [], { commit: commitOf(1), fork: true })],
    ['failed before the tests', again([other({ source: 'job', test: null })])],
    ['ran out of disk', again([other({ verdict: 'infra', test: null })])],
    ['failed the same test in another way', again([other()])],
    ['stopped early', again([], { incomplete: [{ kind: 'stopped', reason: 'timeout', blocking: true }] })],
  ])('shows nothing if it %s', (_, later) => {
    expect(evidenceOf([failed, later]).rerunPasses).toBe(0);
  });

  test("of a pull request's commit against a newer target shows nothing", () => {
    const run = onPullRequest(5, { commit: commitOf(1) });
    expect(evidenceOf([reportOf(1, [FAILURE], run), reportOf(2, [], run)]).pattern).toBe('branch');
  });
});

test('the rate counts each run of its jobs once, from its first sighting', () => {
  const reports = [...mainline('...x..x...'), ...mainline('...x......', { job: 'b' }), reportOf(11, [], { job: 'c' })];
  expect(evidenceOf(reports).rate).toEqual({ failed: 2, of: 7 });
});

describe('hosts', () => {
  const fleet = (fails, hostOf = (n) => `agent-${n % 5}`) =>
    Array.from({ length: 200 }, (_, n) => reportOf(n, fails(n) ? [FAILURE] : [], { host: hostOf(n) }));

  test('a fault of one or two machines is named', () => {
    expect(evidenceOf(fleet((n) => n % 15 === 2))).toMatchObject({ pattern: 'host', host: { names: ['agent-2'] } });
    expect(evidenceOf(fleet((n) => n % 5 < 2)).host.names).toEqual(['agent-0', 'agent-1']);
  });

  test.each([
    ['is spread over all of them', fleet((n) => n % 7 === 0)],
    ['has been seen three times', fleet((n) => n % 70 === 2)],
    [
      'is on the only one',
      fleet(
        (n) => n % 7 === 0,
        () => 'agent-0',
      ),
    ],
    [
      'is on machines that are used once',
      fleet(
        (n) => n % 70 === 0,
        (n) => `vm-${n}`,
      ),
    ],
    [
      'is also on machines with no name',
      fleet(
        (n) => n % 3 === 0,
        (n) => (n % 5 ? null : 'agent-0'),
      ),
    ],
  ])('a cause that %s does not cling', (_, reports) => {
    expect(evidenceOf(reports).host).toBeNull();
  });

  test('a job that has a machine to itself is blamed, not the machine', () => {
    const gpu = mainline('.x..'.repeat(20), { job: 'gpu', host: 'big' });
    expect(evidenceOf([...gpu, ...mainline(clear(80))])).toMatchObject({ host: null, job: { names: ['gpu'] } });
  });
});

test('forks and reports with no run are counted, and are no evidence', () => {
  const claimed = aReportedFailure({ verdict: 'flaky', issue: { number: 1, url: null, label: '#1' } });
  const forks = [...mainline('.xxxx', { fork: true, failure: claimed }), ...failThenPass(9, 3, { fork: true })];
  expect(studyHistory(recordsOf(forks))).toMatchObject([
    { runs: 5, verdict: 'new', issue: null, evidence: { pattern: 'unclear', rate: null, branches: [] } },
  ]);
  expect(studyHistory(recordsOf([aReport({ run: null, failures: [FAILURE] })]))).toMatchObject([
    { runs: 1, lastSeen: null, evidence: { rate: null } },
  ]);
});

test('a cause keeps its past when it gets a rule, and its fallout stays under it', () => {
  const timeout = other({ cause: FAILURE.cause, fallout: true, signature: 'timeout' });
  const ruled = aReportedFailure({ rule: 'stale-read', verdict: 'known' });
  expect(studyHistory(recordsOf([reportOf(1, [timeout, FAILURE]), reportOf(2, [ruled])]))).toMatchObject([
    { cause: 'rule:stale-read', runs: 2, signature: FAILURE.signature, fingerprints: [FAILURE.fingerprint] },
  ]);
});

test('the order in which reports were added changes nothing', () => {
  const records = recordsOf([...mainline('.x..x.x.xx'), ...failThenPass(3, 7, { id: '30' })]);
  const shuffled = fc.shuffledSubarray(records, { minLength: records.length });
  const property = fc.property(shuffled, (mixed) => void expect(studyHistory(mixed)).toEqual(studyHistory(records)));
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('a share is never rounded to none or all', () => {
  expect([0.0001, 0.0376, 0.126, 0.9999, 1].map(percent)).toEqual(['<0.1%', '3.8%', '13%', '99.9%', '100%']);
});
