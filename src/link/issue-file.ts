import { readFileSync, statSync } from 'node:fs';
import { decodeText } from '../model/decode.js';
import { codeOf, messageOf, UsageError } from '../model/errors.js';
import type { IssueAnswer, IssueSource } from '../model/issue-knowledge.js';
import type { IssueRef } from '../model/verdict.js';
import { type Authority, answerFor, answerForNamed } from './answer.js';
import { findMatches } from './find-matches.js';
import { parseIssueList } from './issue-list.js';
import type { KnownIssue } from './known-issue.js';

export const MAX_ISSUE_FILE_BYTES = 400 * 2 ** 20;

const FILE_AUTHORITY: Authority = {
  flakyLabel: 'flaky',
  current: async (issue) => issue,
  refusesWaiver: async () => 'a file of issues does not show who may write to the repository, so it only links.',
  placeFix: async ({ label }) => ({
    inCode: false,
    reason: `${label} is closed, and a file of issues does not show whether the tested code has its fix`,
  }),
};

function readBytes(path: string): Buffer {
  try {
    if (statSync(path).size <= MAX_ISSUE_FILE_BYTES) return readFileSync(path);
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new UsageError(`Cannot read the issues in ${path}: ${cause}. Give the file that gh issue list --json wrote.`);
  }
  throw new UsageError(
    `${path} is over ${MAX_ISSUE_FILE_BYTES / 2 ** 20} MiB. List fewer issues, or leave out comments.`,
  );
}

function isNamedBy(issue: KnownIssue, { url, label, number }: IssueRef): boolean {
  if (issue.number !== number) return false;
  return url
    ? url.replace(/[#?].*/, '') === issue.url
    : label === issue.label || issue.url.includes(`/${label.split('#')[0]}/issues/`);
}

/** The issues that `gh issue list --json` wrote to `path`. They link failures and never waive one. */
export function issuesFromFile(path: string): IssueSource {
  const { issues, warnings } = parseIssueList(decodeText(readBytes(path)), path);
  return async ({ failures, config }) => {
    const matches = findMatches(
      failures.map(({ failure }) => failure),
      issues,
      config,
    );
    const answers: IssueAnswer[] = [];
    for (const [index, { failure, named }] of failures.entries()) {
      answers.push(
        named
          ? await answerForNamed(issues.find((issue) => isNamedBy(issue, named)) ?? null, FILE_AUTHORITY)
          : await answerFor(failure, matches[index] ?? [], FILE_AUTHORITY),
      );
    }
    return { answers, read: { count: issues.length, complete: true }, warnings };
  };
}
