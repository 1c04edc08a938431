import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { liveProcess } from '../../src/capture/processes.js';
import { compile, DEADLOCK, fakeSystem, kernelDumpsHere, pathWith, standIn } from '../support/cores.js';
import { pidsIn, run } from '../support/run.js';
import { workspace } from '../support/workspace.js';

describe('a command that hangs', () => {
  it('gives the assertion of a process that froze as it aborted, even one that left the session', async () => {
    const source = `#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
void freeze(int signal) { for (;;) pause(); }
void verify(int length) { assert(length > 0); }
int main(void) {
  if (fork()) return 0;
  setsid();
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  dprintf(1, "pid %d\\n", getpid());
  close(2);
  signal(SIGABRT, freeze);
  verify(0);
}`;
    const dir = workspace();
    compile({ dir, name: 'app', source });
    const { report, stderr } = await run(dir, ['--timeout', '1s', 'sh', '-c', './app; exec sleep 600']);
    expect(report.failures).toMatchObject([
      { message: expect.stringContaining("Assertion `length > 0' failed"), location: { line: 7 } },
    ]);
    expect(pidsIn(stderr).map(liveProcess)).toEqual([null]);
  });

  it('is made to dump a core where gdb may not attach, or else says why it has no stacks', async () => {
    const dir = workspace();
    compile({ dir, name: 'app', source: DEADLOCK });
    const [tools, gdb] = [workspace(), join(pathWith('gdb'), 'gdb')];
    standIn(
      join(tools, 'gdb'),
      `case "$*" in *--pid=*) echo 'ptrace: Operation not permitted.' >&2; exit 1;; esac; exec ${gdb} "$@"`,
    );
    const options = {
      system: fakeSystem('core', { 'proc/sys/kernel/yama/ptrace_scope': '1\n' }),
      env: { PATH: `${tools}:${process.env.PATH}` },
    };
    const [dumped, lost] = await Promise.all([
      run(dir, ['--timeout', '1s', './app'], options),
      run(workspace(), ['--timeout', '1s', 'sh', '-c', `ulimit -c 0; exec ${dir}/app`], options),
    ]);
    expect(dumped.report.failures).toMatchObject([
      { message: kernelDumpsHere() ? 'Hung in flush, rotate' : 'The command timed out after 1s' },
    ]);
    expect(lost.report.failures).toMatchObject([{ message: 'The command timed out after 1s', blocking: true }]);
    expect(lost.report.warnings).toEqual([expect.stringContaining('ptrace_scope is 1')]);
  });

  it('has the named daemons dumped through sudo, and left running', async () => {
    const name = `ringd${process.pid}`;
    const dir = workspace({ '.github/dejafail.yml': `daemons: [${name}]\nrules: []` });
    const daemon = spawn(compile({ dir, name, source: DEADLOCK }));
    onTestFinished(() => void daemon.kill('SIGKILL'));
    const system = fakeSystem();
    const { report } = await run(dir, ['--sudo', '--since', '1m', '--timeout', '1s', 'sleep', '600'], { system });
    expect(report.failures.map(({ message }) => message)).toContain('Hung in flush, rotate');
    expect(system.sudoLog()).toContainEqual(expect.stringMatching(/gdb$/));
    expect(liveProcess(daemon.pid)).not.toBeNull();
  });
});
