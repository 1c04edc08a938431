import { readFileSync, statSync } from 'node:fs';
import { decodeText } from '../model/decode.js';
import { codeOf, messageOf, UsageError } from '../model/errors.js';
import type { IssueSource } from '../model/issue-knowledge.js';
import { answerFromCopy } from './copied-issues.js';
import { parseIssueList } from './issue-list.js';

const MAX_ISSUE_FILE_MIB = 400;

function readBytes(path: string): Buffer {
  try {
    if (statSync(path).size <= MAX_ISSUE_FILE_MIB * 2 ** 20) return readFileSync(path);
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new UsageError(`Cannot read the issues in ${path}: ${cause}. Give the file that gh issue list --json wrote.`);
  }
  throw new UsageError(`${path} is over ${MAX_ISSUE_FILE_MIB} MiB. List fewer issues, or leave out their comments.`);
}

/** The issues that `gh issue list --json` wrote to `path`. They link failures and never waive one. */
export function issuesFromFile(path: string): IssueSource {
  const { issues, warnings } = parseIssueList(decodeText(readBytes(path)), path);
  return async (question) => ({
    answers: await answerFromCopy(question, issues, { name: 'a file of issues', flakyLabel: 'flaky' }),
    read: { count: issues.length, complete: true },
    warnings,
  });
}
