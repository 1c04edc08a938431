import type { Comment, Issue } from '../model/tracker.js';
import type { IssueRef } from '../model/verdict.js';
import { carriesOurMarker } from './adoption.js';

export type KnownComment = Pick<Comment, 'id' | 'body' | 'author'>;

/** An issue with the comments that may say what it is about. */
export interface KnownIssue extends Issue {
  comments: KnownComment[];
}

/** Text without any of these states no failure, names no test and adopts nothing. */
const SIGN_OF_FAILURE =
  /err(?:or|\])|fail|exception|panic|assert|abort|signal|sig[a-z]{3}|time[d ]{0,2}out|trace|fault|fatal|crash|not ok|expect|test|sanitizer|#0 |\.\w{1,5}:\d|line \d|`{3}|dejafail/i;

export function mayStateFailure(text: string): boolean {
  return SIGN_OF_FAILURE.test(text);
}

/**
 * Our own comments quote failures, so reading them would let an issue drift to whatever once looked like it. With a
 * personal token the maintainer's comments are `ours` too; only the marker tells those apart.
 */
export function isWorthReading({ body, author, ours }: Pick<Comment, 'body' | 'author' | 'ours'>): boolean {
  return !carriesOurMarker(body) && !(ours && author?.endsWith('[bot]')) && mayStateFailure(body);
}

export function commentsWorthReading(comments: readonly Comment[]): KnownComment[] {
  return comments.filter(isWorthReading).map(({ id, body, author }) => ({ id, body, author }));
}

export function refTo({ number, url, label, title }: Issue): IssueRef {
  return { number, url: url || null, label, title };
}

export function hasLabel(issue: Issue, label: string): boolean {
  return issue.labels.some((name) => name.toLowerCase() === label.toLowerCase());
}
