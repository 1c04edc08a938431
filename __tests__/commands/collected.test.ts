import { describe, expect, test } from 'vitest';
import { runAction } from '../support/action.js';
import { triageDir } from '../support/cli.js';
import { FORK } from '../support/fake-github/actions.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { junit } from '../support/junit.js';
import { failedJob, failingCase, knownFailure, pastedIssue } from '../support/publishing.js';
import { aReport, aReportedFailure, aRun } from '../support/report.js';
import { workspace } from '../support/workspace.js';

// Comments are left to the end-to-end tests, since each waits seconds to be read back.
const QUIET = { mode: 'publish', comment: false, tally: 'off', history: false };
const rules = (text) => ({ '.github/dejafail.yml': `rules:\n${text}` });
const FLAKY_LOAD = rules("  - { id: load, issue: '#1', flaky: true, match: { message: load found no entry } }\n");

function upload(hub, report, name = `dejafail-report-${hub.artifacts.length}`) {
  const text = typeof report === 'string' ? report : JSON.stringify(report);
  hub.addArtifact({ name, runId: 9001, files: { 'report.json': text } });
}

describe('within a run', () => {
  test('a failed job without a report blocks, unless it is ignored', async () => {
    const hub = await startFakeGitHub();
    upload(hub, aReport());
    hub.addJob({ name: 'test' });
    hub.addJob({ name: 'lint / docs', conclusion: 'failure' });
    hub.addJob({ name: 'publish', conclusion: null });
    const blocked = await runAction(hub, { job: 'publish', inputs: QUIET });
    expect(blocked.code).toBe(1);
    expect(blocked.summary).toContain('The job "lint / docs" failed and left no report.');
    const ignoring = await runAction(hub, { job: 'publish', inputs: { ...QUIET, 'ignore-jobs': 'lint*' } });
    expect(ignoring).toMatchObject({ code: 0, warnings: [] });
  });

  test('a job that was not run again still counts, as does a step that failed after a passing report', async () => {
    const hub = await startFakeGitHub();
    upload(hub, aReport({ failures: [knownFailure(1, { verdict: 'flaky', blocking: false })] }));
    const steps = [{ conclusion: 'failure', started_at: '2026-03-01T10:05:00Z' }];
    hub.addJob({ name: 'test', conclusion: 'failure', steps });
    hub.addJob({ name: 'build', conclusion: 'failure' });
    hub.addJob({ name: 'publish', conclusion: 'failure' });
    hub.addJob({ name: 'publish', conclusion: null, attempt: 2 });
    const { report } = await runAction(hub, { job: 'publish', attempt: 2, inputs: QUIET });
    expect(report.incomplete.map(({ reason }) => reason)).toEqual([
      'The job "test" failed in a step after its report.',
      'The job "build" failed and left no report.',
    ]);
  });

  test('a damaged report blocks and the others are kept, as does a list of jobs that cannot be read', async () => {
    const hub = await startFakeGitHub({ permissions: { checks: 'write' } });
    upload(hub, aReport({ failures: [knownFailure(1, { verdict: 'flaky', blocking: false })] }));
    upload(hub, '{"schemaVersion":1,', 'dejafail-report-cut');
    upload(hub, 'not ours', 'coverage');
    const { code, report } = await runAction(hub, { job: 'publish', inputs: QUIET });
    expect(code).toBe(1);
    expect(report.failures).toHaveLength(1);
    expect(report.incomplete.map(({ reason }) => reason)).toEqual([
      expect.stringContaining('dejafail-report-cut: not JSON'),
      expect.stringContaining('actions: read'),
    ]);
  });
});

