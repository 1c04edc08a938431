import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runAction } from '../support/action.js';
import { failingCase, failingJob } from '../support/failing-job.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { junit } from '../support/junit.js';
import { workspace } from '../support/workspace.js';

const HEAD = 'b'.repeat(40);

test('without a publish job, each leg of a matrix keeps its own check and report', async () => {
  const hub = await startFakeGitHub();
  await Promise.all([
    runAction(hub, { dir: failingJob(), matrix: { python: '3.12' }, event: 'merge_group', commit: HEAD }),
    runAction(hub, { dir: failingJob([]), matrix: { python: '3.13' }, event: 'merge_group', commit: HEAD }),
  ]);
  expect(hub.checkRuns.toSorted((a, b) => a.name.localeCompare(b.name))).toMatchObject([
    { name: expect.stringContaining('test (3.12)'), commit: HEAD, conclusion: 'failure' },
    { name: expect.stringContaining('test (3.13)'), commit: HEAD, conclusion: 'success' },
  ]);
  expect(hub.artifacts.filter(({ name }) => name.startsWith('dejafail-report-test-3.1'))).toHaveLength(2);
});

test("collect only uploads, and publish posts one check and one comment on the pull request's head", async () => {
  const hub = await startFakeGitHub({ permissions: { contents: 'read', actions: 'read', issues: 'read' } });
  const pull = { pullRequest: 3, commit: HEAD };
  const leg = (python, cases, conclusion) => {
    const { id: jobId } = hub.addJob({ name: `test (${python})`, conclusion });
    return runAction(hub, { ...pull, dir: failingJob(cases), matrix: { python }, jobId, inputs: { mode: 'collect' } });
  };
  const legs = await Promise.all([leg('3.12', [failingCase('KeyError')], 'failure'), leg('3.13', [], 'success')]);
  expect(legs.map(({ code }) => code)).toEqual([1, 0]);
  expect(hub.writes()).toEqual([]);

  hub.permissions = { actions: 'read', checks: 'write', issues: 'write', 'pull-requests': 'write' };
  const { code, report, warnings } = await runAction(hub, { ...pull, job: 'report', inputs: { mode: 'publish' } });
  expect([code, warnings, report.incomplete]).toEqual([1, [], []]);
  expect(report.jobs).toHaveLength(2);
  expect(hub.checkRuns).toMatchObject([{ commit: HEAD, title: '1 new' }]);
  expect(hub.commentsOn(3)).toMatchObject([{ body: expect.stringContaining('3.12') }]);
  expect(hub.artifacts.filter(({ name }) => name.startsWith('dejafail-report-'))).toHaveLength(2);
});

test("workflow_run publishes a fork's reports on the fork's commit and pull request", async () => {
  const hub = await startFakeGitHub();
  const { id: jobId } = hub.addJob({ conclusion: 'failure' });
  const fork = { pullRequest: 3, fork: true, branch: 'main', commit: HEAD, jobId };
  await runAction(hub, { ...fork, dir: failingJob(), inputs: { mode: 'collect' } });
  const inputs = { mode: 'publish', 'file-issues': true };
  const { code, warnings } = await runAction(hub, { runId: 9002, upstream: 9001, job: 'publish', inputs });
  expect([code, warnings]).toEqual([1, []]);
  expect(hub.checkRuns).toMatchObject([{ commit: HEAD, conclusion: 'failure' }]);
  expect(hub.commentsOn(3)).toHaveLength(1);
  expect(hub.issues).toHaveLength(1);
});

test.each([
  ['workflow_run', { upstream: 5 }, {}],
  ['run-id', { event: 'workflow_dispatch' }, { 'run-id': 5 }],
])("evidence that %s takes from a fork's run is not the default branch's", async (_, event, named) => {
  const hub = await startFakeGitHub();
  const files = { 'junit.xml': junit([failingCase('KeyError')]) };
  hub.addArtifact({ name: 'results', files, runId: 5, event: 'pull_request', fork: true, commit: HEAD });
  const { report } = await runAction(hub, {
    ...event,
    inputs: { ...named, artifacts: 'results', 'file-issues': true },
  });
  expect(report.failures).toHaveLength(1);
  expect(hub.checkRuns).toMatchObject([{ commit: HEAD }]);
  expect([hub.issues.length, hub.artifacts.length]).toEqual([0, 1]);
});

test('a job of a reusable workflow takes the name that GitHub shows', async () => {
  const hub = await startFakeGitHub();
  const { id: jobId } = hub.addJob({ name: 'linux (arm64) / test', conclusion: null });
  const job = {
    jobId,
    jobWorkflow: 'o/r/.github/workflows/shared.yml@refs/heads/main',
    env: { GITHUB_WORKFLOW_REF: 'o/r/.github/workflows/ci.yml@refs/heads/main' },
    inputs: { 'upload-report': false },
  };
  expect((await runAction(hub, job)).report.run.job).toBe('linux (arm64) / test');
  hub.permissions = { checks: 'write' };
  const { report, warnings } = await runAction(hub, job);
  expect(report.run.job).toBe(`test [${jobId}]`);
  expect(warnings).toContainEqual(expect.stringMatching(/`actions: read`.*job-name/));
});

test("a report from before the job's first step is not its evidence", async () => {
  const dir = failingJob();
  const yesterday = new Date(Date.now() - 86_400_000);
  utimesSync(join(dir, 'junit.xml'), yesterday, yesterday);
  const temp = workspace({ '_runner_file_commands/set_env_1': '' });
  const { report } = await runAction(await startFakeGitHub(), { dir, temp, inputs: { 'upload-report': false } });
  expect(report.tests.total).toBe(0);
});
