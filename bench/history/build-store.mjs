import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** Runs Node with an empty environment, and gives its output and wall time. */
export function timed(args) {
  const start = performance.now();
  const stdout = execFileSync(process.execPath, args, { env: {}, encoding: 'utf8', maxBuffer: 2 ** 30, stdio: 'pipe' });
  return { stdout, ms: performance.now() - start };
}

/** Writes the reports as files under `dir`, and has the built CLI add them to a store there. */
export function buildStore(dir, reports) {
  const [files, store] = [join(dir, 'reports'), join(dir, 'store')];
  mkdirSync(files, { recursive: true });
  for (const [index, report] of reports.entries()) writeFileSync(join(files, `${index}.json`), JSON.stringify(report));
  const { ms } = timed([CLI, 'history', 'add', files, '--store', store]);
  rmSync(files, { recursive: true });
  return { store, ms };
}
