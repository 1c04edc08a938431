import { execFile, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { ROOT } from '../support/cli.js';
import { failingJob, flakyRules } from '../support/failing-job.js';
import { runtimeToken } from '../support/fake-github/artifact-service.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { workspace, writeFiles } from '../support/workspace.js';

/** act runs actions with the first `node` on PATH. */
function pathWithNode24() {
  const isNode24 = (folder) => spawnSync(join(folder, 'node'), ['--version']).stdout?.toString().startsWith('v24.');
  const folder = process.env.PATH.split(delimiter).find(isNode24);
  if (!folder) throw new Error('Node 24 must be somewhere on PATH');
  return folder + delimiter + process.env.PATH;
}

function workflow(hub, dir) {
  // act's own artifact server cannot take uploads from this version of @actions/artifact, so it is not started.
  const env = { ACTIONS_RESULTS_URL: hub.origin, ACTIONS_RUNTIME_TOKEN: runtimeToken(1) };
  const steps = [
    { run: `cp -R '${dir}/.' .` },
    { id: 'tests', run: 'exit 1', 'continue-on-error': true },
    { id: 'triage', uses: './.action', env, with: { outcome: `\${{ steps.tests.outcome }}` } },
    { run: `echo "outputs: \${{ steps.triage.outputs.ok }}, \${{ steps.triage.outputs.headline }} on $(node -v)"` },
  ];
  const strategy = { 'max-parallel': 1, matrix: { python: ['3.12', '3.13'] } };
  return stringify({ name: 'CI', on: 'push', jobs: { test: { 'runs-on': 'ubuntu-latest', strategy, steps } } });
}

test('under act on Node 24, both legs of a matrix pass on a flaky failure and publish it', async () => {
  const hub = await startFakeGitHub();
  hub.addIssue({ number: 12 });
  const dir = failingJob(undefined, flakyRules({ KeyError: 12 }));
  const home = workspace({ 'event.json': JSON.stringify({ repository: { default_branch: 'main' } }) });
  writeFiles(dir, { '.github/workflows/ci.yml': workflow(hub, dir) });
  for (const name of ['action.yml', 'package.json', 'dist']) {
    cpSync(join(ROOT, name), join(dir, '.action', name), { recursive: true });
  }
  const env = { PATH: pathWithNode24(), HOME: home, ACT_DISABLE_VERSION_CHECK: '1' };
  const run = (program, args) => promisify(execFile)(program, args, { cwd: dir, env });
  await run('git', ['init', '-q', '-b', 'main']);
  await run('git', ['add', 'src']);
  await run('git', ['-c', 'user.name=maintainer', '-c', 'user.email=m@example.com', 'commit', '-qm', 'Start']);

  const variables = { GITHUB_API_URL: hub.url, GITHUB_REPOSITORY: 'o/r', DEJAFAIL_SYSTEM_ROOT: workspace() };
  const { stdout } = await run('act', [
    ...['push', '-P', 'ubuntu-latest=-self-hosted', '--action-offline-mode', '--no-cache-server'],
    ...['--container-daemon-socket', '-', '--artifact-server-addr', '127.0.0.1'],
    ...['--eventpath', join(home, 'event.json'), '--secret', `GITHUB_TOKEN=${hub.token}`],
    ...Object.entries(variables).flatMap(([name, value]) => ['--env', `${name}=${value}`]),
  ]).catch((error) => expect.fail(`${error.message}\n${error.stdout}`));

  expect(stdout.match(/\| outputs: true, 1 flaky on v24\./g)).toHaveLength(2);
  expect(stdout.match(/Success - Post \.\/\.action/g)).toHaveLength(2);
  expect(stdout).not.toContain('::warning');
  const { stdout: commit } = await run('git', ['rev-parse', 'HEAD']);
  expect(hub.checkRuns.toSorted((a, b) => a.name.localeCompare(b.name))).toMatchObject([
    { name: expect.stringContaining('test (3.12)'), commit: commit.trim(), conclusion: 'success' },
    { name: expect.stringContaining('test (3.13)'), commit: commit.trim(), conclusion: 'success' },
  ]);
  expect(hub.commentsOn(12)).toHaveLength(1);
  expect(hub.artifacts.filter(({ name }) => name.startsWith('dejafail-report-'))).toHaveLength(2);
});
