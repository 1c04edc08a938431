import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { proxyFromEnvironment, send } from '../../src/hosts/http.js';

const DIRECT = { silenceMs: 5000, proxyFor: () => '', headers: { Authorization: 'token secret' } };

async function serve(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const redirectingTo = (location) => serve((_, response) => response.writeHead(307, { location }).end());

test('to another origin, a read follows without its credentials and a write does not follow', async () => {
  const arrived = [];
  const elsewhere = await serve(({ method, headers }, response) => {
    arrived.push([method, headers.authorization]);
    response.end();
  });
  const origin = await redirectingTo(elsewhere);
  expect((await send(origin, DIRECT)).statusCode).toBe(200);
  await expect(send(origin, { ...DIRECT, method: 'POST', body: '{}' })).rejects.toThrow('redirected a write');
  expect(arrived).toEqual([['GET', undefined]]);
});

test('a circle of redirects ends', async () => {
  await expect(send(await redirectingTo('/again'), DIRECT)).rejects.toThrow('more than 5 times');
});

test('an answer that stalls halfway is an error', async () => {
  const url = await serve((_, response) => response.write('half'));
  const response = await send(url, { ...DIRECT, silenceMs: 1000 });
  await expect(response.toArray()).rejects.toThrow('did not answer within 1 s');
});

test.each([
  ['https://github.corp.example/api/v3', ''],
  ['https://corp.example', ''],
  ['https://notcorp.example', 'http://127.0.0.1:3128'],
])('under no_proxy=corp.example, the proxy for %s is "%s"', (url, proxy) => {
  onTestFinished(() => vi.unstubAllEnvs());
  for (const name of Object.keys(process.env).filter((key) => /proxy/i.test(key))) vi.stubEnv(name, undefined);
  vi.stubEnv('https_proxy', 'http://127.0.0.1:3128');
  vi.stubEnv('no_proxy', 'localhost, corp.example');
  expect(proxyFromEnvironment(url)).toBe(proxy);
});
