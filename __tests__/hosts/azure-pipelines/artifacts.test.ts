import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readArtifactFile } from '../../../src/evidence/archives/artifact-file.js';
import { createAzureArtifacts } from '../../../src/hosts/azure-pipelines/artifacts.js';
import { COMMIT, startFakeAzure } from '../../support/fake-azure/index.js';
import { workspace } from '../../support/workspace.js';

async function all(artifacts) {
  const found = [];
  for await (const artifact of artifacts) found.push(artifact);
  return found;
}

test.each(['Container', 'PipelineArtifact'])('reads an artifact of the type %s', async (type) => {
  const azure = await startFakeAzure();
  azure.addArtifact(azure.addBuild({ id: 5 }), { name: 'cores', type, files: { 'a.txt': 'text' } });
  const store = createAzureArtifacts(azure.connection());
  const [artifact] = await store.list('5');
  expect(String(await readArtifactFile(store, artifact, 'a.txt', { temp: workspace(), maxBytes: 1000 }))).toBe('text');
});

test('an artifact that a build recorded at another host is not fetched', async () => {
  const azure = await startFakeAzure();
  azure.addArtifact(azure.addBuild({ id: 5 }), { name: 'cores', downloadUrl: `${azure.blobUrl}/mine` });
  const store = createAzureArtifacts(azure.connection());
  const [artifact] = await store.list('5');
  await expect(store.download(artifact, join(workspace(), 'a.zip'), 1000)).rejects.toThrow(
    'not stored in Azure DevOps',
  );
  expect(azure.requested('blob')).toEqual([]);
});

test.each([undefined, 'o/r'])("only the default branch's artifacts are trusted (GitHub: %s)", async (github) => {
  const azure = await startFakeAzure({ github, defaultBranch: 'trunk', pageSize: 2 });
  const builds = {
    default: {},
    branch: { branch: 'add-pipeline' },
    tag: { sourceBranch: 'refs/tags/trunk' },
    pull: { pull: { number: 1, head: COMMIT, branch: 'trunk' } },
    fork: { pull: { number: 2, head: COMMIT, branch: 'trunk', fork: true } },
    requeued: { reason: 'manual', sourceBranch: 'refs/pull/2/merge' },
  };
  for (const [name, build] of Object.entries(builds)) azure.addArtifact(azure.addBuild(build), { name });
  const found = await all(createAzureArtifacts(azure.connection()).search({}));
  expect(found.map(({ name }) => name)).toEqual(Object.keys(builds).reverse());
  expect(found.filter(({ trusted }) => trusted).map(({ name }) => name)).toEqual(['default']);
  expect(found.filter(({ fork }) => fork).map(({ name }) => name)).toEqual(['requeued', 'fork']);
});

test('two jobs upload one name without a clash, and it is found without visiting later builds', async () => {
  const azure = await startFakeAzure();
  const build = azure.addBuild();
  const queueUpload = (name, text) => azure.addArtifact(build, { name, files: { 'index.json': text } });
  const scope = { defaultBranch: 'main', job: { buildId: String(build.id), queueUpload } };
  const store = createAzureArtifacts({ ...azure.connection(), ...scope });
  for (const text of ['older', 'newer']) await store.upload('dejafail-index', text);
  for (let n = 0; n < 50; n++) azure.addBuild();
  expect(new Set(build.artifacts.map(({ name }) => name)).size).toBe(2);

  azure.requests.length = 0;
  const [newest] = await all(store.search({ name: 'dejafail-index' }));
  expect(azure.requests).toHaveLength(2);
  expect(String(await readArtifactFile(store, newest, 'index.json', { temp: workspace(), maxBytes: 1000 }))).toBe(
    'newer',
  );
});
