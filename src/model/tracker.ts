import type { IssueRef } from './verdict.js';

/** The hidden marker in everything that we post begins with this. */
export const MARKER_PREFIX = '<!-- dejafail:';

export interface Comment {
  /** Among one thread's comments, the older has the lower id. */
  id: number;
  /** Markdown or plain text; a tracker that stores HTML converts it. */
  body: string;
  author: string | null;
  /** Written by the identity that we post as. */
  ours: boolean;
  /** ISO 8601. */
  createdAt: string;
}

export interface Issue {
  number: number;
  url: string;
  /** `#12` or `AB#12`. */
  label: string;
  title: string;
  body: string;
  author: string | null;
  ours: boolean;
  state: 'open' | 'completed' | 'not-planned' | 'duplicate';
  labels: string[];
  locked: boolean;
  commentCount: number;
  /** ISO 8601. */
  updatedAt: string;
  closedAt: string | null;
}

export interface Page<Item> {
  items: Item[];
  /** Gives the next page within this run; null after the last. */
  next: string | null;
}

/** Costs about one request a call. Every method of a tracker throws a ServiceError when the service fails. */
export interface IssueReader {
  /** Names the issue list, such as `github.com/owner/repo`. */
  readonly id: string;
  /** Open and closed issues, least recently updated first. `since` is inclusive; `label` gives open issues only. */
  listIssues(query: { since?: string; label?: string; page?: string }): Promise<Page<Issue>>;
  /** Comments across all issues, least recently updated first. Absent where the service cannot list them so. */
  listAllComments?(query: {
    since?: string;
    page?: string;
  }): Promise<Page<Comment & { issue: number; updatedAt: string }>>;
  listComments(issue: number): Promise<Comment[]>;
  /** The number of the issue, if it belongs to this tracker. */
  numberOf(ref: IssueRef): number | null;
  /** Follows duplicates and transfers, so the result may have another number or address. Null if it is gone. */
  getIssue(issue: number): Promise<Issue | null>;
  closingCommit(issue: Issue): Promise<string | null>;
  hasWriteAccess(author: string): Promise<boolean>;
}

/** The comments of one issue or pull request. */
export interface CommentThread {
  readonly maxBytes: number;
  list(): Promise<Comment[]>;
  /** Never repeated blindly: when the answer is lost it throws, and the caller lists to see what happened. */
  create(body: string): Promise<Comment>;
  /** One comment, at the cost of one request. Null if it is gone. */
  read?(id: number): Promise<Comment | null>;
  /** Never repeated either: by then the body may be stale. */
  edit(id: number, body: string): Promise<void>;
  remove(id: number): Promise<void>;
  /** Where a thread can be marked as settled. */
  setResolved?(id: number, resolved: boolean): Promise<void>;
}

export interface IssueDraft {
  title: string;
  body: string;
  labels: string[];
}

export interface IssueWriter {
  thread(issue: Issue): CommentThread;
  reopen(issue: Issue): Promise<void>;
  /** Never repeated blindly, like `CommentThread.create`. */
  file(draft: IssueDraft): Promise<Issue>;
  /** Closes an issue that we filed in a race with `original`. */
  closeAsDuplicate(issue: Issue, original: Issue): Promise<void>;
  /** The address of a prefilled form. Makes no request. */
  newIssueUrl(draft: IssueDraft): string;
}

export type IssueTracker = IssueReader & IssueWriter;

export interface Annotation {
  path: string | null;
  line: number | null;
  level: 'failure' | 'warning' | 'notice';
  title: string;
  message: string;
}

export interface Check {
  name: string;
  commit: string;
  pullRequest: number | null;
  conclusion: 'success' | 'failure' | 'neutral';
  title: string;
  /** Markdown, within `CodeReview.maxSummaryBytes`. */
  summary: string;
  annotations: Annotation[];
  detailsUrl: string | null;
}

/** Where the code lives. */
export interface CodeReview {
  readonly maxSummaryBytes: number;
  /** A check run or, failing that, a status. Says whether the annotations are shown there. */
  publishCheck(check: Check): Promise<{ annotated: boolean }>;
  pullRequestThread(pullRequest: number): CommentThread;
  pullRequestHead(pullRequest: number): Promise<string | null>;
  /** The open pull request whose head is exactly this. `repository` is the head's, as `owner/name`. */
  findPullRequest(head: { commit: string; branch: string; repository: string }): Promise<number | null>;
  /** Null if the service does not know one of the commits. */
  contains(commit: string, ancestor: string): Promise<boolean | null>;
  /** ISO 8601. */
  commitTime(commit: string): Promise<string | null>;
  /** The address of a line of code. Makes no request. */
  fileUrl(commit: string, path: string, line: number | null): string;
}

/** Where results go. */
export interface Tracker {
  issues: IssueTracker;
  code: CodeReview;
}
