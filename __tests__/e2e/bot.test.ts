import { expect, test } from 'vitest';
import { runAction } from '../support/action.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { junit } from '../support/junit.js';
import { bodiesOn, failedJob, failingCase, pastedIssue, talliesOn } from '../support/publishing.js';
import { workspace } from '../support/workspace.js';

/** Distinct words, since fingerprints ignore numbers. */
const word = (number) => `step_${[...String(number)].map((digit) => 'ghjkmnpqrs'[digit]).join('')}`;

async function hubWithIssues(amount, options) {
  const hub = await startFakeGitHub(options);
  for (let at = 0; at < amount; at++) hub.addIssue(pastedIssue(word(at)));
  return hub;
}

const FLAKY_RULE = {
  '.github/dejafail.yml': `rules:\n  - { id: first, issue: '#1', flaky: true, match: { message: ${word(0)} found } }\n`,
};

test('a cause is filed, labelled flaky, and then lets a pull request pass and says why', async () => {
  const hub = await startFakeGitHub();
  const dir = failedJob(['load']);
  const inputs = { 'file-issues': true };
  expect((await runAction(hub, { dir, inputs })).summary).toContain('Filed as [#1]');
  expect((await runAction(hub, { dir, inputs, runId: 9002 })).outputs).toMatchObject({ ok: 'false', known: '1' });
  expect(hub.issues).toHaveLength(1);
  hub.issues[0].labels.push('flaky');
  const green = await runAction(hub, { dir, runId: 9003, pullRequest: 20 });
  expect(green.code).toBe(0);
  expect(green.summary).toMatch(/Nothing blocks.*<summary>.*flaky.*<\/summary>/s);
  expect([hub.commentsOn(20), talliesOn(hub, 1)]).toEqual([[], [3]]);
});

test('an issue filed through the "File this" link is matched by the next run', async () => {
  const hub = await startFakeGitHub();
  const dir = failedJob(['load']);
  const [, address] = /\[File this\]\((.*?)\)/.exec((await runAction(hub, { dir })).summary);
  hub.addIssue({ ...Object.fromEntries(new URL(address).searchParams), labels: ['flaky'], updatedAt: hub.now() });
  const { report } = await runAction(hub, { dir, runId: 9002, pullRequest: 20 });
  expect(report.failures).toMatchObject([{ verdict: 'flaky', issue: { number: 1 } }]);
});

test('a fixed issue is reopened by the default branch, and not by a branch without the fix', async () => {
  const hub = await startFakeGitHub();
  const [old, fix] = ['1'.repeat(40), '2'.repeat(40)];
  hub.addCommit(old);
  hub.addCommit(fix, { parents: [old] });
  const issue = hub.addIssue(pastedIssue('load', { state: 'completed', closingCommit: fix }));
  const dir = failedJob(['load']);
  await runAction(hub, { dir, commit: old, branch: 'release-1' });
  expect([issue.state, hub.comments]).toEqual(['completed', []]);
  expect((await runAction(hub, { dir, commit: fix, runId: 9002 })).outputs.regression).toBe('1');
  expect([issue.state, bodiesOn(hub, 1, 'notice').length, talliesOn(hub, 1)]).toEqual(['open', 1, [1]]);
});

test('20 runs at once, with answers lost on the way, lose no sighting and leave one tally', async () => {
  const hub = await hubWithIssues(1, { latency: () => 50 + Math.random() * 200 });
  hub.fault({ on: 'issues/create-comment', kind: 'lost-answer', times: 2 });
  hub.fault({ on: 'issues/update-comment', kind: 'lost-answer', after: 2, times: 2 });
  const dir = failedJob([word(0)]);
  const runs = await Promise.all(Array.from({ length: 20 }, (_, at) => runAction(hub, { dir, runId: 9001 + at })));
  expect(runs.flatMap(({ warnings }) => warnings)).toEqual([]);
  expect(talliesOn(hub, 1)).toEqual([20]);
  expect(hub.comments).toHaveLength(1);
  console.info(`20 racing runs: ${hub.requests.length} requests, ${hub.writes().length} of them writes`);
});

