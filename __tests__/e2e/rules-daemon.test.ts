import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { triageDir } from '../support/cli.js';
import { compile, kernelDumpsHere } from '../support/cores.js';
import { workspace } from '../support/workspace.js';

const DAEMON = `#include <stdio.h>
#include <string.h>
void drop_job(int *job) { *job = 0; }
int main(void) {
  char line[64];
  while (fgets(line, sizeof line, stdin)) {
    puts("ok");
    fflush(stdout);
    if (!strcmp(line, "cancel\\n")) drop_job(0);
  }
}
`;
const CLIENT = 'void print_job(int *job) { *job = 0; }\nint main(void) { print_job(0); }\n';

/** Where the kernel leaves no core in the working folder, gdb runs each program and saves one. */
const suite = (byGdb) => `import os, queue, resource, subprocess, threading, time, pytest

def start(binary):
    name = os.path.basename(binary)
    os.makedirs("run/" + name)
    command = [os.path.abspath(binary)]
    if ${byGdb ? 'True' : 'False'}:
        command = ["gdb", "-nx", "-batch", "-ex", "run", "-ex", "generate-core-file core", "--args"] + command
    else:
        resource.setrlimit(resource.RLIMIT_CORE, (-1, -1))
    return subprocess.Popen(command, cwd="run/" + name, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)

@pytest.fixture(scope="module")
def daemon():
    process = start("sbin/queued")
    process.answers = queue.Queue()
    listen = lambda: [process.answers.put(line) for line in process.stdout if line == b"ok\\n"]
    threading.Thread(target=listen, daemon=True).start()
    return process

def answer(daemon, seconds):
    try:
        return daemon.answers.get(timeout=seconds)
    except queue.Empty:
        raise TimeoutError("queued did not answer") from None

def test_client_lists():
    start("bin/queue").communicate()
    time.sleep(1.5)

def test_waits_unasked(daemon):
    answer(daemon, 0.5)

def test_cancels(daemon):
    time.sleep(2)
    daemon.stdin.write(b"cancel\\n")
    answer(daemon, 60)
    daemon.wait()
    time.sleep(1.5)

def test_waits_for_the_next_job(daemon):
    answer(daemon, 0.5)
`;

const RULES = `rules:
  - { id: daemon, fixed-in: 2.0, match: { crash: { binary: sbin/queued, frames: [drop_job] } } }
  - { id: client, flaky: true, match: { crash: { binary: bin/queue, frames: [print_job] } } }
`;

it("under pytest, a daemon's crash explains a later timeout, and a client's earlier crash does not", async () => {
  const dir = workspace({ 'test_queue.py': suite(!kernelDumpsHere()), '.github/dejafail.yml': RULES });
  compile({ dir, name: 'sbin/queued', source: DAEMON });
  compile({ dir, name: 'bin/queue', source: CLIENT });
  const pytest = spawnSync('pytest', ['--junitxml=junit.xml'], { cwd: dir, encoding: 'utf8' });
  expect(pytest.stdout ?? String(pytest.error)).toContain('2 failed, 2 passed');

  const { code, report } = await triageDir(dir, ['--tested-version', '1.9']);
  const byName = Object.fromEntries(report.failures.map((f) => [f.test?.split('.').at(-1) ?? f.rule, f]));
  expect(byName).toMatchObject({
    client: { source: 'core', verdict: 'flaky' },
    daemon: { source: 'core', verdict: 'expected' },
    test_waits_unasked: { verdict: 'new', fallout: false, related: [] },
    test_waits_for_the_next_job: { rule: 'daemon', verdict: 'expected', fallout: true, notes: [] },
  });
  expect(code).toBe(1);
});
