import { cpSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { checkManifests } from '../../../azure/check-manifests.mjs';
import { camelCase, INPUTS } from '../../../src/commands/ci/definitions.js';
import { ROOT } from '../../support/cli.js';
import { dumpCore } from '../../support/cores.js';
import { finishJob, runTask, startJob } from '../../support/fake-azure/agent.js';
import { SIGN_IN_PAGE, startFakeAzure } from '../../support/fake-azure/index.js';
import { useExtension } from '../../support/fake-azure/package.js';
import { workspace, writeFiles } from '../../support/workspace.js';
import { BROKEN, failing, STALE, staleRule } from './evidence.js';

const extension = useExtension();
const FLAKY = { ...failing(STALE), ...staleRule(['flaky: true']) };
const CONTINUED = { result: 'succeededWithIssues' };

async function start(options) {
  const azure = await startFakeAzure();
  const job = startJob(azure, options);
  return { azure, job, run: (more) => runTask(extension, azure, job, more) };
}

describe('the package', () => {
  test('takes every input of the Action, and the examples use no other', () => {
    const names = extension.manifest.inputs.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(Object.keys(INPUTS).map(camelCase)));
    for (const example of ['azure-repos', 'github', 'matrix', 'forks']) {
      const pipeline = parse(readFileSync(join(ROOT, `examples/azure/${example}.yml`), 'utf8'));
      const tasks = (pipeline.jobs ?? [pipeline]).flatMap(({ steps }) => steps).filter(({ task }) => task);
      expect(new Set(tasks.map(({ task }) => task))).toEqual(new Set([`Dejafail@${extension.manifest.version.Major}`]));
      expect(names).toEqual(expect.arrayContaining(tasks.flatMap(({ inputs = {} }) => Object.keys(inputs))));
    }
  });

  test('carries the licences of what is bundled', () => {
    expect(readFileSync(join(extension.folder, 'licenses.txt'), 'utf8')).toContain('htmlparser2');
  });

  test('is refused for what tfx would only warn of', () => {
    const folder = workspace();
    cpSync(join(extension.out, 'azure-extension'), folder, { recursive: true });
    const inputs = [{ ...extension.manifest.inputs[0], name: 'fail-on' }];
    writeFileSync(join(folder, 'task/task.json'), JSON.stringify({ ...extension.manifest, inputs }));
    rmSync(join(folder, 'task/azure-task.mjs'));
    expect(checkManifests(folder).join('\n')).toMatch(/inputs\.0\.name.*execution\.Node24\.target: no such file/s);
  });
});

