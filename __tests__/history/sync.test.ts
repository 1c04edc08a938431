import { expect, test } from 'vitest';
import { HistoryStore } from '../../src/history/store.js';
import { syncReports } from '../../src/history/sync.js';
import { SILENT } from '../../src/model/logger.js';
import { createGitHubArtifacts } from '../../src/trackers/github/artifacts.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { reportOf, uploadReport } from '../support/history.js';
import { workspace } from '../support/workspace.js';

async function withDailyReports(days) {
  const hub = await startFakeGitHub({ pageSize: 2 });
  for (let day = 1; day <= days; day++) uploadReport(hub, reportOf(24 * day));
  const store = HistoryStore.open(workspace(), SILENT);
  const warnings = [];
  const log = { ...SILENT, warning: (text) => warnings.push(text) };
  const artifacts = createGitHubArtifacts(hub.settings());
  const sync = (options, from = artifacts) =>
    syncReports(store, { id: 'hub', artifacts: from, runUrl: () => null }, { temp: workspace(), log, ...options });
  return { hub, store, warnings, artifacts, sync };
}

test('what lies beyond reach is given up once, with a warning', async () => {
  const { hub, store, warnings, sync } = await withDailyReports(12);
  const reach = { artifacts: 6, ms: 60_000 };
  expect((await sync({ reach })).stopped).toBeNull();
  hub.requests.length = 0;
  await sync({ reach });
  expect([store.records.length, hub.requests.length]).toEqual([6, 2]);
  expect(warnings).toEqual([expect.stringContaining('before 2026-03-08')]);
});

test('a listing that outlasts its time loses none of the reports since the last sync', async () => {
  const { hub, store, artifacts, sync } = await withDailyReports(2);
  await sync();
  uploadReport(hub, reportOf(24 * 5));
  const silent = {
    ...artifacts,
    search: () => ({ [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) }),
  };
  expect((await sync({ reach: { artifacts: 99, ms: 20 } }, silent)).stopped).toMatchObject({ kind: 'limit' });
  await sync();
  expect(store.records).toHaveLength(3);
});

test('a download that fails is tried again by the next sync, however old it is', async () => {
  const { hub, store, sync } = await withDailyReports(6);
  hub.fault({ on: 'actions/download-artifact', kind: 'server-error', after: 5, times: 4 });
  expect((await sync()).stopped).toMatchObject({ kind: 'unavailable' });
  expect(store.records).toHaveLength(5);
  expect([(await sync()).stopped, store.records.length]).toEqual([null, 6]);
});
