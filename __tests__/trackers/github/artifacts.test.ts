import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createApi } from '../../../src/trackers/github/api.js';
import { createGitHubArtifacts } from '../../../src/trackers/github/artifacts.js';
import { jobsOn } from '../../../src/trackers/github/workflow-runs.js';
import { startFakeGitHub } from '../../support/fake-github/index.js';
import { workspace } from '../../support/workspace.js';

test("only the default branch's own artifacts are trusted", async () => {
  const hub = await startFakeGitHub({ pageSize: 2 });
  hub.addArtifact({ name: 'index', runId: 1 });
  hub.addArtifact({ name: 'index', runId: 2, branch: 'topic' });
  hub.addArtifact({ name: 'index', runId: 3, branch: 'main', fork: true });
  hub.addArtifact({ name: 'index', runId: 4, expired: true });
  hub.addArtifact({ name: 'other', runId: 5 });
  const found = [];
  for await (const { runId, trusted, fork } of createGitHubArtifacts(hub.settings()).search({ name: 'index' })) {
    found.push({ runId, trusted, fork });
  }
  expect(found).toEqual([
    { runId: '3', trusted: false, fork: true },
    { runId: '2', trusted: false, fork: false },
    { runId: '1', trusted: true, fork: false },
  ]);
});

test('a download survives a broken connection, and one past the cap leaves no file', async () => {
  const hub = await startFakeGitHub();
  const { zip } = hub.addArtifact({ name: 'logs', runId: 1, files: { 'a.log': 'text' } });
  const store = createGitHubArtifacts(hub.settings());
  const [artifact] = await store.list('1');
  const file = join(workspace(), 'a.zip');
  hub.fault({ on: 'blob', kind: 'cut-off' });
  await store.download(artifact, file, zip.length);
  expect(readFileSync(file)).toEqual(zip);
  await expect(store.download(artifact, file, zip.length - 1)).rejects.toThrow(/logs: it is over \d+ bytes/);
  expect(existsSync(file)).toBe(false);
});

test("lists each job's latest attempt, saves a log and re-runs", async () => {
  const hub = await startFakeGitHub();
  hub.addRun({ id: 9001 });
  hub.addJob({ name: 'test', conclusion: 'failure' });
  hub.addJob({ name: 'test', attempt: 2, conclusion: 'timed_out', log: 'the log' });
  hub.addJob({ name: 'publish', conclusion: null });
  const jobs = jobsOn(createApi(hub.settings()));
  const listed = await jobs.list('9001');
  expect(listed).toMatchObject([{ attempt: 2, result: 'failure' }, { result: 'running' }]);
  const file = join(workspace(), 'job.log');
  await jobs.saveLog('9001', listed[0], file);
  expect(readFileSync(file, 'utf8')).toBe('the log');
  await jobs.rerunFailed('9001');
  expect(hub.reruns).toEqual([9001]);
});