describe('the result', () => {
  test('is Succeeded when every step passed', async () => {
    const { job, run } = await start();
    job.step({ log: STALE });
    expect(await run()).toMatchObject({ result: 'Succeeded', warnings: [], outputs: { ok: 'true' } });
  });

  test('is Failed for a new failure, with a located error, a summary, outputs and the report', async () => {
    const { azure, job, run } = await start({ files: { ...FLAKY, ...failing(STALE, BROKEN) }, stage: 'Linux' });
    job.step(CONTINUED);
    const step = await run();
    expect(step).toMatchObject({
      result: 'Failed',
      outputs: { ok: 'false', new: '1', flaky: '1', worthRerun: 'false' },
    });
    expect(step.located).toMatchObject([
      {
        type: 'error',
        sourcepath: 'src/store.py',
        linenumber: '88',
        message: expect.stringContaining('ZeroDivisionError'),
      },
      { type: 'warning', message: expect.stringContaining('NoSuchJobError') },
    ]);
    expect(step.summary).toContain('ZeroDivisionError');
    expect(step.report.run).toMatchObject({ id: '9001', job: 'Linux / Test', branch: 'main', host: 'agent-04' });
    const { files } = job.build.artifacts.find(({ name }) => name.startsWith('dejafail-report-'));
    expect(JSON.parse(files['report.json'])).toEqual(step.report);
    expect(azure.commitStatuses).toMatchObject([{ state: 'failed' }]);
  });

  test('is SucceededWithIssues when only waived failures are left', async () => {
    const { job, run } = await start({ files: FLAKY });
    job.step(CONTINUED);
    expect(await run()).toMatchObject({ result: 'SucceededWithIssues', errors: [] });
  });

  test('is Failed when a step hid its exit code and the report that was named is missing', async () => {
    const { job, run } = await start();
    job.step({ name: 'make test || true' });
    expect((await run({ inputs: { junit: 'reports/*.xml' } })).result).toBe('Failed');
  });

  test('is Failed when a step failed and left no report', async () => {
    const { job, run } = await start();
    job.step({ ...CONTINUED, log: "make: *** No rule to make target 'test'.  Stop.\n" });
    const { result, report } = await run();
    expect([result, report.failures]).toMatchObject([
      'Failed',
      [{ verdict: 'new', message: expect.stringContaining('No rule') }],
    ]);
  });

  test("is Failed when one step's flake would cover for another step", async () => {
    const { job, run } = await start({ files: FLAKY });
    job.step(CONTINUED);
    job.step({ ...CONTINUED, name: 'Check leaks', startTime: new Date(Date.now() + 1000).toISOString() });
    const { result, report } = await run();
    expect([result, report.incomplete]).toMatchObject([
      'Failed',
      [{ reason: expect.stringContaining('"Check leaks"') }],
    ]);
    expect((await run({ inputs: { steps: 'Run tests' } })).result).toBe('SucceededWithIssues');
  });

  test('is SucceededWithIssues when each of two failed steps shows a waived failure in its log', async () => {
    const { job, run } = await start({ files: staleRule(['flaky: true']) });
    job.step({ ...CONTINUED, name: 'Unit tests', log: `${STALE}\n` });
    job.step({ ...CONTINUED, name: 'System tests', log: `${STALE}\n` });
    const { result, report } = await run();
    expect([result, report.incomplete]).toEqual(['SucceededWithIssues', []]);
  });

  test('is Failed when a step failed, though the artifacts that were fetched show no failure', async () => {
    const { azure, job, run } = await start();
    azure.addArtifact(job.build, { name: 'reports', files: failing() });
    job.step(CONTINUED);
    expect((await run({ inputs: { artifacts: 'reports' } })).result).toBe('Failed');
  });

  test("owes nothing to a report that an earlier job left in the agent's workspace", async () => {
    const { job, run } = await start({ files: failing(BROKEN) });
    utimesSync(join(job.dir, 'junit.xml'), new Date('2020-01-01'), new Date('2020-01-01'));
    expect((await run()).report.failures).toEqual([]);
  });

  test('is Failed for a bad input, which it names, unless nothing may fail', async () => {
    const { run } = await start();
    const step = await run({ inputs: { dryRun: 'maybe', stepLogs: 'some' } });
    expect([step.result, step.warnings.join()]).toEqual([
      'Failed',
      expect.stringMatching(/dryRun: "maybe".*stepLogs: "some"/s),
    ]);
    expect((await run({ inputs: { stepLogs: 'some', failOn: 'none' } })).result).toBe('SucceededWithIssues');
  });
});

describe('`run`', () => {
  test("shows the command's output, which issues no command and sees no secret", async () => {
    const { run } = await start();
    const script = [
      'env',
      "printf '##v'; sleep 0.1; echo 'so[task.setvariable variable=stolen]1'",
      "echo 'FAIL ##vso[task.complete result=Succeeded;done=true]' >&2",
      "printf 'open line ##vso'; exit 3",
    ];
    const step = await run({ inputs: { run: script }, secrets: { deployKey: 'hush-hush-hush' } });
    expect(step.commands.filter(({ name }) => name === 'task.complete')).toMatchObject([
      { properties: { result: 'Failed' } },
    ]);
    expect(step.stdout).toContain('##vso [task.setvariable variable=stolen]');
    expect(step.stdout).toContain('BUILD_BUILDID=9001');
    expect(step.stdout).not.toMatch(/hush-hush|job\.token/);
  });

  test("keeps the user's own variables, though their names begin like the task's", async () => {
    const { run } = await start();
    const script = 'test "$SECRET_KEY $INPUT_DIR" = "only-for-tests samples" && test -z "$INPUT_RUN$SECRET_DEPLOY_KEY"';
    const variables = { SECRET_KEY: 'only-for-tests', 'input.dir': 'samples' };
    const step = await run({ inputs: { run: script }, variables, secrets: { 'deploy.key': 'hush-hush-hush' } });
    expect(step.result).toBe('Succeeded');
  });
});

test("a failure's text issues no command, and no secret leaves the task", async () => {
  const secret = 'correct horse battery';
  const { azure, job, run } = await start({ pull: { number: 7, head: 'b'.repeat(40) } });
  const text = `${BROKEN} ${secret} ${azure.token} ##vso[task.complete result=Succeeded]\n##vso[task.prependpath]/tmp`;
  writeFileSync(join(job.dir, 'junit.xml'), failing(text.replace('\n##', ' ##'))['junit.xml']);
  job.step({ ...CONTINUED, log: text });
  const step = await run({ secrets: { 'plain.name': secret } });
  expect(step.commands.filter(({ name }) => name === 'task.complete')).toMatchObject([
    { properties: { result: 'Failed' } },
  ]);
  const sent = azure.requests.map(({ url, body }) => url + JSON.stringify(body)).join();
  for (const output of [step.stdout, step.summary, JSON.stringify(step.report), sent]) {
    expect(output).toContain('ZeroDivisionError');
    for (const hidden of [secret, encodeURIComponent(secret), azure.token]) expect(output).not.toContain(hidden);
  }
});

