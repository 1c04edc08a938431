import { createServer } from 'node:http';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { BROKEN, failing, pasted, STALE, staleRule } from '../entry/azure/evidence.js';
import { finishJob, runBuild, runTask, startJob } from '../support/fake-azure/agent.js';
import { COMMIT, PROJECT_ID, REPOSITORY_ID, startFakeAzure } from '../support/fake-azure/index.js';
import { useExtension } from '../support/fake-azure/package.js';

// These are slow only because each comment is read back after a pause.
const extension = useExtension();
const [HEAD, NEXT, FIX] = ['b', 'c', 'd'].map((digit) => digit.repeat(40));
const FLAKY = { ...failing(STALE), ...staleRule(['flaky: true']) };
const NAMED = { ...failing(STALE), ...staleRule(['issue: AB#12']) };
const build = (azure, options) => runBuild(extension, azure, options);

test('a pull request has one thread, edited in place and resolved when green, and a status', async () => {
  const azure = await startFakeAzure();
  azure.addWorkItem({ id: 12, html: pasted(STALE), tags: ['flaky'] });
  await build(azure, { files: failing(STALE, BROKEN), pull: { number: 7, head: HEAD } });
  const [pull] = azure.pulls;
  const [thread] = azure.ourThreads(pull);
  expect([thread.status, thread.comments[0].content]).toEqual([
    'active',
    expect.stringMatching(/ZeroDivisionError.*AB#12/s),
  ]);

  pull.pushes.push(NEXT);
  const { result, report } = await build(azure, { files: failing(STALE), pull: { number: 7, head: NEXT } });
  expect([result, report.failures]).toMatchObject([
    'SucceededWithIssues',
    [{ verdict: 'flaky', issue: { label: 'AB#12' } }],
  ]);
  expect([azure.ourThreads(pull), thread.status]).toEqual([[thread], 'fixed']);
  expect(thread.comments[0].content).not.toContain('ZeroDivisionError');
  expect(pull.statuses).toMatchObject([
    { iterationId: 1, state: 'failed' },
    { iterationId: 2, state: 'succeeded' },
  ]);
});

test('builds that race on the work item that a rule names, with an answer lost, leave one tally of them all', async () => {
  const azure = await startFakeAzure();
  const item = azure.addWorkItem({ id: 12 });
  azure.fault('createComment', (carryOut) => carryOut() && 'drop', 1);
  const steps = await Promise.all([1, 2, 3, 4].map(() => build(azure, { files: NAMED })));
  expect(steps[0].report.failures).toMatchObject([
    { verdict: 'known', issue: { url: `${azure.url}/Road%20Works/_workitems/edit/12` } },
  ]);
  expect(item.comments).toMatchObject([{ format: 'markdown' }]);
  for (const step of steps) expect(item.comments[0].text).toContain(`buildId=${step.build.id}`);
});

test('a stack pasted in a comment links its work item', async () => {
  const azure = await startFakeAzure();
  azure.addWorkItemComment(azure.addWorkItem({ title: 'Resuming sometimes fails' }), { text: pasted(STALE) });
  const { report } = await build(azure, { files: failing(STALE), task: { inputs: { tally: 'off' } } });
  expect(report.failures).toMatchObject([{ verdict: 'known', issue: { label: 'AB#1' } }]);
});

test('a regression on the default branch reopens its work item', async () => {
  const azure = await startFakeAzure();
  azure.addCommit(FIX);
  azure.addCommit(COMMIT, { parents: [FIX] });
  const relations = [{ rel: 'ArtifactLink', url: `vstfs:///Git/Commit/${PROJECT_ID}%2F${REPOSITORY_ID}%2F${FIX}` }];
  const item = azure.addWorkItem({ html: pasted(STALE), state: 'Shipped', tags: ['flaky'], relations });
  const step = await build(azure, { files: failing(STALE) });
  expect([step.result, step.outputs.regression, item.fields['System.State']]).toEqual(['Failed', '1', 'Triage']);
});

test('files a new cause once when asked, and knows it from then on', async () => {
  const azure = await startFakeAzure();
  const options = { files: failing(BROKEN), task: { inputs: { fileIssues: true, issueLabels: 'ci' } } };
  await build(azure, options);
  const again = await build(azure, options);
  expect(azure.workItems).toMatchObject([
    { fields: { 'System.Title': expect.stringContaining('ZeroDivisionError'), 'System.Tags': 'ci' } },
  ]);
  expect(again.report.failures).toMatchObject([{ verdict: 'known', issue: { number: 1 } }]);
});

test('a matrix is published once, by its latest attempts, and a leg that left no report blocks', async () => {
  const azure = await startFakeAzure();
  const first = startJob(azure, { name: 'Test gcc', files: failing(BROKEN), pull: { number: 7, head: HEAD } });
  const { build } = first;
  const second = startJob(azure, { build, name: 'Test clang', files: FLAKY });
  const collect = async (job) => {
    job.step({ result: 'succeededWithIssues' });
    const { result } = await runTask(extension, azure, job, { inputs: { mode: 'collect' } });
    finishJob(azure, job);
    return result;
  };
  expect([await collect(first), await collect(second)]).toEqual(['Failed', 'SucceededWithIssues']);
  expect(azure.writes()).toEqual([]);

  const publisher = startJob(azure, { build, name: 'Publish' });
  const publish = () => runTask(extension, azure, publisher, { inputs: { mode: 'publish' } });
  expect((await publish()).result).toBe('Failed');
  const [thread, ...others] = azure.ourThreads(azure.pulls[0]);
  expect([thread.comments[0].content, others]).toEqual([expect.stringMatching(/Test gcc.*Test clang/s), []]);

  build.records.splice(build.records.indexOf(first.record), 1);
  await collect(startJob(azure, { build, name: 'Test gcc', attempt: 2, files: FLAKY }));
  expect([(await publish()).result, thread.status]).toEqual(['SucceededWithIssues', 'fixed']);

  azure.addJob(build, { name: 'Test arm', result: 'failed' });
  const { result, report } = await publish();
  expect([result, report.incomplete]).toMatchObject(['Failed', [{ reason: expect.stringContaining('Test arm') }]]);
});

test('`rerun` starts the failed jobs of a build again, once, when only its machine was to blame', async () => {
  const azure = await startFakeAzure();
  const files = failing('OSError: [Errno 28] No space left on device');
  const { build: full } = await build(azure, { files, task: { inputs: { mode: 'collect' } } });
  const publisher = { pipeline: 'Publish', task: { inputs: { mode: 'publish', runId: full.id, rerun: true } } };
  await build(azure, publisher);
  for (const record of full.records) record.attempt = 2;
  await build(azure, publisher);
  expect(azure.requested('retry')).toHaveLength(1);
});

test("every request goes through the agent's proxy", async () => {
  const azure = await startFakeAzure();
  const tunnels = new Set();
  const proxy = createServer().on('connect', (request, client) => {
    const service = connect(Number(new URL(azure.url).port), '127.0.0.1', () => {
      tunnels.add(`${request.url} ${request.headers['proxy-authorization']}`);
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(service).pipe(client);
    });
    for (const socket of [client, service]) socket.on('error', () => socket.destroy());
  });
  await new Promise((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void proxy.close());
  // The proxy sends everything to the service, and a request that passed it by would reach the file server.
  const variables = {
    'System.CollectionUri': `${azure.blobUrl}/acme/`,
    'Agent.ProxyUrl': `http://127.0.0.1:${proxy.address().port}`,
    'Agent.ProxyUsername': 'ci',
  };
  const step = await build(azure, { task: { variables, secrets: { 'Agent.ProxyPassword': 'p@ss%word' } } });
  expect([step.result, step.warnings, azure.commitStatuses.length]).toEqual(['Succeeded', [], 1]);
  expect([...tunnels]).toEqual([`${new URL(azure.blobUrl).host} Basic ${btoa('ci:p@ss%word')}`]);
});
