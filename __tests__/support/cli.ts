import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/**
 * Runs a Node script with no environment but PATH and `env`, so that the CI running these tests does not leak in. An
 * empty folder stands in for `/`, so that no test can change this machine's `core_pattern`.
 */
export function runNode(args, { cwd, env = {} } = {}) {
  const systemRoot = mkdtempSync(join(tmpdir(), 'dejafail-root-'));
  const options = {
    cwd,
    env: { PATH: process.env.PATH, DEJAFAIL_SYSTEM_ROOT: systemRoot, ...env },
    maxBuffer: 2 ** 28,
  };
  return new Promise((resolve) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  }).finally(() => rmSync(systemRoot, { recursive: true, force: true }));
}

/** Runs the built CLI. */
export function dejafail(args, options) {
  return runNode([CLI, ...args], options);
}

/** Triages `dir` with the built CLI, and gives the report beside the exit code. */
export async function triageDir(dir, args = [], env = {}) {
  const result = await dejafail(['triage', '.', '--json', ...args], { cwd: dir, env });
  if (!result.stdout) throw new Error(`no report (exit ${result.code}): ${result.stderr}`);
  return { ...result, report: JSON.parse(result.stdout) };
}
