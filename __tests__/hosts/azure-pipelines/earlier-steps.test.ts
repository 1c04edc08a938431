import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { takeAgent } from '../../../src/hosts/azure-pipelines/agent.js';
import { AzureClient } from '../../../src/hosts/azure-pipelines/client.js';
import { readEarlierSteps } from '../../../src/hosts/azure-pipelines/earlier-steps.js';
import { TASK_ID } from '../../../src/hosts/azure-pipelines/task-id.js';
import { startJob } from '../../support/fake-azure/agent.js';
import { startFakeAzure } from '../../support/fake-azure/index.js';

async function start(steps, options) {
  const azure = await startFakeAzure(options);
  const job = startJob(azure);
  startJob(azure, { build: job.build, name: 'Another' }).step({ name: 'Of another job', result: 'failed' });
  const records = steps.map(job.step);
  const own = job.step({ name: 'Dejafail', state: 'inProgress', result: null, log: null });
  job.step({ name: 'Later', state: 'pending', result: null, log: null });
  const env = { BUILD_BUILDID: String(job.build.id), SYSTEM_JOBID: job.record.id, SYSTEM_TASKINSTANCEID: own.id };
  const read = (selection, status = 'Failed') =>
    readEarlierSteps(
      new AzureClient(azure.connection()),
      takeAgent({ ...env, AGENT_JOBSTATUS: status }),
      { steps: [], logs: 'failed', ...selection },
      job.temp,
    );
  return { azure, job, records, read };
}

const names = ({ failed }) => failed.map(({ name }) => name);

test("saves the logs of this job's failed steps, under names that rules can use", async () => {
  const { read } = await start([
    { name: 'Build', log: 'built' },
    { name: 'Warns', result: 'succeededWithIssues', errorCount: 0, warningCount: 1 },
    { name: 'Our own', result: 'failed', task: { id: TASK_ID } },
    { name: 'Run ../gtest v1.2', result: 'succeededWithIssues', log: 'it broke' },
    { name: 'Skipped', result: 'skipped', log: null },
  ]);
  const found = await read();
  expect(names(found)).toEqual(['Run ../gtest v1.2']);
  expect(found.logs.map((log) => basename(log))).toEqual(['run-gtest-v1-2.4.log']);
  expect(readFileSync(found.logs[0], 'utf8')).toContain('it broke');
  expect((await read({ logs: 'all' })).logs).toHaveLength(4);
  expect(await read({ logs: 'none' })).toMatchObject({ logs: [], failed: [{ log: null }], gaps: [] });
});

test('`steps` narrows which steps count, and a name that matches none blocks', async () => {
  const { read } = await start([
    { name: 'Lint', result: 'failed' },
    { name: 'Test src/net (x64) [fast]', result: 'failed' },
  ]);
  for (const pattern of ['test*', 'Test src/net (x64) [fast]']) {
    expect(await read({ steps: [pattern] })).toMatchObject({
      failed: [{ name: 'Test src/net (x64) [fast]' }],
      gaps: [],
    });
  }
  expect((await read({ steps: ['Tset'] })).gaps).toEqual([expect.stringContaining('"Tset"')]);
});

test('waits for the agent to report the last step and upload its log', async () => {
  const { azure, job, records, read } = await start([{ state: 'inProgress', result: null, log: null }]);
  const afterAnswer = (change) => (carryOut) => {
    const answer = structuredClone(carryOut());
    Object.assign(records[0], change);
    return answer;
  };
  azure.fault('timeline', afterAnswer({ state: 'completed', result: 'failed' }), 1);
  azure.fault('timeline', afterAnswer({ log: azure.addLog(job.build, 'late') }), 1);
  expect(readFileSync((await read()).logs[0], 'utf8')).toContain('late');
});

test('waits for the last page of a long log, without which the step is a gap', async () => {
  const firstPage = `${'.'.repeat(1023)}\n`.repeat(8 * 1024);
  const { azure, job, records, read } = await start([{ result: 'failed', log: firstPage }]);
  expect(await read({ waitMs: 10 })).toMatchObject({ logs: [], gaps: [expect.stringContaining('uploaded its end')] });

  const thenTheRest = (carryOut) => {
    const answer = carryOut();
    job.build.logs[records[0].log.id - 1] += 'the real break\r\n##[section]Finishing: Run tests\r\n';
    return answer;
  };
  azure.fault('log', thenTheRest, 1);
  expect(readFileSync((await read()).logs[0], 'utf8').slice(-100)).toContain('the real break');
});

test("a failed step's log that never comes is a gap", async () => {
  const { read } = await start([{ result: 'failed', log: null }]);
  expect(await read({ waitMs: 10 })).toMatchObject({
    failed: [{ log: null }],
    gaps: [expect.stringContaining('not uploaded')],
  });
});

test("without the timeline, the job's status still tells a failure", async () => {
  const { read } = await start([], { denied: ['viewBuilds'] });
  const fix = [expect.stringContaining('"View builds"')];
  expect(await read({}, 'Succeeded')).toEqual({ logs: [], failed: [], warnings: fix, gaps: [] });
  expect(await read({}, 'SucceededWithIssues')).toMatchObject({ failed: [{ log: null }], gaps: fix });
});
