// Times a whole triage of real cores against the loop over gdb that a project would write for itself.
// Usage: npm run bench:cores [-- CORES [ROUNDS]]
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const [cores = 20, rounds = 5] = process.argv.slice(2).map(Number);

const DAEMON = `#include <pthread.h>
#include <unistd.h>
struct ring { int head; } *shared;
void *idle(void *unused) { pause(); }
int ring_pop(struct ring *ring) { return ring->head; }
int main(void) {
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 1 << 17);
  for (int i = 0; i < 8; i++) pthread_create(&thread, &small, idle, 0);
  usleep(20000);
  return ring_pop(shared);
}
`;
const LOOP = `for core in core.*; do gdb -batch -ex 'thread apply all bt full' ringd "$core"; done`;

function dumpCores(dir) {
  writeFileSync(join(dir, 'ringd.c'), DAEMON);
  execFileSync('gcc', ['-g', '-w', '-pthread', '-o', 'ringd', 'ringd.c'], { cwd: dir });
  // gdb writes the cores, so that the machine's core_pattern does not matter.
  const commands = Array.from({ length: cores }, (_, at) => ['run', `generate-core-file core.${at}`, 'kill']);
  const script = ['set debuginfod enabled off', ...commands.flat()].flatMap((command) => ['-ex', command]);
  execFileSync('gdb', ['-nx', '-batch', ...script, './ringd'], { cwd: dir, stdio: 'ignore' });
}

/** The processor time of our finished children, which other work on the machine hardly changes. */
function childSeconds() {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

/** Seconds that the command took. `countRead` must find every core's crash in its output. */
function time(dir, [program, ...args], countRead) {
  const [start, used] = [performance.now(), childSeconds()];
  const options = { cwd: dir, env: { PATH: process.env.PATH }, encoding: 'utf8', maxBuffer: 2 ** 30 };
  const { stdout } = spawnSync(program, args, options);
  const seconds = { wall: (performance.now() - start) / 1000, processor: childSeconds() - used };
  if (countRead(stdout) !== cores) throw new Error(`${program} read ${countRead(stdout)} of ${cores} cores`);
  return seconds;
}

const median = (runs, clock) => runs.map((run) => run[clock]).sort((a, b) => a - b)[runs.length >> 1];
const inLoop = (output) => output.match(/^#1 .* in main /gm)?.length;
const inReport = (output) =>
  JSON.parse(output).failures.filter(({ frames }) => frames[0]?.function === 'ring_pop').length;

const dir = mkdtempSync(join(tmpdir(), 'dejafail-bench-'));
try {
  dumpCores(dir);
  const [loop, triage] = [[], []];
  for (let round = 0; round < rounds; round++) {
    loop.push(time(dir, ['sh', '-c', LOOP], inLoop));
    triage.push(time(dir, [process.execPath, CLI, 'triage', '.', '--json'], inReport));
  }
  console.log(`${cores} cores of 9 threads, median of ${rounds}; ${availableParallelism()} × ${cpus()[0]?.model}`);
  for (const clock of ['wall', 'processor']) {
    const [theirs, ours] = [median(loop, clock), median(triage, clock)];
    console.log(
      `${clock} time: loop ${theirs.toFixed(2)} s, dejafail ${ours.toFixed(2)} s, ${(ours / theirs).toFixed(2)}×`,
    );
  }
  process.exitCode = median(triage, 'wall') <= median(loop, 'wall') ? 0 : 1;
} finally {
  rmSync(dir, { recursive: true, force: true });
}
