import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseReport } from '../../../src/model/report-schema.js';
import { auditJobs } from '../../../src/triage/merge/audit-jobs.js';
import { mergeReports } from '../../../src/triage/merge/merge.js';
import { dejafail } from '../../support/cli.js';
import { knownFailure } from '../../support/publishing.js';
import { aReport, aReportedFailure, aRun } from '../../support/report.js';
import { workspace } from '../../support/workspace.js';

const broken = aReportedFailure();
const flaky = knownFailure(1, { verdict: 'flaky', blocking: false });
const job = (name, failures = [], run = {}) => aReport({ run: aRun({ job: name, ...run }), failures });

const anyRun = fc.record({
  id: fc.constantFrom('1', '1', '2'),
  job: fc.constantFrom('a', 'b', 'a #2', 'report'),
  attempt: fc.integer({ min: 1, max: 3 }),
});
const anyReport = fc
  .record({
    run: fc.option(anyRun.map(aRun)),
    failures: fc.array(fc.constantFrom(broken, flaky, knownFailure(2)), { maxLength: 3 }),
    incomplete: fc.subarray([{ kind: 'stopped', reason: 'fail-fast', blocking: true }]),
    versions: fc.constantFrom({}, { '*': '1' }, { '*': '1', d: '2' }),
    warnings: fc.subarray(['v', 'w']),
    rulesDigest: fc.constantFrom(null, 'x'),
    issuesRead: fc.constantFrom(null, { count: 5, complete: true }, { count: 2, complete: false }),
  })
  .map(aReport);
const anyReports = fc.array(anyReport, { minLength: 1, maxLength: 6 });

test('merging is independent of order and repetition', () => {
  const cases = anyReports.chain((reports) =>
    fc.tuple(
      fc.constant(reports),
      fc.shuffledSubarray(reports, { minLength: reports.length }),
      fc.shuffledSubarray(reports),
    ),
  );
  const property = fc.property(cases, ([reports, shuffled, repeats]) => {
    const resaved = repeats.map((report) => parseReport(JSON.stringify(report), 'copy'));
    expect(mergeReports([...resaved, ...shuffled])).toEqual(mergeReports(reports));
  });
  fc.assert(property, { seed: 9, numRuns: 300 });
});

test('merging in stages gives the same jobs and verdicts', () => {
  const results = ({ ok, jobs, failures, incomplete, tests }) => ({ ok, jobs, failures, incomplete, tests });
  const property = fc.property(anyReports, anyReports, (first, second) => {
    const staged = mergeReports([mergeReports(first), mergeReports(second), ...first]);
    expect(results(staged)).toEqual(results(mergeReports([...first, ...second])));
  });
  fc.assert(property, { seed: 9, numRuns: 200 });
});

test('the latest attempt of each job counts', () => {
  const merged = mergeReports([job('a', [], { attempt: 2 }), job('a', [broken]), job('b', [flaky])]);
  expect(merged).toMatchObject({ ok: true, run: { attempt: 2 }, tests: { total: 20 }, failures: [{ job: 'b' }] });
});

test('a passing report never hides a failing one of the same job and attempt', () => {
  expect(mergeReports([job('a', [broken]), job('a', [], { time: '2027-01-01T00:00:00Z' })]).ok).toBe(false);
});

describe('the jobs of the run', () => {
  const ran = (name, result, attempt = 1) => ({ id: `id-${name}`, name, result, attempt, url: null });
  const failedAt = (name, time) => ({ ...ran(name, 'failure'), lastFailedStepStart: `2026-03-01T${time}:00Z` });
  test.each([
    ['failed without a report', [job('a')], [ran('b', 'failure')], /"b" failed and left no report/],
    ['cancelled without a report', [job('a')], [ran('b', 'cancelled')], /"b" was cancelled/],
    ['cancelled after a waived failure', [job('a', [flaky])], [ran('a', 'cancelled')], /may not have run/],
    ['failed with a clean report', [job('a')], [ran('a', 'failure')], /holds no failure/],
    ['failed again without a report', [job('a', [flaky])], [ran('a', 'failure', 2)], /no report of attempt 2/],
    ['all passed, none reported', [], [ran('a', 'success')], /mode: collect/],
    ['failed for a waived cause', [job('a', [flaky])], [ran('a', 'failure')], /^$/],
    ['known by its id', [job('x', [flaky], { jobId: 'id-a' })], [ran('a', 'failure')], /^$/],
    ['renamed, with a report that blocks', [job('x', [broken])], [ran('a', 'failure')], /^$/],
    ['skipped', [], [ran('a', 'skipped')], /^$/],
    ['our own check', [job('a')], [ran('Dejafail / CI', 'failure')], /^$/],
    ['our own check, as the user named it', [job('a')], [ran('Triage', 'failure')], /^$/],
    ['a job of the same name as our check', [job('a')], [failedAt('Triage', '09:00')], /left no report/],
    ['failed in a step before its report', [job('a', [flaky])], [failedAt('a', '09:59')], /^$/],
    ['failed in a step after its report', [job('a', [flaky])], [failedAt('a', '10:01')], /after its report/],
  ])('%s', (_, reports, jobs, gap) => {
    expect(auditJobs(mergeReports(reports), jobs, 'Triage').gaps.join()).toMatch(gap);
  });
});

describe('dejafail merge', () => {
  const merge = (files, ...args) => dejafail(['merge', ...args], { cwd: workspace(files) });

  test('exits by the merged verdicts, whatever encoding a shell saved a report in', async () => {
    const utf16 = Buffer.from(
      `\ufeff${JSON.stringify(job('a', [broken]), null, 2).replaceAll('\n', '\r\n')}`,
      'utf16le',
    );
    const files = { a: utf16, b: JSON.stringify(job('b', [flaky])) };
    const both = await merge(files, 'a', 'b', '--json');
    expect(both.code).toBe(1);
    expect(JSON.parse(both.stdout).failures.map((failure) => failure.job)).toEqual(['a', 'b']);
    expect(await merge(files, 'b')).toMatchObject({ code: 0, stdout: expect.stringContaining('1 flaky') });
    expect((await merge(files, 'a', '--fail-on', 'none')).code).toBe(0);
  });

  test('a bad file blocks and the rest are kept; with no good one it is a usage error', async () => {
    const files = { good: JSON.stringify(job('b', [flaky])), cut: '{"schemaVersion"' };
    const some = await merge(files, 'good', 'cut', 'absent', '--json');
    expect(some.code).toBe(1);
    expect(JSON.parse(some.stdout)).toMatchObject({
      failures: [{ job: 'b' }],
      incomplete: [
        { reason: expect.stringMatching(/^absent.*no such file/) },
        { reason: expect.stringMatching(/^cut/) },
      ],
    });
    expect(await merge(files, 'cut')).toMatchObject({ code: 2, stdout: '' });
  });
});
