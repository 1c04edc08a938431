import type { Run } from '../../model/report.js';
import type { CodeReview, Issue } from '../../model/tracker.js';
import type { Ancestry } from '../../model/verdict.js';
import type { Finding } from '../answer.js';
import { ask, type TrackerSession } from './session.js';

export interface TestedCode {
  run: Run;
  code: CodeReview | null;
  ancestry: Ancestry;
}

const LOSS = 'A failure that matches a closed issue is called known, though it may be a regression.';

/** A fork or a pull request may call its branch `main` too. */
export function isOnDefaultBranch({ branch, defaultBranch, event, fork, pullRequest }: Run): boolean {
  const proposed = fork || pullRequest !== undefined || event === 'pull-request' || event === 'merge-queue';
  return branch !== null && branch === defaultBranch && !proposed;
}

/** Whether the tested code has the fix for an issue that was closed as completed. */
export async function placeFix(
  session: TrackerSession,
  issue: Issue,
  { run, code, ancestry }: TestedCode,
): Promise<Finding> {
  const { commit } = run;
  const unplaced = {
    holds: false,
    reason: `${issue.label} is closed, and whether the tested code has its fix could not be told`,
  };
  const fix = await ask(session, LOSS, () => session.reader.closingCommit(issue));
  if (fix === undefined) return unplaced;
  if (fix !== null) {
    // A shallow clone cannot tell, and the service can.
    const contained =
      (await ancestry(fix)) ?? (code && commit ? await ask(session, LOSS, () => code.contains(commit, fix)) : null);
    if (contained === null || contained === undefined) return unplaced;
    const has = contained ? 'has' : 'does not have';
    return { holds: contained, reason: `${issue.label} was fixed by ${fix.slice(0, 7)}, which the tested code ${has}` };
  }
  if (!isOnDefaultBranch(run)) {
    return {
      holds: false,
      reason: `${issue.label} was closed by no commit, so its fix can be placed only on the default branch`,
    };
  }
  const time = code && commit && issue.closedAt ? await ask(session, LOSS, () => code.commitTime(commit)) : null;
  if (!time || !issue.closedAt) return unplaced;
  const later = Date.parse(time) > Date.parse(issue.closedAt);
  return { holds: later, reason: `${issue.label} was closed ${later ? 'before' : 'after'} the tested commit was made` };
}
