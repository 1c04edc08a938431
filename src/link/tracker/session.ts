import { ServiceError } from '../../model/errors.js';
import type { Comment, Issue, IssueReader } from '../../model/tracker.js';

/** One run's reading of a tracker: what it has seen with its own eyes, and how many requests it has left. */
export interface TrackerSession {
  reader: IssueReader;
  requestsLeft: number;
  /** As read in this run. Only these may waive; a stored index only links. */
  fresh: Map<number, Issue>;
  /** The same for comments; where `wholeThreads` is set, an issue that is not here has none. */
  threads: Map<number, Comment[]>;
  wholeThreads: boolean;
  /** The open issues that carry the flaky label now. */
  flaky: Set<number>;
  warnings: string[];
  /** The service is down or refuses us, so that asking again only costs time. */
  broken: boolean;
}

export function startSession(reader: IssueReader, requests: number): TrackerSession {
  const empty = { fresh: new Map(), threads: new Map(), flaky: new Set<number>(), warnings: [] };
  return { reader, requestsLeft: requests, ...empty, wholeThreads: false, broken: false };
}

/** Spends one request. Gives undefined if there is none left or it fails; `loss` says what a failure costs. */
export async function ask<Answer>(
  session: TrackerSession,
  loss: string,
  request: () => Promise<Answer>,
): Promise<Answer | undefined> {
  if (session.broken || session.requestsLeft <= 0) return undefined;
  session.requestsLeft--;
  try {
    return await request();
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    session.broken = error.kind === 'rate-limit' || error.kind === 'unavailable';
    const warning = `${error.message} ${loss}`;
    if (!session.warnings.includes(warning)) session.warnings.push(warning);
    return undefined;
  }
}

/** An issue's comments as they are now; undefined if they cannot be had. */
export async function freshThread(session: TrackerSession, issue: Issue): Promise<Comment[] | undefined> {
  const seen = session.threads.get(issue.number);
  if (seen || session.wholeThreads) return seen ?? [];
  const thread = await ask(session, `No comment on ${issue.label} waives a failure.`, () =>
    session.reader.listComments(issue.number),
  );
  if (thread) session.threads.set(issue.number, thread);
  return thread;
}
