import type { IssueSource } from '../model/issue-knowledge.js';

export function issuesFromFile(_path: string): IssueSource {
  return async ({ failures }) => ({
    answers: failures.map(() => ({ ruling: null, related: [], notes: [] })),
    read: null,
    warnings: [],
  });
}
