import { adoptedIn } from '../link/adoption.js';
import { type Cause, groupCauses } from '../model/causes.js';
import type { Report, Run } from '../model/report.js';
import type { Issue, IssueTracker } from '../model/tracker.js';
import type { IssueRef } from '../model/verdict.js';
import { draftIssue } from '../render/issue-draft.js';
import type { Session } from './session.js';

const MAX_ISSUES_FILED = 3;
const MAX_PAGES = 3;
const TRACE_BYTES = 8000;
/** Reaches back past the moment when the job read the issues, whatever its clock says. */
const LOOK_BACK_MS = 60 * 60 * 1000;

/** An unread core is never linked, and a bare failed step names no cause: either would be filed again and again. */
function isFileable({ lead }: Cause): boolean {
  const vague = lead.source === 'job' || (lead.source === 'core' && lead.frames.length === 0);
  return lead.verdict === 'new' && lead.issue === null && !lead.fallout && !vague;
}

/** What another run may have filed since this one read the issues. */
async function listSince(issues: IssueTracker, since: string): Promise<Issue[]> {
  const found: Issue[] = [];
  let page: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const { items, next } = await issues.listIssues({ since, page });
    found.push(...items);
    if (next === null) return found.sort((a, b) => a.number - b.number);
    page = next;
  }
  throw new Error('too many issues changed during the run to rule out a duplicate.');
}

const adopts = (issue: Issue, fingerprint: string): boolean => adoptedIn(issue.body).includes(fingerprint);

/** Files the first `new` causes of a run on the default branch, and gives their issues by fingerprint. */
export async function fileIssues(
  report: Report,
  run: Run,
  issues: IssueTracker,
  session: Session,
): Promise<Map<string, IssueRef>> {
  const filed = new Map<string, IssueRef>();
  const causes = groupCauses(report.failures).filter(isFileable);
  if (causes.length === 0) return filed;
  if (!report.issuesRead?.complete) throw new Error('not all issues were read, so a duplicate cannot be ruled out.');

  const times = [run, ...(report.jobs ?? []).flatMap((job) => job.run ?? [])].map(({ time }) => Date.parse(time));
  const since = new Date(Math.min(...times) - LOOK_BACK_MS).toISOString();
  const start = performance.now();
  const before = await listSince(issues, since);
  // The limit is applied first, so that racing runs and a repeated step choose the same causes.
  const chosen = causes.slice(0, MAX_ISSUES_FILED);
  const unfiled = chosen.filter(({ lead }) => !before.some((issue) => adopts(issue, lead.fingerprint)));
  for (const cause of unfiled) {
    const draft = { ...draftIssue(cause, run, TRACE_BYTES), labels: [...session.settings.issueLabels] };
    // After a lost answer the listing below finds the issue; failing that, the next run files it.
    const issue = await session.attempt('confirm that an issue was filed', () => issues.file(draft));
    if (!issue) break;
    if (!session.settings.dryRun) filed.set(cause.lead.fingerprint, issue);
  }
  if (session.settings.dryRun) return filed;

  if (unfiled.length > 0) await session.pause(performance.now() - start, 0);
  const after =
    unfiled.length === 0 ? before : await session.attempt('look for duplicates', () => listSince(issues, since));
  for (const { lead } of chosen) {
    const copies = (after ?? []).filter((issue) => adopts(issue, lead.fingerprint));
    const original = copies.find(({ state }) => state !== 'duplicate');
    if (!original) continue;
    const mine = filed.get(lead.fingerprint);
    filed.set(lead.fingerprint, original);
    const duplicate = copies.find(({ number }) => number === mine?.number && number > original.number);
    if (duplicate)
      await session.attempt(`close ${duplicate.label}`, () => issues.closeAsDuplicate(duplicate, original));
  }
  return filed;
}
