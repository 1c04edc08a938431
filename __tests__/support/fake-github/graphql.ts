import { notFound, ok } from './answers.js';
import { issueUrl } from './issues.js';

/** Answers the three queries that the tracker makes. A test holds them to GitHub's schema. */
export function answerGraphql(hub, { query, variables }) {
  if (!hub.graphql) return notFound();
  if (query.includes('viewer')) return ok({ data: { viewer: { login: hub.login } } });
  const issue = hub.issue(variables.number, `${variables.owner}/${variables.repo}`);
  if (!issue)
    return ok({ data: { repository: { issue: null } }, errors: [{ type: 'NOT_FOUND', message: 'No issue' }] });
  const closer = issue.closingCommit ? { mergeCommit: { oid: issue.closingCommit } } : null;
  const original = issue.duplicateOf && hub.issue(issue.duplicateOf);
  const fields = query.includes('duplicateOf')
    ? { duplicateOf: original ? { url: issueUrl(hub, original) } : null }
    : { timelineItems: { nodes: issue.state === 'open' ? [] : [{ closer }] } };
  return ok({ data: { repository: { issue: fields } } });
}
