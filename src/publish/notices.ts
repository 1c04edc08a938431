// When an issue's subscribers hear from us, and when a closed issue is reopened.
import { z } from 'zod';
import type { ReportedFailure, Run } from '../model/report.js';
import type { Sighting, TalliedRun, Totals } from '../model/tally.js';
import type { Comment, CommentThread, Issue, Tracker } from '../model/tracker.js';
import { renderRegression, renderReturn } from '../render/notices.js';
import { dataOf, findMarked } from './marker.js';
import type { Session } from './session.js';
import { settleComment } from './shared-comment.js';
import { type Hit, onDefaultBranch } from './sightings.js';

/** `since` tells one occasion from another: when the issue was closed, or when the cause was last seen. */
const noticeSchema = z.object({ about: z.enum(['regression', 'return']), since: z.string().nullable() });
type Notice = z.infer<typeof noticeSchema>;

const parseNotice = (data: unknown): Notice | null => noticeSchema.safeParse(data).data ?? null;

async function postOnce(
  thread: CommentThread,
  notice: Notice,
  text: string,
  session: Session,
  listed?: Comment[],
): Promise<void> {
  const concerns = (other: Notice | null): boolean => other?.about === notice.about && other.since === notice.since;
  const shared = { kind: 'notice', parse: parseNotice, concerns, next: () => notice, render: () => text } as const;
  // Any run may see a regression, but only one sighting announces a return.
  await settleComment(thread, { ...shared, soleWriter: notice.about === 'return' }, session, listed);
}

export interface Regression {
  run: Run;
  failure: ReportedFailure;
}

/** Only the default branch shows that a fix did not hold: any other may be old, or broken by its own change. */
export function findRegression(hits: readonly Hit[]): Regression | null {
  for (const { run, failures } of hits) {
    const failure = failures.find(
      ({ verdict, fixInCode, fallout }) => verdict === 'regression' && fixInCode && !fallout,
    );
    if (failure && onDefaultBranch(run)) return { run, failure };
  }
  return null;
}

/** After a second fix a rule's `fixed-in` still names the first, so it cannot vouch for older code. */
async function predatesClosing(run: Run, closedAt: string, tracker: Tracker): Promise<boolean> {
  const committed = run.commit && (await tracker.code.commitTime(run.commit));
  return !committed || Date.parse(committed) <= Date.parse(closedAt);
}

/** Says so once, and reopens the issue if it was closed as completed. True if it reopened it. */
export async function announceRegression(
  issue: Issue,
  { run, failure }: Regression,
  tracker: Tracker,
  session: Session,
): Promise<boolean> {
  const closed = issue.state === 'completed';
  if (!closed && issue.state !== 'open') return false;
  const since = closed ? issue.closedAt : null;
  if (since && Date.parse(run.time) < Date.parse(since)) return false;

  const thread = tracker.issues.thread(issue);
  const listed = await session.inTurn(() => thread.list());
  const notices = findMarked(listed, 'notice').map((marked) => parseNotice(dataOf(marked)));
  const earlier = notices.some((notice) => notice?.about === 'regression' && notice.since !== since);
  if (earlier && !since) return false;
  if (earlier && since && failure.basis === 'rule' && (await predatesClosing(run, since, tracker))) return false;

  // The notice goes first, so that a run which finds the issue open again also finds the notice.
  await postOnce(thread, { about: 'regression', since }, renderRegression(failure, run), session, listed);
  if (!closed || !session.settings.reopen) return false;
  await session.inTurn(() => tracker.issues.reopen(issue));
  return true;
}

export interface Return {
  /** The first run after the quiet spell that is sure enough to notify people of. */
  run: TalliedRun;
  /** The times on either side of the spell, in epoch seconds. */
  lastSeen: number;
  back: number;
}

/**
 * The return that `ours` must announce. Only one sighting qualifies, so racing runs do not all post. A second quiet
 * spell straight after a first is no news: that cause is rare, or its repository seldom runs.
 */
export function findReturn({ runs }: Totals, ours: readonly Sighting[], quietSpellMs: number): Return | null {
  const followsSpell = runs.map((run, at) => (run.time - (runs[at + 1] ?? run).time) * 1000 > quietSpellMs);
  const firstBack = followsSpell.indexOf(true);
  const [back, before] = [runs[firstBack], runs[firstBack + 1]];
  const run = runs.slice(0, firstBack + 1).findLast(({ firmKey }) => firmKey !== null);
  if (!back || !before || !run || followsSpell[firstBack + 1]) return null;
  return ours.some(({ key }) => key === run.firmKey) ? { run, lastSeen: before.time, back: back.time } : null;
}

export function announceReturn(
  thread: CommentThread,
  { run, lastSeen, back }: Return,
  session: Session,
): Promise<void> {
  const notice: Notice = { about: 'return', since: new Date(lastSeen * 1000).toISOString() };
  return postOnce(thread, notice, renderReturn(run, lastSeen, back), session);
}