/** Runs on the default branch with nothing stored yet, then there again, and then twice on a pull request. */
async function requestsOfRuns(hub, dir) {
  const counts = [];
  for (const [at, options] of [{}, {}, { pullRequest: 9000 }, { pullRequest: 9000 }].entries()) {
    hub.requests.length = 0;
    const { warnings } = await runAction(hub, { dir, runId: 9001 + at, ...options });
    expect(warnings).toEqual([]);
    counts.push(hub.requests.length);
  }
  return counts;
}

test('a usual run, with 200 issues and three known causes, makes at most 25 requests', async () => {
  const hub = await hubWithIssues(200);
  const counts = await requestsOfRuns(hub, failedJob([0, 99, 199].map(word)));
  console.info(`a usual run: ${counts.join(', ')} requests`);
  expect([1, 100, 200].map((issue) => talliesOn(hub, issue))).toEqual([[4], [4], [4]]);
  expect(Math.max(...counts)).toBeLessThanOrEqual(25);
});

test('a pull request on which one of three known causes returns makes at most 25 requests', async () => {
  const hub = await hubWithIssues(200);
  const dir = failedJob([0, 99, 199].map(word), FLAKY_RULE);
  await runAction(hub, { dir });
  hub.requests.length = 0;
  await runAction(hub, { dir, runId: 9002, pullRequest: 9000, inputs: { 'quiet-spell': '1ms' } });
  console.info(`a return on a pull request: ${hub.requests.length} requests`);
  expect(bodiesOn(hub, 1, 'notice')).toHaveLength(1);
  expect(hub.requests.length).toBeLessThanOrEqual(25);
});

test('1,000 failures, 200 of them known, make at most 60 requests', async () => {
  const hub = await hubWithIssues(200);
  const counts = await requestsOfRuns(hub, failedJob(Array.from({ length: 1000 }, (_, at) => word(at))));
  console.info(`1,000 failures: ${counts.join(', ')} requests`);
  expect(bodiesOn(hub, 9000, 'pull-request')).toEqual([expect.stringContaining('800 new, 200 known')]);
  expect(Math.max(...counts)).toBeLessThanOrEqual(60);
});

test('a matrix gets one check and one comment, and a re-run job replaces its own result', async () => {
  const hub = await hubWithIssues(1);
  async function leg(python, names, attempt = 1) {
    const job = hub.addJob({ name: `test (${python})`, attempt });
    const options = { pullRequest: 20, attempt, matrix: { python }, jobId: job.id, inputs: { mode: 'collect' } };
    const { code } = await runAction(hub, { dir: failedJob(names, FLAKY_RULE), ...options });
    job.conclusion = code === 0 ? 'success' : 'failure';
    return code;
  }
  const publish = (attempt) =>
    runAction(hub, { pullRequest: 20, attempt, job: 'publish', inputs: { mode: 'publish' } });

  expect([await leg('3.10', []), await leg('3.11', [word(0)]), await leg('3.12', [word(0), 'save'])]).toEqual([
    0, 0, 1,
  ]);
  expect(hub.writes()).toEqual([]);
  expect((await publish(1)).code).toBe(1);
  expect(hub.checkRuns).toMatchObject([{ name: 'Dejafail / CI', conclusion: 'failure', title: '1 new, 1 flaky' }]);
  expect(hub.commentsOn(20)[0].body).toMatch(/Job: `test \(3.12\)`.*Flaky.*`test \(3.11\)`, `test \(3.12\)`/s);

  await leg('3.12', [], 2);
  expect((await publish(2)).code).toBe(0);
  expect(hub.checkRuns.at(-1)).toMatchObject({ name: 'Dejafail / CI', conclusion: 'success' });
  expect(bodiesOn(hub, 20, 'pull-request')).toEqual([expect.stringContaining('✅ Dejafail: 1 flaky')]);
  expect(talliesOn(hub, 1)).toEqual([2]);
});

