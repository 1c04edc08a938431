import { findCheckoutRoot } from '../evidence/checkout.js';
import { git } from '../evidence/git.js';
import type { Ancestry } from '../model/verdict.js';

async function headContains(dir: string, commit: string): Promise<boolean | null> {
  const root = findCheckoutRoot(dir);
  if (!root || !/^[0-9a-f]{7,64}$/i.test(commit)) return null;
  const { code } = await git(root, ['merge-base', '--is-ancestor', commit, 'HEAD']);
  if (code !== 1) return code === 0 ? true : null;
  // A shallow clone may hold both commits without the history that joins them.
  const shallow = await git(root, ['rev-parse', '--is-shallow-repository']);
  return shallow.stdout.trim() === 'false' ? false : null;
}

/** Asks the checkout that holds `dir`, once for each commit. */
export function gitAncestry(dir: string): Ancestry {
  const answers = new Map<string, Promise<boolean | null>>();
  return (commit) => {
    const answer = answers.get(commit) ?? headContains(dir, commit);
    answers.set(commit, answer);
    return answer;
  };
}
