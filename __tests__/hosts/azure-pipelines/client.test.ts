import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AzureClient } from '../../../src/hosts/azure-pipelines/client.js';
import { isOwnHost } from '../../../src/hosts/azure-pipelines/own-hosts.js';
import { createDeadline } from '../../../src/hosts/deadline.js';
import { SIGN_IN_PAGE, startFakeAzure } from '../../support/fake-azure/index.js';
import { workspace } from '../../support/workspace.js';

const READ = { path: 'build/builds/1', what: 'read build 1', needs: 'viewBuilds' };
const DOWNLOAD = { what: 'download it', needs: 'viewBuilds', accept: 'text/plain', maxBytes: 1000 };

async function start(options, connection) {
  const azure = await startFakeAzure(options);
  azure.addLog(azure.addBuild({ id: 1 }), 'a line\n');
  const client = new AzureClient(azure.connection(connection));
  return { azure, client, log: client.url({ path: 'build/builds/1/logs/1' }), file: join(workspace(), 'saved') };
}

test.each([
  ['https://dev.azure.com/acme', 'https://artprodcus3.artifacts.visualstudio.com/A1/x', true],
  ['https://acme.visualstudio.com', 'https://dev.azure.com/acme/x', true],
  ['https://tfs.example/tfs/Default', 'https://tfs.example/tfs/Default/x', true],
  ['https://dev.azure.com/acme', 'http://dev.azure.com/acme/x', false],
  ['https://dev.azure.com/acme', 'https://dev.azure.com:8443/acme/x', false],
  ['https://dev.azure.com/acme', 'https://dev.azure.com.example/acme/x', false],
  ['https://dev.azure.com/acme', 'https://dev.azure.com@host.example/x', false],
  ['https://dev.azure.com/acme', 'https://notartifacts.visualstudio.com/x', false],
  ['https://dev.azure.com/acme', 'https://store.blob.core.windows.net/x', false],
  ['https://tfs.example/tfs/Default', 'https://dev.azure.com/acme/x', false],
])('the token of %s may go to %s: %s', (collection, url, expected) => {
  expect(isOwnHost(new URL(url), new URL(collection))).toBe(expected);
});

test.each([
  [
    'a sign-in page with status 203',
    SIGN_IN_PAGE,
    'permission',
    /asked to sign in \(status 203\).*authorization scope/,
  ],
  [
    'a redirect to sign in',
    { status: 302, headers: { location: '/_signin?realm=x' } },
    'permission',
    /asked to sign in/,
  ],
  [
    'a missing permission',
    { status: 403, body: { message: 'TF215106: Access denied.' } },
    'permission',
    /TF215106.*"View builds"/,
  ],
])('%s names the fix, is not retried and saves nothing', async (_name, answer, kind, message) => {
  const { azure, client, log, file } = await start();
  azure.fault('*', () => answer);
  await expect(client.find(READ)).rejects.toMatchObject({ kind, message: expect.stringMatching(message) });
  await expect(client.download(log, file, DOWNLOAD)).rejects.toMatchObject({ kind });
  expect([azure.requests.length, existsSync(file)]).toEqual([2, false]);
});

test('with no token, a public project is read and a private one says so', async () => {
  const { azure, client } = await start({ public: true }, { token: null });
  expect(await client.call(READ)).toMatchObject({ id: 1 });
  azure.public = false;
  await expect(client.call(READ)).rejects.toThrow(/no token.*SYSTEM_ACCESSTOKEN/);
});

test('a personal token is sent as a password', async () => {
  const { azure, client } = await start({ token: 'p'.repeat(52) });
  await client.call(READ);
  expect(azure.requests[0].headers.authorization).toMatch(/^Basic /);
});

test('a read outlasts a server error and a lost connection; a write that would duplicate is sent once', async () => {
  const { azure, client } = await start();
  azure.fault('getBuild', () => ({ status: 503 }), 1);
  azure.fault('getBuild', () => 'drop', 1);
  expect(await client.call(READ)).toMatchObject({ id: 1 });
  azure.fault('getBuild', () => ({ status: 503 }), 1);
  await expect(client.call({ ...READ, once: true })).rejects.toMatchObject({ kind: 'unavailable' });
  expect(azure.requests).toHaveLength(4);
});

test.each([200, 429])('Retry-After on a %i delays the next request', async (status) => {
  const { azure, client } = await start();
  azure.fault('getBuild', (carryOut) => ({ ...carryOut(), status, headers: { 'retry-after': '0.3' } }), 1);
  await client.call(READ);
  if (status === 200) await client.call(READ);
  const [first, second, ...more] = azure.requests;
  expect(second.time - first.time).toBeGreaterThanOrEqual(290);
  expect(more).toEqual([]);
});

test('throttled for longer than the deadline, it stops asking', async () => {
  const { azure, client } = await start();
  azure.fault('*', () => ({ status: 429, headers: { 'retry-after': '3600' } }));
  for (const _ of [1, 2]) await expect(client.call(READ)).rejects.toMatchObject({ kind: 'rate-limit' });
  expect(azure.requests).toHaveLength(1);
});

test('a silent service ends at the deadline', async () => {
  const { azure, client } = await start({}, { deadline: createDeadline(200) });
  azure.fault('*', () => 'hang');
  await expect(client.call(READ)).rejects.toMatchObject({ kind: 'unavailable' });
});

test('a download follows a redirect to another host without the token, and a call follows none', async () => {
  const { azure, client, log, file } = await start();
  azure.fault('blob', () => ({ status: 200, body: Buffer.from('moved') }));
  azure.fault('*', () => ({ status: 302, headers: { location: `${azure.blobUrl}/elsewhere` } }));
  await client.download(log, file, DOWNLOAD);
  await expect(client.call(READ)).rejects.toMatchObject({ kind: 'rejected' });
  expect(readFileSync(file, 'utf8')).toBe('moved');
  expect(azure.requested('blob').map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test('a download past its limit leaves no file', async () => {
  const { client, log, file } = await start();
  await expect(client.download(log, file, { ...DOWNLOAD, maxBytes: 10 })).rejects.toThrow('limit of 10 bytes');
  expect(existsSync(file)).toBe(false);
});
