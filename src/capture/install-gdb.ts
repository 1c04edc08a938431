import { existsSync } from 'node:fs';
import { asRoot, systemPath } from '../evidence/cores/machine.js';
import { runProgram } from '../evidence/cores/run-program.js';
import type { Logger } from '../model/logger.js';

const STEP_TIMEOUT_MS = 3 * 60_000;
const MAX_OUTPUT_BYTES = 16 * 2 ** 20;

/** `refresh` is tried only if installing fails, since it takes longer than installing does. */
const MANAGERS: readonly { path: string; install: string[]; refresh?: string[] }[] = [
  {
    path: '/usr/bin/apt-get',
    install: ['install', '-y', '-q', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=60', 'gdb'],
    refresh: ['update', '-q'],
  },
  { path: '/usr/bin/dnf', install: ['install', '-y', 'gdb'] },
  { path: '/usr/bin/yum', install: ['install', '-y', 'gdb'] },
  { path: '/usr/bin/zypper', install: ['--non-interactive', 'install', 'gdb'] },
  { path: '/sbin/apk', install: ['add', '--no-cache', 'gdb'] },
];

/** Throws with the package manager's complaint. */
export async function installGdb(log: Logger): Promise<void> {
  const manager = MANAGERS.find(({ path }) => existsSync(systemPath(path)));
  if (!manager) throw new Error('no known package manager is here.');
  log.info('Installing gdb to read the cores.');
  const run = async (args: readonly string[]): Promise<string | null> => {
    const command = asRoot(['env', 'DEBIAN_FRONTEND=noninteractive', systemPath(manager.path), ...args]);
    return (await runProgram(command, { timeoutMs: STEP_TIMEOUT_MS, maxBytes: MAX_OUTPUT_BYTES })).problem;
  };
  let problem = await run(manager.install);
  if (problem && manager.refresh) {
    await run(manager.refresh);
    problem = await run(manager.install);
  }
  if (problem) throw new Error(problem);
}
