import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runNode } from '../../support/cli.js';
import { failingJob, flakyRules } from '../../support/failing-job.js';
import { startSparseGitHub } from '../../support/sparse-github.js';
import { workspace } from '../../support/workspace.js';

/** With few of the runner's variables, and none of action.yml's defaults. */
async function runBare({ url, errors }, more = { GITHUB_REPOSITORY: 'o/r', INPUT_TOKEN: 't' }) {
  const files = workspace({ output: '', summary: '' });
  const env = {
    GITHUB_API_URL: url,
    GITHUB_SHA: 'a'.repeat(40),
    GITHUB_OUTPUT: join(files, 'output'),
    GITHUB_STEP_SUMMARY: join(files, 'summary'),
    RUNNER_TEMP: files,
    ...more,
  };
  const cwd = failingJob(undefined, flakyRules({ KeyError: 12 }));
  const { code } = await runNode([join(ROOT, 'dist/action.js')], { cwd, env });
  expect([code, errors]).toEqual([0, []]);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toContain('1 flaky');
  expect(readFileSync(env.GITHUB_OUTPUT, 'utf8')).toMatch(/^ok<<.*\ntrue$/m);
}

test('a server with few endpoints and fields gets the check, and one comment from two runs', async () => {
  const server = await startSparseGitHub();
  await runBare(server);
  expect(server.checkRuns).toMatchObject([{ conclusion: 'success', output: { title: '1 flaky' } }]);
  await runBare(server);
  expect(server.comments).toMatchObject([{ body: expect.stringContaining('Seen once') }]);
});

test.each([
  ['under a name that the token does not reveal', { user: { login: 'ci-robot' } }],
  ['with no author', { user: null }],
  ['that the listing does not show', { listsComments: false }],
])('a comment %s is not posted again when it is read back', async (_, options) => {
  const server = await startSparseGitHub(options);
  await runBare(server);
  expect(server.comments).toHaveLength(1);
});

test('without a token, no repository need be named', async () => {
  const server = await startSparseGitHub();
  await runBare(server, {});
  expect(server.checkRuns).toEqual([]);
});
