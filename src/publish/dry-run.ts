import type { Logger } from '../model/logger.js';
import { count } from '../model/text.js';
import type { CommentThread, Tracker } from '../model/tracker.js';
import { withoutMarker } from './marker.js';

/** Reads from `tracker`, and logs each write in place of making it. */
export function dryRunTracker({ issues, code }: Tracker, log: Logger): Tracker {
  const would = async (action: string, text = ''): Promise<void> =>
    log.info(`Dry run: would ${action}${text ? `:\n${text.trimEnd().replace(/^/gm, '    ')}` : '.'}`);

  const dryThread = (thread: CommentThread, name: string): CommentThread => ({
    maxBytes: thread.maxBytes,
    list: () => thread.list(),
    async create(body) {
      await would(`comment on ${name}`, withoutMarker(body));
      return { id: 0, body, author: null, ours: true, createdAt: new Date().toISOString() };
    },
    edit: (_id, body) => would(`edit its comment on ${name}`, withoutMarker(body)),
    remove: () => would(`remove a duplicate of its comment on ${name}`),
  });

  return {
    issues: {
      id: issues.id,
      listIssues: (query) => issues.listIssues(query),
      listComments: (issue) => issues.listComments(issue),
      numberOf: (ref) => issues.numberOf(ref),
      getIssue: (issue) => issues.getIssue(issue),
      closingCommit: (issue) => issues.closingCommit(issue),
      hasWriteAccess: (author) => issues.hasWriteAccess(author),
      newIssueUrl: (draft) => issues.newIssueUrl(draft),
      thread: (issue) => dryThread(issues.thread(issue), issue.label),
      reopen: (issue) => would(`reopen ${issue.label}`),
      closeAsDuplicate: (issue, original) => would(`close ${issue.label} as a duplicate of ${original.label}`),
      async file(draft) {
        await would(`file the issue "${draft.title}"`, draft.body);
        const unfiled = { number: 0, url: '', label: 'dry run', author: null, ours: true, locked: false };
        return { ...draft, ...unfiled, state: 'open', commentCount: 0, updatedAt: '', closedAt: null };
      },
    },
    code: {
      maxSummaryBytes: code.maxSummaryBytes,
      pullRequestHead: (pullRequest) => code.pullRequestHead(pullRequest),
      findPullRequest: (head) => code.findPullRequest(head),
      contains: (commit, ancestor) => code.contains(commit, ancestor),
      commitTime: (commit) => code.commitTime(commit),
      fileUrl: (commit, path, line) => code.fileUrl(commit, path, line),
      pullRequestThread: (number) => dryThread(code.pullRequestThread(number), `pull request ${number}`),
      async publishCheck({ name, commit, conclusion, title, annotations }) {
        const holding = `the step's summary and ${count(annotations.length, 'annotation')}`;
        await would(`create the check "${name}" on ${commit.slice(0, 7)} (${conclusion}: ${title}), with ${holding}`);
        return { annotated: false };
      },
    },
  };
}
