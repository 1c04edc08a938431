import { ServiceError } from '../../model/errors.js';
import { DAY_MS } from '../../model/time.js';
import type { Comment, Issue, Page } from '../../model/tracker.js';
import { ask, freshThread, type TrackerSession } from './session.js';
import { type Cursor, type IndexedIssue, type IssueIndex, putComment, putIssue, putThread } from './stored-index.js';

const MAX_FLAKY_PAGES = 5;
/** While the index lacks comments, those of this many flaky issues are listed on their own. */
const MAX_FLAKY_THREADS = 5;
/** While the index is being built from the oldest issue on, a page of those updated this lately is read as well. */
const RECENT_MS = 14 * DAY_MS;
/** A listing can only be resumed at a time, so a run goes past its budget to get beyond items that share one. */
const MAX_PAGES_AT_ONE_TIME = 60;

const NOT_COMPARED = 'Issues that were not read neither link nor waive a failure.';

type Listing<Item> = (query: { since?: string; page?: string }) => Promise<Page<Item>>;

/**
 * Reads on from the cursor while more than `reserve` requests are left. Each page is asked for by time, not by number:
 * an item that is updated meanwhile moves to the end, and would make a numbered page skip its neighbour.
 */
async function readOn<Item extends { updatedAt: string }>(
  session: TrackerSession,
  cursor: Cursor,
  reserve: number,
  list: Listing<Item>,
  take: (item: Item) => void,
): Promise<void> {
  const start = cursor.since;
  let page: string | undefined;
  let sameTimePages = 0;
  cursor.done = false;
  while (!cursor.done) {
    if (session.requestsLeft <= reserve) {
      if (!page || cursor.since !== start || sameTimePages >= MAX_PAGES_AT_ONE_TIME) return;
      session.requestsLeft++;
    }
    const since = cursor.since ?? undefined;
    const result = await ask(session, NOT_COMPARED, () => list({ since, page }));
    if (!result) return;
    result.items.forEach(take);
    const last = result.items.at(-1)?.updatedAt;
    const spansTime = last !== undefined && last !== result.items[0]?.updatedAt;
    cursor.done = result.next === null;
    if (last && (spansTime || cursor.done)) cursor.since = last;
    page = spansTime ? undefined : (result.next ?? undefined);
    sameTimePages = spansTime ? 0 : sameTimePages + 1;
  }
}

function noteIssue(session: TrackerSession, index: IssueIndex, issue: Issue): IndexedIssue {
  session.fresh.set(issue.number, issue);
  return putIssue(index, issue);
}

/** False if the tracker has no such listing. */
async function readAllComments(session: TrackerSession, index: IssueIndex, reserve: number): Promise<boolean> {
  const { reader } = session;
  const cursor = index.cursors.comments;
  const fromStart = cursor.since === null;
  const threads = new Map<number, Map<number, Comment>>();
  const listAll = reader.listAllComments?.bind(reader);
  if (!listAll) return false;
  let offered = true;
  const list: typeof listAll = (query) =>
    listAll(query).catch((error: unknown) => {
      if (!(error instanceof ServiceError && error.kind === 'not-found')) throw error;
      offered = false;
      return { items: [], next: null };
    });
  await readOn(session, cursor, reserve, list, (comment) => {
    const issue = index.issues.get(comment.issue);
    if (issue) putComment(issue, comment);
    if (fromStart) threads.set(comment.issue, (threads.get(comment.issue) ?? new Map()).set(comment.id, comment));
  });
  if (!offered || !fromStart || !cursor.done) return offered;
  session.wholeThreads = true;
  for (const [number, thread] of threads) session.threads.set(number, [...thread.values()]);
  return true;
}

function withUnreadComments(issues: Iterable<IndexedIssue>): IndexedIssue[] {
  return [...issues]
    .filter((issue) => issue.commentCount > 0 && issue.commentsAt !== issue.updatedAt)
    .sort((a, b) => Number(b.state === 'open') - Number(a.state === 'open') || b.updatedAt.localeCompare(a.updatedAt));
}

async function readThreads(session: TrackerSession, issues: readonly IndexedIssue[], reserve: number): Promise<void> {
  for (const issue of issues) {
    const thread = session.requestsLeft > reserve ? await freshThread(session, issue) : undefined;
    if (!thread) return;
    putThread(issue, thread);
  }
}

/** Brings the index as far up to date as it can while leaving `reserve` requests. */
export async function updateIndex(session: TrackerSession, index: IssueIndex, reserve: number): Promise<void> {
  const { reader } = session;
  const { issues, comments } = index.cursors;
  await readOn(
    session,
    issues,
    reserve,
    (query) => reader.listIssues(query),
    (issue) => noteIssue(session, index, issue),
  );
  comments.done = false;
  if (!issues.done) return;
  if (await readAllComments(session, index, reserve)) return;
  await readThreads(session, withUnreadComments(index.issues.values()), reserve);
  comments.done = withUnreadComments(index.issues.values()).length === 0;
}

/** Reads the issues that carry the flaky label, whatever the index says of them. */
export async function readFlakyIssues(session: TrackerSession, index: IssueIndex, label: string): Promise<void> {
  let page: string | undefined;
  for (let pages = 0; pages < MAX_FLAKY_PAGES; pages++) {
    const result = await ask(session, `No issue labelled ${label} waives a failure unless it was read.`, () =>
      session.reader.listIssues({ label, page }),
    );
    for (const issue of result?.items ?? []) session.flaky.add(noteIssue(session, index, issue).number);
    page = result?.next ?? undefined;
    if (!page) return;
  }
  session.warnings.push(
    `Only the first ${MAX_FLAKY_PAGES} pages of issues labelled ${label} were read; the others waive nothing.`,
  );
}

/** Reads what most often matches and an unfinished index does not have yet. */
export async function readAhead(session: TrackerSession, index: IssueIndex, now: number): Promise<void> {
  if (!index.cursors.issues.done) {
    const since = new Date(now - RECENT_MS).toISOString();
    const recent = await ask(session, NOT_COMPARED, () => session.reader.listIssues({ since }));
    for (const issue of recent?.items ?? []) noteIssue(session, index, issue);
  }
  if (index.cursors.comments.done) return;
  const flaky = [...session.flaky].flatMap((number) => index.issues.get(number) ?? []);
  await readThreads(session, withUnreadComments(flaky).slice(0, MAX_FLAKY_THREADS), 0);
}
