import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { runAction } from '../support/action.js';
import { failingJob } from '../support/failing-job.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { workspace } from '../support/workspace.js';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

function relay(client, port) {
  const server = connect(port, '127.0.0.1');
  for (const socket of [client, server]) socket.on('error', () => socket.destroy());
  client.pipe(server).pipe(client);
}

/** The loopback GitHub behind TLS with a private certificate, and a proxy that tunnels to it alone. */
async function companyNetwork() {
  const hub = await startFakeGitHub();
  const dir = workspace();
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=github -days 1';
  execFileSync('openssl', [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'], {
    cwd: dir,
    stdio: 'pipe',
  });
  const identity = { key: readFileSync(join(dir, 'key')), cert: readFileSync(join(dir, 'cert')) };
  const apiPort = await listen(createTlsServer(identity, (client) => relay(client, Number(new URL(hub.url).port))));
  const tunnels = new Set();
  const proxy = createServer().on('connect', ({ url, headers }, client) => {
    tunnels.add(`${url} ${headers['proxy-authorization']}`);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    relay(client, apiPort);
  });
  const network = {
    GITHUB_API_URL: `https://127.0.0.1:${apiPort}`,
    https_proxy: `http://u:p@127.0.0.1:${await listen(proxy)}`,
    NODE_EXTRA_CA_CERTS: join(dir, 'cert'),
  };
  const run = (env, inputs) =>
    runAction(hub, { dir: failingJob([]), inputs: { 'upload-report': false, ...inputs }, env: { ...network, ...env } });
  return { hub, tunnels, apiPort, run };
}

test('requests go through the proxy that the environment names', async () => {
  const { hub, tunnels, apiPort, run } = await companyNetwork();
  expect((await run()).warnings).toEqual([]);
  expect([...tunnels]).toEqual([`127.0.0.1:${apiPort} Basic ${btoa('u:p')}`]);
  expect(hub.checkRuns).toHaveLength(1);
});

test('no_proxy excepts a server', async () => {
  const { hub, tunnels, run } = await companyNetwork();
  expect((await run({ no_proxy: '127.0.0.1' })).warnings).toEqual([]);
  expect([tunnels.size, hub.checkRuns.length]).toEqual([0, 1]);
});

test('a server with an unknown certificate gets no request, and the warning gives the fix', async () => {
  const { hub, run } = await companyNetwork();
  const { code, warnings } = await run({ NODE_EXTRA_CA_CERTS: '' });
  expect([code, hub.requests]).toEqual([0, []]);
  expect(warnings).toEqual([expect.stringMatching(/certificate.*NODE_EXTRA_CA_CERTS/)]);
});
