import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { git } from './git.js';

export interface Checkout {
  root: string;
  /** Relative to `root`, with forward slashes. */
  tracked: ReadonlySet<string>;
}

/** The top folder of the checkout that holds `dir`. */
export function findCheckoutRoot(dir: string): string | null {
  for (let folder = dir; ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
    if (dirname(folder) === folder) return null;
  }
}

async function listFiles(root: string, args: readonly string[]): Promise<Set<string> | null> {
  const { code, stdout } = await git(root, ['ls-files', '-z', ...args]);
  return code === 0 ? new Set(stdout.split('\0').slice(0, -1)) : null;
}

/** Null if git is missing or cannot read it. */
export async function readCheckout(root: string): Promise<Checkout | null> {
  const tracked = await listFiles(root, []);
  return tracked && { root, tracked };
}

/** Tracked reports and logs that differ from the commit: the job wrote over them, so they are no longer fixtures. */
export async function rewrittenEvidence({ root }: Checkout): Promise<Set<string>> {
  return (await listFiles(root, ['--modified', '--', '*.xml', '*.log'])) ?? new Set();
}
