import { dejafail } from './cli.js';
import { fakeSystem } from './cores.js';
import { workspace } from './workspace.js';

/** `dejafail run --json` in `dir`, on a machine whose settings are files of the test's. */
export async function run(dir, args, { system = fakeSystem(), env = {} } = {}) {
  const temp = workspace();
  const result = await dejafail(['run', '--json', ...args], { cwd: dir, env: { ...system.env, TMPDIR: temp, ...env } });
  return { ...result, temp, report: result.stdout ? JSON.parse(result.stdout) : null };
}

/** The processes that printed `pid 123`. */
export const pidsIn = (text) => [...text.matchAll(/^pid (\d+)/gm)].map((match) => Number(match[1]));