describe("a fork's report", () => {
  async function publishFork(report, files, seed = (hub) => hub.addIssue()) {
    const hub = await startFakeGitHub();
    seed(hub);
    hub.addRun({ id: 9001, event: 'pull_request', branch: 'topic', fork: true, commit: 'f'.repeat(40) });
    hub.addPull({ number: 20, head: 'f'.repeat(40), headRepository: FORK });
    hub.addJob({ name: 'test' });
    upload(hub, report);
    return { hub, ...(await runAction(hub, { runId: 9100, upstream: 9001, dir: workspace(files), inputs: QUIET })) };
  }
  const reportOf = async (names, files, args) => (await triageDir(failedJob(names, files), args)).report;

  test('keeps a waiver that needs its logs if it was made with the same rules, with the issue of our rule', async () => {
    const same = rules(
      "  - { id: load, issue: '#1', flaky: true, match: { message: load, log: { name: db, has: gone } } }\n",
    );
    const report = await reportOf(['load'], { ...same, 'db.log': 'gone\n' });
    report.failures[0].issue = { number: 666, url: 'https://example.com/666', label: '#666' };
    const result = await publishFork(report, same);
    expect(result.report.failures).toMatchObject([{ verdict: 'flaky', issue: { number: 1 } }]);
    expect(result.code).toBe(0);
  });

  test("made with other rules keeps only the waivers that the default branch's give", async () => {
    const own = rules('  - { id: all, flaky: true, match: { message: found no entry } }\n');
    const report = await reportOf(['load', 'save'], own);
    expect(report.ok).toBe(true);
    const result = await publishFork(report, FLAKY_LOAD);
    expect(result.report.failures).toMatchObject([
      { verdict: 'flaky', rule: 'load' },
      { verdict: 'new', blocking: true, rule: null, notes: [expect.stringContaining("default branch's rules")] },
    ]);
    expect(result.code).toBe(1);
  });

  test.each([
    ['flaky under a rule that is not', '', 'flaky'],
    ['expected under a rule with no fix', '', 'expected'],
    ['flaky under a rule that has expired', 'flaky: true, expires: 2020-01-01,', 'flaky'],
  ])('made with the same rules blocks if it claims to be %s', async (_, fields, verdict) => {
    const same = rules(`  - { id: load, issue: '#1', ${fields} match: { message: load found no entry } }\n`);
    const honest = await reportOf(['load'], same);
    const failures = [{ ...honest.failures[0], verdict, blocking: false }];
    const { code, report } = await publishFork({ ...honest, ok: true, failures }, same);
    expect([code, report.failures]).toMatchObject([1, [{ rule: 'load', blocking: true }]]);
  });

  test('keeps a pass on retry, and a flaky label that we see too', async () => {
    const cases = [failingCase('load'), failingCase('save'), { name: 'test_save' }];
    const report = await reportOf([], { 'junit.xml': junit(cases) }, ['--repeats-are-retries']);
    const result = await publishFork(report, {}, (hub) => hub.addIssue(pastedIssue('load', { labels: ['flaky'] })));
    expect(result.report.failures).toMatchObject([
      { verdict: 'flaky', issue: { number: 1 } },
      { verdict: 'flaky', basis: 'retry' },
    ]);
  });

  test('is not believed about its run, its issues or what blocks', async () => {
    const honest = await reportOf(['load'], {}, ['--fail-on', 'none']);
    const claims = { verdict: 'regression', fixInCode: true, basis: 'rule', rule: 'made-up', blocking: false };
    const failures = [{ ...honest.failures[0], ...claims, issue: knownFailure(1).issue }];
    const run = aRun({ id: '1', attempt: 40, pullRequest: 1, url: 'https://example.com/elsewhere', fork: false });
    const seed = (hub) => hub.addIssue({ state: 'completed' });
    const { hub, code, report } = await publishFork({ ...honest, run, failures }, {}, seed);
    expect(code).toBe(1);
    expect(report.failures).toMatchObject([{ verdict: 'new', blocking: true, issue: null, rule: null }]);
    expect(report.jobs[0].run).toMatchObject({ id: '9001', attempt: 1, pullRequest: 20, fork: true, branch: 'topic' });
    expect(JSON.stringify(report)).not.toContain('example.com');
    expect(hub.writes()).toMatchObject([{ operation: 'checks/create', body: { head_sha: 'f'.repeat(40) } }]);
  });
});

describe('re-running', () => {
  const infra = aReportedFailure({ verdict: 'infra' });
  const stopped = [{ kind: 'stopped', reason: 'fail-fast', blocking: true }];
  const flaky = aReportedFailure({ verdict: 'flaky', blocking: false });

  test.each([
    ['infra', { failures: [infra] }, 1, [9001]],
    ['a run cut short by a waived cause', { failures: [flaky], incomplete: stopped }, 1, [9001]],
    ['not a new failure beside infra', { failures: [infra, aReportedFailure()] }, 1, []],
    ['not a second time', { failures: [infra] }, 2, []],
  ])('%s', async (_, fields, attempt, reruns) => {
    const hub = await startFakeGitHub();
    hub.addRun({ id: 9001, attempt });
    hub.addJob({ conclusion: 'failure', attempt });
    upload(hub, aReport({ ...fields, run: aRun({ attempt }) }));
    const { code } = await runAction(hub, { runId: 9100, upstream: 9001, inputs: { ...QUIET, rerun: true } });
    expect([code, hub.reruns]).toEqual([1, reruns]);
  });
});
