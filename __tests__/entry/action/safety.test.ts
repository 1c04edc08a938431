import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runAction } from '../../support/action.js';
import { failingCase, failingJob, flakyRules } from '../../support/failing-job.js';
import { startFakeGitHub } from '../../support/fake-github/index.js';

const BAD_RULES = { '.github/dejafail.yml': 'rules:\n  - id: a\n    mtach: {}\n' };
const COMMANDS = 'x\n::set-output name=a::1\n  ::add-mask::b\ny ##[add-path]/c\r::stop-commands::d';
const OURS = ['error', 'warning', 'notice'];

test('bad rules fail the step with the file and line, and show in the check', async () => {
  const hub = await startFakeGitHub();
  const { code, stdout, outputs } = await runAction(hub, { dir: failingJob([], BAD_RULES) });
  expect(code).toBe(1);
  expect(stdout).toMatch(/dejafail\.yml:\d+/);
  expect(stdout).not.toContain('report this');
  expect(outputs.ok).toBe('false');
  expect(hub.checkRuns).toMatchObject([{ conclusion: 'failure' }]);
});

test.each([
  ['a new failure', () => ({ dir: failingJob() }), /KeyError/],
  ['bad rules', () => ({ dir: failingJob([], BAD_RULES) }), /mtach/],
  ['a bad input', () => ({ inputs: { mode: 'colect' } }), /mode: "colect"/],
  ['a bad pattern', () => ({ dir: failingJob(), inputs: { redact: '(' } }), /redact: /],
  ['a crash of its own', () => ({ env: { GITHUB_SERVER_URL: 'no address' } }), /Dejafail failed/],
])('under fail-on: none, %s is shown and fails nothing', async (_, job, shown) => {
  const hub = await startFakeGitHub();
  const { inputs, ...rest } = job();
  const { code, stdout } = await runAction(hub, { ...rest, inputs: { ...inputs, 'fail-on': 'none' } });
  expect(code).toBe(0);
  expect(stdout).toMatch(shown);
  expect(hub.checkRuns.filter(({ conclusion }) => conclusion !== 'neutral')).toEqual([]);
});

test('a crash of its own fails the step otherwise', async () => {
  const { code } = await runAction(await startFakeGitHub(), { env: { GITHUB_SERVER_URL: 'no address' } });
  expect(code).toBe(1);
});

test('an earlier step that failed the job and left nothing is a new failure', async () => {
  const { code, report } = await runAction(await startFakeGitHub(), { dir: failingJob([]), jobStatus: 'failure' });
  expect(code).toBe(1);
  expect(report.failures).toMatchObject([{ source: 'job', verdict: 'new' }]);
});

test.each([
  ['no permissions', { permissions: {} }, {}, /`checks: write`/],
  ['no token', {}, { inputs: { token: '' } }, /`token` input is empty/],
  ['a fork', { permissions: { issues: 'read' } }, { pullRequest: 3, fork: true }, /forks get a read-only one/],
])('with %s there is a warning, and still annotations and a summary', async (_, options, job, warning) => {
  const hub = await startFakeGitHub(options);
  const { code, warnings, commands, summary } = await runAction(hub, { dir: failingJob(), ...job });
  expect(code).toBe(1);
  expect(warnings).toContainEqual(expect.stringMatching(warning));
  expect(warnings.filter((text) => text.includes('`issues: read`')).length).toBeLessThan(2);
  expect(commands.map(({ properties }) => properties)).toContainEqual(
    expect.objectContaining({ file: 'src/store.py', line: '2' }),
  );
  expect(summary).toContain('KeyError');
});

test('nothing in a report is a command to the runner', async () => {
  const hub = await startFakeGitHub({ permissions: {} });
  const dir = failingJob([{ name: COMMANDS, message: COMMANDS, body: COMMANDS, output: COMMANDS }], {
    'a ##[add-mask]b.xml': '<testsuite><testcase',
  });
  const { commands, stdout } = await runAction(hub, { dir, matrix: { leg: COMMANDS } });
  expect(stdout).toContain('set-output');
  expect(commands.filter(({ name }) => !OURS.includes(name))).toEqual([]);
});

test("`run` shows its output, which is no command either, and sees none of the Action's tokens", async () => {
  const hub = await startFakeGitHub();
  const dir = failingJob([], { 'output.txt': COMMANDS });
  const run = 'env > env.txt\n! grep -E "INPUT_|ACTIONS_RUNTIME" env.txt\ncat output.txt >&2\nexit 3';
  const { code, commands, stdout, report } = await runAction(hub, { dir, inputs: { run } });
  expect(code).toBe(1);
  expect(stdout).toContain('::set-output name=a::1');
  expect(stdout).not.toMatch(/^(INPUT_|ACTIONS_RUNTIME)/m);
  expect(commands.filter(({ name }) => ![...OURS, 'stop-commands'].includes(name))).toEqual([]);
  expect(commands.at(-1).message).toContain('Dejafail: 1 new');
  expect(report.failures).toMatchObject([{ source: 'job' }]);
});

test('no secret reaches GitHub, the artifact, the log or the summary', async () => {
  const hub = await startFakeGitHub();
  hub.addIssue({ number: 12 });
  const secrets = [hub.token, 'value-of-a-variable', 'in-a-url', 'acct-40417'];
  const message = `KeyError ${hub.token} value-of-a-variable https://u:in-a-url@db.example acct-40417`;
  const cases = [message, message.replace('Key', 'Other')].map((text) => ({ name: text, message: text, body: text }));
  const { stdout, summary, report } = await runAction(hub, {
    dir: failingJob(cases, flakyRules({ KeyError: 12 })),
    pullRequest: 3,
    inputs: { redact: 'acct-\\d+' },
    env: { DB_PASSWORD: 'value-of-a-variable' },
  });
  expect(hub.comments).toHaveLength(2);
  const sent = JSON.stringify([hub.requests, hub.artifacts.map(hub.filesOf), report, stdout, summary]);
  expect(secrets.filter((secret) => sent.includes(secret))).toEqual([]);
});

test('a dry run shows what it would post, and writes nothing', async () => {
  const hub = await startFakeGitHub();
  hub.addIssue({ number: 12 });
  const dir = failingJob([failingCase('KeyError'), failingCase('OSError')], flakyRules({ KeyError: 12 }));
  const { code, stdout } = await runAction(hub, { dir, pullRequest: 3, inputs: { 'dry-run': true } });
  expect(code).toBe(1);
  expect(stdout).toMatch(/would[\s\S]*#12/i);
  expect([hub.writes(), hub.artifacts]).toEqual([[], []]);
});

test('a temp folder that cannot be written loses neither the verdict nor the check', async () => {
  const hub = await startFakeGitHub();
  const dir = failingJob([]);
  const { code, outputs, warnings } = await runAction(hub, { dir, env: { RUNNER_TEMP: join(dir, 'junit.xml') } });
  expect([code, outputs.ok]).toEqual([0, 'true']);
  expect(warnings).toContainEqual(expect.stringContaining('Could not save the report'));
  expect(hub.checkRuns).toHaveLength(1);
});

test('setup and the post step make no request and fail nothing', async () => {
  const hub = await startFakeGitHub();
  const setup = await runAction(hub, { inputs: { mode: 'setup' } });
  const post = await runAction(hub, { inputs: { mode: 'setup' }, temp: setup.env.RUNNER_TEMP, post: true });
  expect([setup.code, post.code, post.warnings]).toEqual([0, 0, []]);
  expect([hub.requests, hub.transfers]).toEqual([[], []]);
});
