import type { Report, Run } from '../model/report.js';
import type { CodeReview } from '../model/tracker.js';
import { renderPullRequestComment } from '../render/pull-request-comment.js';
import type { SummaryLinks } from '../render/summary-cause.js';
import {
  isLater,
  mergeStates,
  type PullRequestState,
  parsePullRequestState,
  shrink,
  toPart,
} from './pull-request-state.js';
import type { Session } from './session.js';
import { bodyOf, type SharedComment, settleComment } from './shared-comment.js';

const FORMAT = {
  kind: 'pull-request',
  parse: parsePullRequestState,
  render: ({ commit, parts, awaited }: PullRequestState) =>
    renderPullRequestComment(
      commit,
      parts,
      awaited.map(({ name }) => name),
    ),
} as const;

function cutToSize(state: PullRequestState, maxBytes: number): PullRequestState {
  const smaller = Buffer.byteLength(bodyOf(FORMAT, state)) > maxBytes && shrink(state);
  return smaller ? cutToSize(smaller, maxBytes) : state;
}

/** Where Dejafail only advises, the test step fails the job on any failure that a retry did not mend. */
function isRed(report: Report): boolean {
  const failed = report.failures.some(({ basis }) => basis !== 'retry') || report.incomplete.length > 0;
  return !report.ok || (report.failOn?.length === 0 && failed);
}

export interface PullRequestResult {
  report: Report;
  run: Run;
  pullRequest: number;
  commit: string;
  /** Tells this job's part from the others'. */
  checkName: string;
  links: SummaryLinks;
}

/** Puts this job's result in the pull request's one comment, beside those of the commit's other jobs. */
export async function commentOnPullRequest(
  { report, run, pullRequest, commit, checkName, links }: PullRequestResult,
  code: CodeReview,
  session: Session,
): Promise<void> {
  const thread = code.pullRequestThread(pullRequest);
  const ours = toPart(report, run, checkName, links);
  let known: PullRequestState | null = null;

  async function isOutdated(stored: readonly PullRequestState[]): Promise<boolean> {
    const others = stored.filter((state) => state.commit !== commit);
    if (known && others.length === 0) return false;
    const head = await code.pullRequestHead(pullRequest);
    return head ? head !== commit : others.some(({ parts }) => parts.some((part) => isLater(part, ours)));
  }

  const shared: SharedComment<PullRequestState> = {
    ...FORMAT,
    async next(stored, exists) {
      if (!exists && !isRed(report)) return null;
      if (await isOutdated(stored)) return null;
      const copies = [...stored, known ?? { commit, parts: [ours], awaited: [] }];
      known = cutToSize(mergeStates(commit, copies), thread.maxBytes);
      return known;
    },
  };
  const settled = await settleComment(thread, shared, session);
  if (!settled?.id || !settled.wrote) return;
  const resolved = settled.state.parts.every(({ conclusion }) => conclusion !== 'failure');
  await thread.setResolved?.(settled.id, resolved);
}
