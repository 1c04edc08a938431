import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { liveProcess, sendSignal } from '../../src/capture/processes.js';
import { CLI } from '../support/cli.js';
import { compile, DEADLOCK, fakeSystem, kernelDumpsHere, NULL_READ } from '../support/cores.js';
import { pidsIn, run } from '../support/run.js';
import { workspace } from '../support/workspace.js';

describe('a command that ends', () => {
  it('has its output passed on, cores allowed, and nothing left behind', async () => {
    const script = 'echo out; echo err >&2; [ "$(ulimit -c)" = "$(ulimit -Hc)" ]';
    const { code, stderr, report, temp } = await run(workspace(), ['--', 'sh', '-c', script]);
    expect([code, report.ok, readdirSync(temp)]).toEqual([0, true, []]);
    expect(stderr.split('\n').sort()).toEqual(['', 'err', 'out']);
  });

  it('fails the job by its exit code, with its log kept and read', async () => {
    const dir = workspace();
    const script = "printf 'fatal: no '; sleep 0.1; echo noise >&2; sleep 0.1; echo such ring; exit 3";
    const { code, report } = await run(dir, ['--log', 'tests.log', 'sh', '-c', script]);
    expect(code).toBe(1);
    expect(report.failures).toMatchObject([{ verdict: 'new', message: expect.stringContaining('no such ring') }]);
    expect(readFileSync(join(dir, 'tests.log'), 'utf8')).toBe('noise\nfatal: no such ring\n');
  });

  it('gives its core, or says why there is none', async () => {
    const dir = workspace();
    compile({ dir, name: 'app', source: NULL_READ });
    const { report } = await run(dir, ['./app']);
    expect(report.incomplete).toMatchObject([{ reason: expect.stringContaining('died of SIGSEGV') }]);
    if (kernelDumpsHere()) expect(report.failures).toMatchObject([{ source: 'core', location: { line: 3 } }]);

    const lost = await run(workspace(), ['sh', '-c', 'exit 139'], { system: fakeSystem('|/usr/share/apport/apport') });
    expect(lost.report.warnings).toContainEqual(expect.stringMatching(/died of SIGSEGV and left no core.*apport/));
  });

  it('is not waited for past its end by a daemon that holds its output', async () => {
    const { code, stderr } = await run(workspace(), ['sh', '-c', 'sleep 600 & echo pid $!']);
    const [daemon] = pidsIn(stderr);
    onTestFinished(() => void sendSignal(daemon, 'SIGKILL'));
    expect([code, liveProcess(daemon)?.name]).toEqual([0, 'sleep']);
  });

  it('blocks if its output cannot be kept, and still shows it', async () => {
    const { code, stderr, report } = await run(workspace(), ['--log', '/dev/full', 'echo', 'still shown']);
    expect([code, stderr]).toEqual([1, 'still shown\n']);
    expect(report.incomplete).toContainEqual(expect.objectContaining({ reason: expect.stringContaining('ENOSPC') }));
  });

  it('is not started under bad rules', async () => {
    const dir = workspace({ '.github/dejafail.yml': 'rules: [{ nonsense: 1 }]' });
    expect([(await run(dir, ['touch', 'ran'])).code, existsSync(join(dir, 'ran'))]).toEqual([2, false]);
  });

  it('has core_pattern changed only on request, and only while it runs', async () => {
    const system = fakeSystem('|/handler');
    const show = ['cat', join(system.root, 'proc/sys/kernel/core_pattern')];
    expect((await run(workspace(), show, { system })).stderr).toBe('|/handler\n');
    expect((await run(workspace(), ['--core-pattern', ...show], { system })).stderr).toMatch(
      /^\/.*dejafail-cores\/core.%e/m,
    );
    expect(system.pattern()).toBe('|/handler');
  });
});

it('passes a signal on, and blocks even if the command then exits with 0', async () => {
  const script = "trap 'echo cleaned up; exit 0' TERM; echo ready; while :; do sleep 0.05; done";
  const env = { PATH: process.env.PATH, TMPDIR: workspace(), ...fakeSystem().env };
  const child = spawn(process.execPath, [CLI, 'run', 'sh', '-c', script], { cwd: workspace(), env });
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
    if (output === 'ready\n') child.kill('SIGTERM');
  });
  expect((await once(child, 'close'))[0]).toBe(1);
  expect(output).toMatch(/cleaned up.*interrupted by SIGTERM/s);
});

describe('a command that hangs', () => {
  it('gives one cause under its wrappers, whatever the order of its threads, and is ended', async () => {
    const dir = workspace({ 'test.sh': 'trap "echo make: Error 143; exit 2" TERM\n./app "$@" | cat' });
    compile({ dir, name: 'app', source: DEADLOCK });
    const commands = [
      ['sh', 'test.sh'],
      ['./app', 'hunter2'],
    ];
    const [wrapped, bare] = await Promise.all(commands.map((command) => run(dir, ['--timeout', '1s', ...command])));
    const { fingerprint } = bare.report.failures[0];
    expect(wrapped.report).toMatchObject({
      failures: [{ message: 'Hung in flush, rotate', fingerprint, crash: { hang: true }, location: { path: 'app.c' } }],
      incomplete: [{ kind: 'stopped', reason: expect.stringContaining('timed out after 1s') }],
    });
    expect(wrapped.report.failures[0].trace).toContain('Waiting for it');
    expect(readFileSync(/output is in (.*)/.exec(wrapped.stderr)[1], 'utf8')).toMatch(/^pid \d+\n$/);
    expect(bare.stdout).not.toContain('hunter2');
    expect(pidsIn(wrapped.stderr + bare.stderr).map(liveProcess)).toEqual([null, null]);
  });
});
