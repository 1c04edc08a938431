import { execFileSync, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { workspace } from './workspace.js';

/** Compiles `source` as `dir/name`, from `dir/file` (by default `name.c`). `name` may hold folders: `sbin/ringd`. */
export function compile({ dir, source, name, flags = [], file = `${name}.c` }) {
  const binary = join(dir, name);
  for (const path of [binary, join(dir, file)]) mkdirSync(dirname(path), { recursive: true });
  writeFileSync(join(dir, file), source);
  execFileSync('gcc', ['-g', '-O0', '-w', '-pthread', '-Wl,--build-id', '-o', binary, file, ...flags], { cwd: dir });
  return binary;
}

/** Whether a crash leaves a core in the working folder here, without any change to the machine. */
export function kernelDumpsHere() {
  const pattern = readFileSync('/proc/sys/kernel/core_pattern', 'utf8');
  return !/^[|@]|\//.test(pattern) && execFileSync('sh', ['-c', 'ulimit -Hc']).toString().trim() === 'unlimited';
}

/** Runs `binary` until it crashes, and saves its core as `core`: the kernel's where that is possible, else gdb's. */
export function crash({ binary, core, args = [], env = {}, byGdb = !kernelDumpsHere() }) {
  mkdirSync(dirname(core), { recursive: true });
  const cwd = mkdtempSync(`${core}-`);
  const options = { cwd, env: { PATH: process.env.PATH, ...env }, encoding: 'utf8' };
  const commands = ['set debuginfod enabled off', 'run', 'generate-core-file core', 'kill'].flatMap((c) => ['-ex', c]);
  const result = byGdb
    ? spawnSync('gdb', ['-nx', '-batch', ...commands, '--args', binary, ...args], options)
    : spawnSync('sh', ['-c', 'ulimit -c unlimited; exec "$@"', 'sh', binary, ...args], options);
  const [dumped] = readdirSync(cwd);
  if (dumped) renameSync(join(cwd, dumped), core);
  rmSync(cwd, { recursive: true });
  if (!existsSync(core)) throw new Error(`${binary} left no core: ${result.error ?? result.stderr}`);
  return core;
}

/** Compiles C that crashes and really dumps its core, as `dir/name.core`. Gives the absolute `binary` and `core`. */
export function dumpCore({ dir, source, name, flags, file, core = `${name}.core`, ...running }) {
  const binary = compile({ dir, source, name, flags, file });
  return { binary, core: crash({ binary, core: join(dir, core), ...running }) };
}

/** Dies of SIGSEGV in `ring_pop`, called from `drain`, with the text `hunter2-in-a-local` on its stack. */
export const NULL_READ = `struct ring { int head; };
int ring_pop(struct ring *ring, const char *note) {
  return ring->head;
}
int drain(void) {
  char password[] = "hunter2-in-a-local";
  return ring_pop(0, password);
}
int main(void) { return drain(); }
`;

/** Two threads wait for each other's lock in `flush` and `rotate`. With an argument, they start in the other order. */
export const DEADLOCK = `#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
pthread_mutex_t a = PTHREAD_MUTEX_INITIALIZER, b = PTHREAD_MUTEX_INITIALIZER;
pthread_barrier_t both;
void *flush(void *_) { pthread_mutex_lock(&a); pthread_barrier_wait(&both); pthread_mutex_lock(&b); }
void *rotate(void *_) { pthread_mutex_lock(&b); pthread_barrier_wait(&both); pthread_mutex_lock(&a); }
void *idle(void *_) { pause(); }
int main(int argc, char **argv) {
  pthread_t first, second, third;
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  pthread_barrier_init(&both, 0, 2);
  if (argc > 1) pthread_create(&third, 0, idle, 0);
  pthread_create(&first, 0, argc > 1 ? rotate : flush, 0);
  pthread_create(&second, 0, argc > 1 ? flush : rotate, 0);
  printf("pid %d\\n", getpid());
  fflush(stdout);
  pthread_join(first, 0);
}
`;

/** Writes a shell script that plays the part of a program. */
export function standIn(path, script) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

/**
 * A folder for `DEJAFAIL_SYSTEM_ROOT`, so that no test reads or changes this machine's own settings. `sudo` is a
 * stand-in for `DEJAFAIL_SUDO`, which notes each command in `sudoLog` and runs it as the present user.
 */
export function fakeSystem(pattern = 'core', files = {}) {
  const root = workspace({ 'proc/sys/kernel/core_pattern': `${pattern}\n`, 'sudo.calls': '', ...files });
  const sudo = standIn(join(root, 'bin/sudo'), `shift; echo "$1" >> ${root}/sudo.calls; exec "$@"`);
  const read = (path) => readFileSync(join(root, path), 'utf8').trim();
  return {
    root,
    env: { DEJAFAIL_SYSTEM_ROOT: root, DEJAFAIL_SUDO: sudo },
    pattern: () => read('proc/sys/kernel/core_pattern'),
    sudoLog: () => read('sudo.calls').split('\n').filter(Boolean),
  };
}

/** Sets variables in this process until the running test ends. */
export function useEnv(env) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** A folder for PATH with only these of the machine's programs. */
export function pathWith(...programs) {
  const folder = workspace();
  for (const name of programs) {
    symlinkSync(
      execFileSync('sh', ['-c', `command -v ${name}`])
        .toString()
        .trim(),
      join(folder, name),
    );
  }
  return folder;
}
