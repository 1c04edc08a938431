import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dejafail } from '../../support/cli.js';
import { startFakeAzure } from '../../support/fake-azure/index.js';
import { startFakeGitHub } from '../../support/fake-github/index.js';
import { FAILURE, mainline, recordsIn, reportOf, uploadReport } from '../../support/history.js';
import { workspace } from '../../support/workspace.js';

async function withGitHub(reports, options) {
  const hub = await startFakeGitHub(options);
  for (const report of reports) uploadReport(hub, report);
  const store = workspace();
  const sync = (...flags) => {
    hub.requests.length = 0;
    const args = ['history', 'sync', '--github', hub.repository, '--api-url', hub.url, '--store', store, ...flags];
    return dejafail(args, { env: { GH_TOKEN: hub.token } });
  };
  const made = (name) => hub.requests.filter(({ operation }) => operation === `actions/${name}`).length;
  return {
    hub,
    store,
    sync,
    downloads: () => made('download-artifact'),
    listings: () => made('list-artifacts-for-repo'),
  };
}

const daily = (days) => Array.from({ length: days }, (_, day) => reportOf(24 * (day + 1), day % 2 ? [FAILURE] : []));

describe('from GitHub', () => {
  test('takes passing and failing reports, and later lists and downloads only what is new', async () => {
    const { hub, store, sync, downloads, listings } = await withGitHub(daily(20), { pageSize: 5 });
    hub.addArtifact({ name: 'coverage', runId: 24, createdAt: '2026-03-02T00:00:00Z' });
    uploadReport(hub, reportOf(5), { expired: true });
    expect(await sync()).toMatchObject({ code: 0, stderr: expect.stringContaining('Added 20 reports') });
    expect(recordsIn(store).filter(({ mainline }) => mainline)).toHaveLength(20);

    uploadReport(hub, reportOf(24 * 21));
    await sync();
    // One listing looks for the carried store.
    expect([downloads(), listings(), recordsIn(store).length]).toEqual([1, 2, 21]);
  });

  test.each([[['--max-reports', '6']], [['--since', '2026-03-06']]])('goes on after %j', async (flags) => {
    const { store, sync, downloads } = await withGitHub(daily(10));
    expect((await sync(...flags)).code).toBe(0);
    expect(recordsIn(store)).toHaveLength(6);
    await sync();
    expect([downloads(), recordsIn(store).length]).toEqual([4, 10]);
  });

  test('stops at a rate limit that it cannot wait out, keeps what it has, and resumes', async () => {
    const { hub, store, sync, downloads } = await withGitHub(daily(20));
    hub.fault({ on: 'actions/download-artifact', kind: 'primary-limit', seconds: 86_400, after: 5 });
    expect(await sync()).toMatchObject({ code: 1, stderr: expect.stringMatching(/rate limit.*Run it again/is) });
    const kept = recordsIn(store).length;
    expect(kept).toBeGreaterThanOrEqual(5);
    expect(downloads()).toBeLessThanOrEqual(8);
    expect((await sync()).code).toBe(0);
    expect([downloads(), recordsIn(store).length]).toEqual([20 - kept, 20]);
  });

  test('waits out a short rate limit', async () => {
    const { hub, store, sync } = await withGitHub(daily(3));
    hub.fault({ on: 'actions/download-artifact', kind: 'secondary-limit' });
    expect([(await sync()).code, recordsIn(store).length]).toEqual([0, 3]);
  });

  test('skips a corrupt report once, and for good', async () => {
    const { hub, store, sync, downloads } = await withGitHub(mainline('x.'));
    const bad = [{ zip: Buffer.from('junk') }, { files: { 'report.json': '{"sch' } }, { files: { other: '' } }];
    for (const [n, content] of bad.entries()) uploadReport(hub, reportOf(3 + n), content);
    const { code, stderr } = await sync();
    expect([code, stderr.match(/Skipped artifact/g).length, recordsIn(store).length]).toEqual([0, 3, 2]);
    await sync('--full');
    expect(downloads()).toBe(0);
  });

  test('fetches again what damage to the store has lost', async () => {
    const { store, sync } = await withGitHub(daily(6));
    await sync();
    for (const name of readdirSync(store)) {
      writeFileSync(join(store, name), readFileSync(join(store, name), 'utf8').replace('"id":"24"', '"id":'));
    }
    expect((await sync()).stderr).toMatch(/1 damaged line.*Added 1 report;/s);
    expect((await sync()).stderr).not.toContain('damaged');
  });

  test("takes GitHub's word that a run is a fork's", async () => {
    const { hub, store, sync } = await withGitHub([]);
    uploadReport(hub, reportOf(1, [FAILURE]), { fork: true });
    await sync();
    expect(recordsIn(store)).toMatchObject([{ mainline: false, run: { fork: true } }]);
  });

  test('goes on without a carried store that is corrupt', async () => {
    const { hub, store, sync } = await withGitHub(daily(2));
    hub.addArtifact({ name: 'dejafail-history', zip: Buffer.from('junk') });
    expect([(await sync()).code, recordsIn(store).length]).toEqual([0, 2]);
  });

  test('names the missing permission', async () => {
    const { sync } = await withGitHub(daily(1), { permissions: {} });
    expect(await sync()).toMatchObject({ code: 1, stderr: expect.stringContaining('actions: read') });
  });
});

test('from Azure DevOps, in both kinds of artifact', async () => {
  const azure = await startFakeAzure();
  const upload = (build, type) => {
    const files = { 'report.json': JSON.stringify(reportOf(azure.addBuild(build).id, [FAILURE])) };
    azure.addArtifact(azure.build(build.id), { name: 'dejafail-report-test', files, type });
  };
  upload({ id: 1 }, 'Container');
  upload({ id: 2, branch: 'topic' }, 'PipelineArtifact');
  upload({ id: 3, pull: { number: 4, head: 'b'.repeat(40), branch: 'main', fork: true } }, 'Container');
  const store = workspace();
  const project = `${azure.url.replace(/\/$/, '')}/${encodeURIComponent(azure.project)}`;
  const sync = () =>
    dejafail(['history', 'sync', '--azure', project, '--store', store], { env: { SYSTEM_ACCESSTOKEN: azure.token } });

  expect(await sync()).toMatchObject({ code: 0, stderr: expect.stringContaining('Added 3 reports') });
  expect(
    recordsIn(store)
      .map(({ run, mainline }) => [run.id, run.branch, mainline, run.fork === true])
      .sort(),
  ).toEqual([
    ['1', 'main', true, false],
    ['2', 'topic', false, false],
    ['3', 'main', false, true],
  ]);
  expect((await sync()).stderr).toContain('Added 0 reports');
});

test.each([
  [[], '--github OWNER/NAME'],
  [['--github', 'queue'], 'Write OWNER/NAME'],
  [['--github', 'o/r', '--api-url', 'http://127.0.0.1:1'], 'Set GH_TOKEN'],
  [['--azure', 'my-project'], 'is not an address'],
  [['--azure', 'http://127.0.0.1:1'], 'is not a project'],
])('sync %j says what is missing', async (flags, message) => {
  const result = await dejafail(['history', 'sync', ...flags], { cwd: workspace() });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
