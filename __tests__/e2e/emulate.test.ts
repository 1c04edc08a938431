import { once } from 'node:events';
import { createServer } from 'node:net';
import { createEmulator } from 'emulate';
import { expect, onTestFinished, test } from 'vitest';
import { runAction } from '../support/action.js';
import { failingCase, failingJob, flakyRules } from '../support/failing-job.js';
import { startFakeGitHub } from '../support/fake-github/index.js';

const TOKEN = 'token-of-the-maintainer';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A GitHub that other people wrote, as a check on the assumptions that our own fake shares with the tracker. */
async function startEmulator() {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const github = { users: [{ login: 'o' }], repos: [{ owner: 'o', name: 'r', auto_init: true }] };
  const seed = { tokens: { [TOKEN]: { login: 'o', scopes: ['repo', 'user'] } }, github };
  const emulator = await createEmulator({ service: 'github', hostname: '127.0.0.1', port, baseUrl: url, seed });
  onTestFinished(() => emulator.close());
  async function api(path, body) {
    const headers = { authorization: `token ${TOKEN}`, 'content-type': 'application/json' };
    const request = body ? { method: 'POST', body: JSON.stringify(body) } : {};
    const response = await fetch(`${url}/repos/o/r/${path}`, { headers, ...request });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }
  return { url, api };
}

test('against emulate, two runs of a step leave one check run, one tally and one pull request comment', async () => {
  const { url, api } = await startEmulator();
  const { number: issue } = await api('issues', { title: 'KeyError in load' });
  const { sha: commit } = (await api('git/ref/heads/main')).object;
  await api('git/refs', { ref: 'refs/heads/topic', sha: commit });
  const { number: pullRequest } = await api('pulls', { title: 'A change', head: 'topic', base: 'main' });

  // Our own fake only supplies the runner's environment and the artifact service.
  const runner = await startFakeGitHub();
  const job = {
    dir: failingJob([failingCase('KeyError'), failingCase('OSError')], flakyRules({ KeyError: issue })),
    commit,
    pullRequest,
    inputs: { token: TOKEN },
    env: { GITHUB_API_URL: url, GITHUB_SERVER_URL: url },
  };
  const checkRuns = async () => (await api(`commits/${commit}/check-runs?filter=all`)).check_runs;

  const { code, outputs, warnings } = await runAction(runner, job);
  expect([code, outputs.headline]).toEqual([1, '1 new, 1 flaky']);
  expect(warnings).toEqual([]);
  expect(await checkRuns()).toMatchObject([{ conclusion: 'failure', output: { annotations_count: 2 } }]);

  expect((await runAction(runner, job)).warnings).toEqual(warnings);
  expect(runner.requests).toEqual([]);
  expect(await checkRuns()).toHaveLength(1);
  expect(await api(`issues/${issue}/comments`)).toMatchObject([{ body: expect.stringContaining('runs/9001') }]);
  expect(await api(`issues/${pullRequest}/comments`)).toMatchObject([{ body: expect.stringContaining('OSError') }]);
});