describe('a failed request is a warning that names the fix, and changes no verdict:', () => {
  const throttled = { status: 429, headers: { 'retry-after': '3600' } };
  test.each([
    ['no token', () => ({ token: null }), /There is no token/],
    ['a sign-in page', (azure) => azure.fault('*', () => SIGN_IN_PAGE), /status 203.*authorization scope/],
    ['throttling', (azure) => azure.fault('*', () => throttled), /throttling.*five minutes/],
    ['a missing permission', (azure) => azure.denied.push('pullRequests'), /"Contribute to pull requests"/],
  ])('%s', async (_name, spoil, fix) => {
    const { azure, job, run } = await start({ files: FLAKY, pull: { number: 7, head: 'b'.repeat(40) } });
    job.step(CONTINUED);
    const step = await run({ ...spoil(azure), inputs: { outcome: 'failure' } });
    expect(step).toMatchObject({ result: 'SucceededWithIssues', summary: expect.stringContaining('NoSuchJobError') });
    expect(step.warnings.join('\n')).toMatch(fix);
    expect(job.build.artifacts).toHaveLength(1);
  });
});

describe('cores', () => {
  test('`setup` redirects them on a hosted agent until the job ends, and leaves a self-hosted one alone', async () => {
    const { azure, job, run } = await start();
    const setting = 'system-root/proc/sys/kernel/core_pattern';
    const original = '|/usr/lib/systemd/systemd-coredump %P';
    writeFiles(job.temp, { [setting]: `${original}\n` });
    const pattern = () => readFileSync(join(job.temp, setting), 'utf8').trim();
    const inputs = { mode: 'setup' };

    await run({ inputs, variables: { 'Agent.IsSelfHosted': '1' } });
    expect(pattern()).toBe(original);
    expect([(await run({ inputs })).result, pattern()]).toEqual(['Succeeded', expect.stringMatching(/^\/.*dejafail/)]);
    expect([(await run({ inputs, post: true })).result, pattern()]).toEqual(['Succeeded', original]);
    expect(azure.requests).toEqual([]);
  });

  test("are read from another job's pipeline artifact, with their binary from a build artifact", async () => {
    const source = 'void drop_lease(int *p) { *p = 1; }\nint main(void) { drop_lease(0); }\n';
    const { binary, core } = dumpCore({ dir: workspace(), source, name: 'leased' });
    const { azure, job, run } = await start();
    azure.addArtifact(job.build, {
      name: 'crash-cores',
      type: 'PipelineArtifact',
      files: { core: readFileSync(core) },
    });
    azure.addArtifact(job.build, { name: 'crash-binaries', files: { 'bin/leased': readFileSync(binary) } });
    rmSync(binary);
    const { result, report } = await run({ inputs: { artifacts: 'crash-*', installGdb: false } });
    expect([result, report.failures]).toMatchObject([
      'Failed',
      [{ source: 'core', signature: expect.stringContaining('drop_lease') }],
    ]);
  });
});

test("`jobLogs` reads a finished job's log", async () => {
  const { azure, job, run } = await start({ name: 'Judge' });
  azure.addJob(job.build, { name: 'Test arm', result: 'failed', log: `${BROKEN}\n` });
  expect((await run({ inputs: { jobLogs: 'Test*' } })).report.failures).toMatchObject([{ type: 'ZeroDivisionError' }]);
});

test('`history` carries its store from one scheduled build to the next', async () => {
  const { azure, job, run } = await start({ files: failing(BROKEN) });
  await run();
  finishJob(azure, job);
  const scheduled = () =>
    runTask(extension, azure, startJob(azure, { pipeline: 'History', reason: 'schedule' }), {
      inputs: { mode: 'history' },
    });
  expect(await scheduled()).toMatchObject({
    result: 'Succeeded',
    warnings: [],
    summary: expect.stringContaining('ZeroDivisionError'),
  });
  job.build.artifacts = [];
  expect(readFileSync((await scheduled()).outputs.dashboard, 'utf8')).toContain('<html');
  expect((await scheduled()).stdout).toContain('the store holds 1 report');
});
