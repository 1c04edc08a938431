import { execFileSync, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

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
