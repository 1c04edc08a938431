import { messageOf, UsageError } from '../model/errors.js';
import type { Issue } from '../model/tracker.js';
import { commentsWorthReading, type KnownIssue } from './known-issue.js';

const HOW = 'Make it with: gh issue list --state all --limit 5000 --json number,title,body,state,labels,comments,url';

type Fields = Record<string, unknown>;

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** PowerShell writes a list of one as that one. */
function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : isFields(value) ? [value] : [];
}

function stateOf(fields: Fields): Issue['state'] {
  if (textOf(fields.state).toLowerCase() !== 'closed') return 'open';
  const reason = textOf(fields.stateReason ?? fields.state_reason).toLowerCase();
  return reason === 'not_planned' ? 'not-planned' : reason === 'duplicate' ? 'duplicate' : 'completed';
}

function toIssue(fields: Fields, number: number): KnownIssue {
  const comments = listOf(fields.comments).map((comment, id) => {
    const body = textOf(isFields(comment) ? comment.body : comment);
    return { id, body, author: null, ours: false, createdAt: '' };
  });
  return {
    number,
    url: textOf(fields.html_url ?? fields.url),
    label: `#${number}`,
    title: textOf(fields.title),
    body: textOf(fields.body),
    author: null,
    ours: false,
    state: stateOf(fields),
    labels: listOf(fields.labels).map((label) => textOf(isFields(label) ? label.name : label)),
    locked: false,
    commentCount: comments.length,
    updatedAt: '',
    closedAt: null,
    comments: commentsWorthReading(comments),
  };
}

/** Also takes what `gh … --jq '.[]'` and several appended listings give: one value a line. */
function parseValues(text: string, path: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch (error) {
    try {
      return text
        .trim()
        .split(/\n+/)
        .map((line): unknown => JSON.parse(line));
    } catch {
      const cause = text.trim() ? `is not valid JSON (${messageOf(error).replace(/\s+/g, ' ')})` : 'is empty';
      throw new UsageError(`${path} ${cause}. ${HOW}`);
    }
  }
}

/** Reads what `gh issue list --json` prints, or GitHub's REST listing. */
export function parseIssueList(text: string, path: string): { issues: KnownIssue[]; warnings: string[] } {
  const entries = parseValues(text, path).flat(2);
  const issues = new Map<string, KnownIssue>();
  for (const [index, entry] of entries.entries()) {
    const number = isFields(entry) ? Number(entry.number ?? Number.NaN) : Number.NaN;
    if (!isFields(entry) || !Number.isSafeInteger(number) || number < 1) {
      throw new UsageError(`${path}: entry ${index + 1} is not an issue, since it has no "number". ${HOW}`);
    }
    const issue = toIssue(entry, number);
    if (!entry.pull_request) issues.set(`${number} ${issue.url}`, issue);
  }
  const bodiless = entries.length > 0 && entries.every((entry) => isFields(entry) && !('body' in entry));
  const warnings = bodiless ? [`${path}: no issue has a "body", so only titles were compared. ${HOW}`] : [];
  return { issues: [...issues.values()], warnings };
}