test("a fork collects with a read-only token, and `workflow_run` publishes on the fork's pull request", async () => {
  const hub = await hubWithIssues(2, { permissions: { issues: 'read', actions: 'read' } });
  const commit = 'f'.repeat(40);
  const job = hub.addJob({ conclusion: 'failure' });
  const dir = failedJob([word(0), word(1), 'save'], FLAKY_RULE);
  const collected = await runAction(hub, {
    dir,
    commit,
    pullRequest: 20,
    fork: true,
    jobId: job.id,
    inputs: { mode: 'collect' },
  });
  expect(collected).toMatchObject({ code: 1, warnings: [] });

  hub.permissions = { issues: 'write', 'pull-requests': 'write', checks: 'write', actions: 'read', contents: 'read' };
  const options = { dir: workspace(FLAKY_RULE), runId: 9100, upstream: 9001, workflow: 'Publish' };
  expect(await runAction(hub, { ...options, inputs: { mode: 'publish' } })).toMatchObject({ code: 1, warnings: [] });
  expect(hub.checkRuns).toMatchObject([{ name: 'Dejafail / CI', commit, title: '1 new, 1 known, 1 flaky' }]);
  expect(bodiesOn(hub, 20, 'pull-request')).toEqual([expect.stringContaining('1 new, 1 known, 1 flaky')]);
  expect([talliesOn(hub, 1), talliesOn(hub, 2)]).toEqual([[1], []]);
});

test('a merge queue gets a check under the name that its pull request had', async () => {
  const hub = await startFakeGitHub();
  await runAction(hub, { dir: failedJob([]), pullRequest: 20 });
  const queue = { event: 'merge_group', branch: 'gh-readonly-queue/main/pr-20', commit: 'b'.repeat(40), runId: 9002 };
  await runAction(hub, { dir: failedJob(['load']), ...queue });
  expect(hub.checkRuns[1]).toMatchObject({ name: hub.checkRuns[0].name, commit: queue.commit, conclusion: 'failure' });
  expect(hub.comments).toEqual([]);
});

test.each([
  { kind: 'server-error' },
  { kind: 'primary-limit' },
  { kind: 'secondary-limit', seconds: 60 },
  { kind: 'hang' },
])('when every write meets %o, the verdict and the report stand', async (fault) => {
  const hub = await hubWithIssues(1);
  hub.fault({ on: /create|update/, times: 999, ...fault });
  const result = await runAction(hub, { dir: failedJob([word(0)], FLAKY_RULE), inputs: { 'api-timeout': '10s' } });
  expect(result).toMatchObject({ code: 0, outputs: { flaky: '1' }, summary: expect.stringContaining('1 flaky') });
  expect(result.warnings).not.toEqual([]);
  expect(hub.artifacts.filter(({ name }) => name.startsWith('dejafail-report-'))).toHaveLength(1);
});

test('no secret and no runner command leaves the process, in a dry run or a real one', async () => {
  const hub = await startFakeGitHub();
  const env = { DEPLOY_PASSWORD: 'correct-horse-battery' };
  const text = `${hub.token} ${env.DEPLOY_PASSWORD} order-4711\n::add-mask::x\n ##[add-mask]x @outsider`;
  const dir = workspace({ 'junit.xml': junit([{ ...failingCase('load'), name: text, message: text, body: text }]) });
  const onPullRequest = { pullRequest: 20, runId: 9002, commit: 'b'.repeat(40) };
  for (const options of [{ ...onPullRequest, dry: true }, onPullRequest, { dry: true }, {}]) {
    const inputs = { redact: 'order-\\d+', 'file-issues': true, 'dry-run': options.dry === true };
    const { stdout, summary, commands } = await runAction(hub, { dir, env, inputs, ...options });
    const sent = [hub.requests.map(({ body }) => body), hub.artifacts.map(hub.filesOf), summary];
    expect(JSON.stringify(sent) + stdout.replace(/^::add-mask::.*/m, '')).not.toMatch(
      /t0kent0ken|correct-horse|order-4711/,
    );
    expect(commands.filter(({ name, message }) => name === 'add-mask' && message !== hub.token)).toEqual([]);
  }
  expect(hub.writes().map(({ operation }) => operation)).toEqual([
    ...['checks/create', 'issues/create-comment'],
    ...['issues/create', 'checks/create', 'issues/create-comment'],
  ]);
});
