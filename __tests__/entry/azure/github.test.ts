import { describe, expect, test } from 'vitest';
import { runBuild, runTask, startJob } from '../../support/fake-azure/agent.js';
import { COMMIT, startFakeAzure } from '../../support/fake-azure/index.js';
import { useExtension } from '../../support/fake-azure/package.js';
import { startFakeGitHub } from '../../support/fake-github/index.js';
import { BROKEN, failing, frozenGtestLog, pasted, STALE, staleRule } from './evidence.js';

const extension = useExtension();
const [HEAD, NEXT] = ['b', 'c'].map((digit) => digit.repeat(40));

const build = (azure, options) => runBuild(extension, azure, options);

describe('a repository on GitHub', () => {
  async function start() {
    const hub = await startFakeGitHub({ login: 'triage-robot' });
    const azure = await startFakeAzure({ github: hub.repository });
    return { hub, azure, task: { hub, inputs: { token: hub.token } } };
  }

  test("a frozen gtest binary in an unchanged step's log is counted on the issue that it was pasted in", async () => {
    const { hub, azure, task } = await start();
    const earlier = frozenGtestLog({ agent: 'agent-11', pid: 4021, base: 0x36000 });
    const issue = hub.addIssue({ title: 'listener test fails', body: `\`\`\`\n${earlier}\`\`\`` });
    const job = startJob(azure);
    job.step({ result: 'failed', log: frozenGtestLog({ agent: 'agent-04', pid: 29113, base: 0x51000 }) });
    const step = await runTask(extension, azure, job, task);
    expect(step.report.failures).toMatchObject([{ source: 'log', verdict: 'known', issue: { number: issue.number } }]);
    expect(hub.commentsOn(issue.number)).toMatchObject([
      { author: 'triage-robot', body: expect.stringContaining('buildId=9001') },
    ]);
    expect([hub.checkRuns, hub.statuses]).toMatchObject([[], [{ commit: COMMIT, state: 'failure' }]]);
  });

  test('a service connection comments on the pull request, by its number and head', async () => {
    const { hub, azure } = await start();
    const pull = hub.addPull({ number: 7, head: HEAD });
    const endpoints = {
      'c0ffee-id': { url: 'https://github.com', scheme: 'PersonalAccessToken', parameters: { accessToken: hub.token } },
    };
    await build(azure, {
      files: failing(BROKEN),
      pull,
      task: { hub, endpoints, inputs: { githubConnection: 'c0ffee-id' } },
    });
    expect(hub.commentsOn(7)).toMatchObject([{ body: expect.stringContaining('ZeroDivisionError') }]);
    expect(hub.statuses).toMatchObject([{ commit: HEAD }]);
  });

  test('can keep its issues in Boards', async () => {
    const { hub, azure, task } = await start();
    azure.addWorkItem({ html: pasted(STALE), tags: ['flaky'] });
    const step = await build(azure, {
      files: failing(STALE),
      task: { hub, inputs: { ...task.inputs, issueTracker: 'boards' } },
    });
    expect([step.result, hub.statuses]).toMatchObject(['SucceededWithIssues', [{ state: 'success' }]]);
  });

  test.each([
    ['an unset variable', () => ({ token: '$(GITHUB_TOKEN)' }), /no GitHub token.*githubConnection/],
    ["the job's own token", (azure) => ({ token: azure.token }), /which GitHub is never sent/],
    ["the Azure Pipelines app's connection", () => ({ githubConnection: 'app' }), /InstallationToken.*personal token/],
  ])('with %s, GitHub is asked nothing', async (_name, inputs, warning) => {
    const { hub, azure } = await start();
    const endpoints = {
      app: { url: 'https://github.com', scheme: 'InstallationToken', parameters: { IdToken: 'an-id-token' } },
    };
    const step = await build(azure, { files: failing(BROKEN), task: { hub, endpoints, inputs: inputs(azure) } });
    expect([step.result, step.warnings.join(), hub.requests]).toEqual(['Failed', expect.stringMatching(warning), []]);
  });

  test("a fork's build knows issues from the index that a green default branch stored", async () => {
    const { hub, azure, task } = await start();
    const issue = hub.addIssue({ body: `\`\`\`\n${STALE}\n\`\`\``, labels: ['flaky'] });
    expect((await build(azure, { task })).result).toBe('Succeeded');
    hub.requests.length = 0;
    const fork = { pull: { number: 7, head: HEAD, fork: true }, task: { hub, inputs: { token: '$(GITHUB_TOKEN)' } } };
    const step = await build(azure, { files: failing(STALE), ...fork });
    expect([step.report.failures, hub.requests]).toMatchObject([
      [{ verdict: 'known', issue: { number: issue.number } }],
      [],
    ]);
  });

  test("a scheduled pipeline publishes a fork's report once, and keeps no waiver that the fork gave itself", async () => {
    const { hub, azure, task } = await start();
    const pull = { ...hub.addPull({ number: 7, head: HEAD, headRepository: 'outsider/r' }), fork: true };
    const victim = hub.addIssue({ title: 'Unrelated' });
    const files = { ...failing(STALE), ...staleRule(['flaky: true', `issue: '#${victim.number}'`]) };
    expect((await build(azure, { files, pull, task: { hub } })).result).toBe('SucceededWithIssues');
    azure.addBuild({ pull: { number: 9, head: NEXT } });

    const schedule = {
      pipeline: 'Forks',
      reason: 'schedule',
      task: { hub, inputs: { ...task.inputs, mode: 'publish', forksOf: 'CI' } },
    };
    expect(await build(azure, schedule)).toMatchObject({ result: 'Succeeded', errors: [] });
    expect(hub.statuses).toMatchObject([{ commit: HEAD, state: 'failure' }]);
    expect([hub.commentsOn(7), hub.commentsOn(victim.number)]).toMatchObject([
      [{ body: expect.stringContaining('1 new') }],
      [],
    ]);

    hub.requests.length = 0;
    await build(azure, schedule);
    expect(hub.requests).toEqual([]);
  });
});
