import { type GitHubApi, PER_PAGE } from './api.js';
import { isTemporary } from './errors.js';
import { type IssueAddress, parseIssueUrl } from './issue-data.js';

// How an issue was closed. REST names neither the pull request that closed it nor the original of a duplicate, so
// GraphQL is asked first; REST stands in on a server that cannot answer.

const CLOSER = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { issue(number: $number) {
    timelineItems(itemTypes: [CLOSED_EVENT], last: 1) { nodes { ... on ClosedEvent { closer {
      ... on Commit { oid }
      ... on PullRequest { mergeCommit { oid } }
    } } } }
  } }
}`;

const ORIGINAL = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { issue(number: $number) { duplicateOf { url } } }
}`;

interface ClosedIssue {
  timelineItems?: { nodes: { closer?: { oid?: string; mergeCommit?: { oid: string } | null } | null }[] };
  duplicateOf?: { url: string } | null;
}

const MAINTAINERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];

/** Null if the server cannot answer this query. */
async function queryIssue(api: GitHubApi, query: string, address: IssueAddress): Promise<ClosedIssue | null> {
  const { owner, repo, number } = address;
  try {
    const { repository } = await api.call(
      { what: `see how #${number} was closed`, permission: 'issues: read' },
      ({ graphql }) => graphql<{ repository: { issue: ClosedIssue | null } | null }>(query, { owner, repo, number }),
    );
    return repository?.issue ?? null;
  } catch (error) {
    // An outage must not pass for "closed by no commit".
    if (isTemporary(error)) throw error;
    return null;
  }
}

export async function findClosingCommit(api: GitHubApi, address: IssueAddress): Promise<string | null> {
  const issue = await queryIssue(api, CLOSER, address);
  if (issue) {
    const closer = issue.timelineItems?.nodes[0]?.closer;
    return closer?.oid ?? closer?.mergeCommit?.oid ?? null;
  }
  const { owner, repo, number } = address;
  const closings = await api.all({
    what: `see how #${number} was closed`,
    permission: 'issues: read',
    first: ({ rest }) => rest.issues.listEvents({ owner, repo, issue_number: number, per_page: PER_PAGE }),
    items: (events) => events.filter(({ event }) => event === 'closed'),
  });
  return closings.at(-1)?.commit_id ?? null;
}

/** The issue that this one duplicates: as GitHub records it, or as a maintainer wrote in a comment. */
export async function findOriginal(api: GitHubApi, address: IssueAddress): Promise<IssueAddress | null> {
  const issue = await queryIssue(api, ORIGINAL, address);
  if (issue?.duplicateOf) return parseIssueUrl(issue.duplicateOf.url);
  const { owner, repo, number } = address;
  const named = await api.all({
    what: `find the issue that #${number} duplicates`,
    permission: 'issues: read',
    first: ({ rest }) => rest.issues.listComments({ owner, repo, issue_number: number, per_page: PER_PAGE }),
    items: (comments) =>
      comments
        .filter((comment) => MAINTAINERS.includes(comment.author_association ?? ''))
        .flatMap((comment) => /^Duplicate of #(\d+)\b/im.exec(comment.body ?? '')?.[1] ?? []),
  });
  return named.length > 0 ? { owner, repo, number: Number(named.at(-1)) } : null;
}
