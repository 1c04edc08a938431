import type { Comment, Issue } from '../../model/tracker.js';
import { adoptedIn } from '../adoption.js';
import { commentsWorthReading, type KnownComment, type KnownIssue, mayStateFailure } from '../known-issue.js';
import { MAX_TEXT_LENGTH } from '../pastes.js';

// The index holds text, not fingerprints, so that a project's masks and a later release's readers apply to old issues.

export const INDEX_VERSION = 1;
/** Of an issue's comments that may state a failure, this many are kept, besides those that adopt a cause. */
const MAX_COMMENTS_PER_ISSUE = 30;

export interface IndexedIssue extends KnownIssue {
  /** The issue's `updatedAt` when its comments were last listed on their own. */
  commentsAt?: string;
}

/** How far a listing has been read. */
export interface Cursor {
  /** The `updatedAt` of the last item read; null before the first. */
  since: string | null;
  /** The listing's end was reached. */
  done: boolean;
}

export interface IssueIndex {
  /** The `IssueReader.id` of the issues. */
  tracker: string;
  cursors: { issues: Cursor; comments: Cursor };
  issues: Map<number, IndexedIssue>;
}

export function emptyIndex(tracker: string): IssueIndex {
  return {
    tracker,
    cursors: { issues: { since: null, done: false }, comments: { since: null, done: false } },
    issues: new Map(),
  };
}

export function isComplete({ cursors }: IssueIndex): boolean {
  return cursors.issues.done && cursors.comments.done;
}

export function putIssue(index: IssueIndex, issue: Issue): IndexedIssue {
  const body = mayStateFailure(issue.body) ? issue.body.slice(0, MAX_TEXT_LENGTH) : '';
  const indexed = { comments: [], ...index.issues.get(issue.number), ...issue, body };
  index.issues.set(issue.number, indexed);
  return indexed;
}

function keep(comments: readonly KnownComment[]): KnownComment[] {
  return comments
    .toSorted((a, b) => a.id - b.id)
    .filter(({ body }, position) => position < MAX_COMMENTS_PER_ISSUE || adoptedIn(body).length > 0)
    .map((comment) => ({ ...comment, body: comment.body.slice(0, MAX_TEXT_LENGTH) }));
}

/** Adds a comment, or replaces it with its edited text. */
export function putComment(issue: IndexedIssue, comment: Comment): void {
  issue.comments = keep([...issue.comments.filter(({ id }) => id !== comment.id), ...commentsWorthReading([comment])]);
}

export function putThread(issue: IndexedIssue, comments: readonly Comment[]): void {
  issue.comments = keep(commentsWorthReading(comments));
  issue.commentsAt = issue.updatedAt;
}

export function serialiseIndex({ tracker, cursors, issues }: IssueIndex): string {
  return JSON.stringify({ version: INDEX_VERSION, tracker, cursors, issues: [...issues.values()] });
}

function isCursor(cursor: Cursor | undefined): boolean {
  return typeof cursor?.done === 'boolean' && (cursor.since === null || !Number.isNaN(Date.parse(cursor.since)));
}

function isIssue(issue: IndexedIssue | null): boolean {
  return (
    Number.isInteger(issue?.number) &&
    [issue?.url, issue?.label, issue?.title, issue?.body, issue?.state].every((text) => typeof text === 'string') &&
    Array.isArray(issue?.labels) &&
    issue.labels.every((label) => typeof label === 'string') &&
    Array.isArray(issue.comments) &&
    issue.comments.every((comment) => typeof comment?.body === 'string')
  );
}

/** Throws if `text` is not an index that this release can read. */
export function parseIndex(text: string): IssueIndex {
  const { version, tracker, cursors, issues } = JSON.parse(text) as Omit<IssueIndex, 'issues'> & {
    version: unknown;
    issues: IndexedIssue[];
  };
  if (version !== INDEX_VERSION) throw new Error(`it has version ${version}, and this release reads ${INDEX_VERSION}`);
  const sound = typeof tracker === 'string' && isCursor(cursors?.issues) && isCursor(cursors?.comments);
  if (!sound || !Array.isArray(issues) || !issues.every(isIssue)) throw new Error('it is damaged');
  return { tracker, cursors, issues: new Map(issues.map((issue) => [issue.number, issue])) };
}
