import { findCheckoutRoot } from '../../evidence/checkout.js';
import { git } from '../../evidence/git.js';
import type { Run } from '../../model/report.js';
import type { Ancestry } from '../../model/verdict.js';
import { gitAncestry } from '../../triage/git-ancestry.js';
import type { Step } from './step.js';

async function askService({ tracker }: Step, commit: string | null, fix: string): Promise<boolean | null> {
  // Not knowing waives nothing, and the verdict's reason says so.
  return tracker && commit ? tracker.code.contains(commit, fix).catch(() => null) : null;
}

/** For a run whose code is not checked out here. */
export function runAncestry(step: Step, { commit, event }: Run): Ancestry {
  return async (fix) => {
    const contained = await askService(step, commit, fix);
    // A pull request is tested merged with its base, which may have a fix that its head lacks.
    return contained === false && event === 'pull-request' ? null : contained;
  };
}

/**
 * A job's checkout is usually shallow, and then the service is asked: about what is checked out, which on a pull
 * request or with a `ref:` of its own is not the run's commit.
 */
export function checkoutAncestry(step: Step, dir: string): Ancestry {
  const local = gitAncestry(dir);
  return async (fix) => {
    const known = await local(fix);
    if (known !== null) return known;
    const root = findCheckoutRoot(dir);
    const head = root && (await git(root, ['rev-parse', 'HEAD']));
    return head && head.code === 0 ? askService(step, head.stdout.trim(), fix) : runAncestry(step, step.host.run)(fix);
  };
}
