import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, realpathSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { liftCoreLimit } from '../../src/capture/core-limit.js';
import { coreSettingsFor, redirectCores, restoreMachine, setUpCores } from '../../src/commands/setup.js';
import { runAction } from '../support/action.js';
import { ROOT } from '../support/cli.js';
import { compile, crash, DEADLOCK, fakeSystem, NULL_READ, standIn, useEnv } from '../support/cores.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { workspace } from '../support/workspace.js';

const SYSTEMD = '|/usr/lib/systemd/systemd-coredump %P %u';
const OURS = /\/var\/tmp\/dejafail-cores\/core\.%e\.%p\.%t$/;

function job(sharedMachine = false) {
  const said = [];
  const log = { info: (text) => said.push(text), warning: (text) => said.push(`warning: ${text}`), progress() {} };
  return { temp: workspace(), sharedMachine, jobStart: null, log, said };
}

function machine(pattern = SYSTEMD, files = {}) {
  const system = fakeSystem(pattern, files);
  useEnv(system.env);
  return system;
}

describe('core_pattern', () => {
  it('is redirected on a hosted machine, and restored', async () => {
    const [system, host] = [machine(), job()];
    await setUpCores(host, {});
    await setUpCores(host, {});
    expect(system.pattern()).toMatch(OURS);
    expect(statSync(join(system.root, 'var/tmp/dejafail-cores')).mode & 0o7777).toBe(0o1777);
    expect((await coreSettingsFor(host, {})).since).toBeGreaterThan(Date.now() - 60_000);
    await restoreMachine(host);
    await restoreMachine(host);
    expect([system.pattern(), system.sudoLog()]).toEqual([SYSTEMD, ['sh', 'sh']]);
  });

  it('is left alone on a shared machine, where gdb is not installed either', async () => {
    const [system, host] = [machine(), job(true)];
    await setUpCores(host, {});
    await restoreMachine(host);
    expect([system.pattern(), system.sudoLog()]).toEqual([SYSTEMD, []]);
    expect(host.said.join()).toContain('core-pattern: true');
    expect((await coreSettingsFor(host, {})).coreOptions.installGdb).toBeUndefined();
  });

  it('is restored by the last of the jobs that share it', async () => {
    const [system, jobs] = [machine(), [job(true), job(true), job(true)]];
    await Promise.all(jobs.map((host) => redirectCores(host, { changeCorePattern: true }, process.pid)));
    await Promise.all(jobs.slice(0, 2).map(restoreMachine));
    expect(system.pattern()).toMatch(OURS);
    await restoreMachine(jobs[2]);
    expect(system.pattern()).toBe(SYSTEMD);
  });

  it('is not held by a job that died', async () => {
    const [system, host] = [machine(), job()];
    await redirectCores(job(), {}, spawnSync('true').pid);
    await redirectCores(host, {}, process.pid);
    await restoreMachine(host);
    expect(system.pattern()).toBe(SYSTEMD);
  });

  it('keeps what somebody else set meanwhile', async () => {
    const [system, host] = [machine(), job()];
    await redirectCores(host, {}, process.pid);
    writeFileSync(join(system.root, 'proc/sys/kernel/core_pattern'), '/theirs/%p\n');
    await restoreMachine(host);
    expect(system.pattern()).toBe('/theirs/%p');
  });
});

describe('where set-up cannot work, it says what to do', () => {
  const refusals = {
    'without sudo': [
      ({ env }) => standIn(env.DEJAFAIL_SUDO, 'echo "sudo: a password is required" >&2; exit 1'),
      /a password is required.*allow sudo/,
    ],
    'in a container': [({ root }) => writeFileSync(join(root, '.dockerenv'), ''), /In a container.*--privileged/],
    'with a link in place of its folder': [
      ({ root }) => {
        mkdirSync(join(root, 'var/tmp'), { recursive: true });
        symlinkSync(workspace(), join(root, 'var/tmp/dejafail-cores'));
      },
      /belongs to another user/,
    ],
  };
  it.each(Object.keys(refusals))('%s', async (name) => {
    const [system, host, [prepare, advice]] = [machine(), job(), refusals[name]];
    prepare(system);
    await setUpCores(host, {});
    await restoreMachine(host);
    expect(system.pattern()).toBe(SYSTEMD);
    expect(host.said.filter((line) => line.startsWith('warning')).join()).toMatch(advice);
    expect(host.said.join()).not.toContain('could not be restored');
  });

  it('on another system', async () => {
    const host = job();
    useEnv({ DEJAFAIL_SYSTEM_ROOT: workspace() });
    await setUpCores(host, {});
    expect(host.said).toEqual([expect.stringContaining('Linux only')]);
  });

  it('for a process whose limit cannot be lifted', async () => {
    const system = machine();
    expect(await liftCoreLimit(spawnSync('true').pid, true)).toMatch(/prlimit/);
    expect(system.sudoLog()).toEqual(['prlimit']);
  });
});

describe('the Action', () => {
  it("reads a core from set-up's folder, and restores the machine in its post step", async () => {
    const [hub, system, dir, temp] = [await startFakeGitHub(), fakeSystem(SYSTEMD), workspace(), workspace()];
    const step = { dir, temp, env: system.env };
    const setup = await runAction(hub, { ...step, inputs: { mode: 'setup' } });
    expect([setup.code, system.pattern()]).toEqual([0, expect.stringMatching(OURS)]);
    crash({
      binary: compile({ dir, name: 'app', source: NULL_READ }),
      core: system.pattern().replace(/%e.*/, 'app.7'),
    });
    const { code, report } = await runAction(hub, step);
    expect([code, report.failures]).toMatchObject([1, [{ source: 'core', location: { path: 'app.c', line: 3 } }]]);
    await runAction(hub, { ...step, inputs: { mode: 'setup' }, post: true });
    expect(system.pattern()).toBe(SYSTEMD);
  });

  it("lifts the limit of the runner's worker for the steps that follow", async () => {
    const { env } = await runAction(await startFakeGitHub(), { inputs: { mode: 'setup' }, env: fakeSystem().env });
    const worker = join(workspace(), 'Runner.Worker');
    copyFileSync(realpathSync('/bin/sh'), worker);
    const script = `ulimit -S -c 0; "$@" >/dev/null; sh -c 'echo $(ulimit -c) $(ulimit -Hc)'`;
    const args = ['-c', script, 'worker', process.execPath, join(ROOT, 'dist/action.js')];
    const [soft, hard] = execFileSync(worker, args, { env: { PATH: process.env.PATH, ...env }, encoding: 'utf8' })
      .trim()
      .split(' ');
    expect(soft).toBe(hard);
  });

  it('runs a script, and gives the stacks of its hang', async () => {
    const [hub, dir] = [await startFakeGitHub(), workspace()];
    compile({ dir, name: 'app', source: DEADLOCK });
    const inputs = { run: 'echo "::error::forged"\n./app', timeout: '1s' };
    const { code, report, commands } = await runAction(hub, { dir, inputs, env: fakeSystem().env });
    expect([code, report.failures]).toMatchObject([1, [{ message: 'Hung in flush, rotate' }]]);
    expect(commands.filter(({ message }) => message === 'forged')).toEqual([]);
  });
});
