export interface GitResult {
  /** Null if git could not be run. */
  code: number | null;
  stdout: string;
}

const GIT_TIMEOUT_MS = 60_000;

/** Runs a git command that only reads, in the checkout at `root`. */
export async function git(root: string, args: readonly string[]): Promise<GitResult> {
  const { spawnSync } = await import('node:child_process');
  // In a container job the checkout belongs to another user, and git would refuse to read it.
  const settings = ['-c', `safe.directory=${root}`, '-c', 'core.fsmonitor=false', '--no-optional-locks'];
  const { status, stdout } = spawnSync('git', [...settings, ...args], {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
    timeout: GIT_TIMEOUT_MS,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return { code: status, stdout: stdout ?? '' };
}
