import type { IssueAnswer, IssueQuestion } from '../model/issue-knowledge.js';
import type { IssueRef } from '../model/verdict.js';
import { type Authority, answerFor, answerForNamed } from './answer.js';
import { findMatches } from './find-matches.js';
import type { KnownIssue } from './known-issue.js';

function isNamedBy(issue: KnownIssue, { url, label, number }: IssueRef): boolean {
  if (issue.number !== number) return false;
  if (url) return url.replace(/[#?].*/, '') === issue.url;
  return label === issue.label || issue.url.includes(`/${label.split('#')[0]}/issues/`);
}

/** Answers from a copy of the issues that no tracker vouches for. It links failures and never waives one. */
export async function answerFromCopy(
  { failures, config }: IssueQuestion,
  issues: readonly KnownIssue[],
  copy: { name: string; flakyLabel: string },
): Promise<IssueAnswer[]> {
  const authority: Authority = {
    flakyLabel: copy.flakyLabel,
    current: async (issue) => issue,
    waives: async () => ({ holds: false, reason: `${copy.name} does not show who has write access, so it only links` }),
    hasFix: async ({ label }) => ({
      holds: false,
      reason: `${label} is closed, and ${copy.name} does not show whether the tested code has its fix`,
    }),
  };
  const matches = findMatches(
    failures.map(({ failure }) => failure),
    issues,
    config,
  );
  const answers: IssueAnswer[] = [];
  for (const [position, { failure, named }] of failures.entries()) {
    answers.push(
      named
        ? await answerForNamed(issues.find((issue) => isNamedBy(issue, named)) ?? null, authority)
        : await answerFor(failure, matches[position] ?? [], authority),
    );
  }
  return answers;
}
