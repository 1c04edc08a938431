import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HistoryStore } from '../../../src/history/store.js';
import { SILENT } from '../../../src/model/logger.js';
import { CLI, dejafail, triageDir } from '../../support/cli.js';
import { FAILURE, mainline, recordsIn, reportOf, storeOf } from '../../support/history.js';
import { junit } from '../../support/junit.js';
import { workspace, writeFiles } from '../../support/workspace.js';

const add = (cwd, ...args) => dejafail(['history', 'add', ...args], { cwd });
const stored = (cwd) => recordsIn(join(cwd, '.dejafail/history'));

test('what triage prints can be added, twice, and found', async () => {
  const cwd = workspace({ 'junit.xml': junit([{ message: 'NoSuchJobException: 7' }]) });
  writeFiles(cwd, { 'report.json': (await triageDir(cwd)).stdout });
  expect((await add(cwd, 'report.json')).stderr).toBe('Added 1 report to .dejafail/history.\n');
  expect((await add(cwd, 'report.json')).stderr).toBe('Added 0 reports to .dejafail/history; it already had 1.\n');
  expect((await dejafail(['history', 'search', 'SuchJob'], { cwd })).stdout).toContain('suite.test (1)');
});

test('a report may hold only the required fields, and be saved by PowerShell', async () => {
  const { source, test, message, signature, fingerprint, verdict, blocking } = FAILURE;
  const failures = [{ source, test, message, signature, fingerprint, verdict, blocking }];
  const json = JSON.stringify(
    { schemaVersion: 1, ok: false, run: null, tests: { total: 1, failed: 1 }, failures },
    null,
    2,
  );
  const cwd = workspace({ 'a.json': json, 'b.json': Buffer.from(`\ufeff${json.replaceAll('\n', '\r\n')}`, 'utf16le') });
  expect((await add(cwd, 'a.json', 'b.json')).code).toBe(0);
  expect(stored(cwd)).toHaveLength(1);
  for (const command of ['search', 'causes', 'dashboard']) {
    expect(await dejafail(['history', command], { cwd })).toMatchObject({ code: 0 });
  }
});

test('a bad file is named, and the rest are added', async () => {
  const good = (n) => JSON.stringify(reportOf(n));
  const cwd = workspace({ 'in/a/report.json': good(1), 'in/b.json': good(2).slice(0, 99), 'in/c.json': good(3) });
  const { code, stderr } = await add(cwd, 'gone.json', 'in');
  expect(stderr).toMatch(
    /gone.json: no such file.*b.json: not JSON, or cut off.*Added 2 reports.*2 could not be read/s,
  );
  expect([code, stored(cwd).length]).toEqual([2, 2]);
});

test('a kill as it writes loses nothing, and a second try completes it', async () => {
  const store = storeOf(mainline('x.x'));
  const wide = (n) => JSON.stringify(reportOf(n, [{ ...FAILURE, trace: 'x'.repeat(500_000) }]));
  const dir = workspace(Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`${n}.json`, wide(10 + n)])));
  const child = spawn(process.execPath, [CLI, 'history', 'add', dir, '--store', store], { stdio: 'ignore' });
  const watcher = watch(store, () => child.kill('SIGKILL'));
  await once(child, 'exit');
  watcher.close();

  const after = HistoryStore.open(store, SILENT);
  expect(after.isDamaged).toBe(false);
  expect([3, 43]).toContain(after.records.length);
  await add(dir, '.', '--store', store);
  expect(recordsIn(store)).toHaveLength(43);
});

test('a store that is a file, and a dashboard that is a folder, are refused', async () => {
  const cwd = workspace({ 'a.json': JSON.stringify(reportOf(1)) });
  expect(await add(cwd, 'a.json', '--store', 'a.json')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('a folder'),
  });
  mkdirSync(join(cwd, 'out'));
  const result = await dejafail(['history', 'dashboard', '--out', 'out', '--store', storeOf(mainline('x'))], { cwd });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Give --out the path of a file') });
});
