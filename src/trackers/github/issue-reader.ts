import type { Issue, IssueReader } from '../../model/tracker.js';
import type { IssueRef } from '../../model/verdict.js';
import { type GitHubApi, PER_PAGE } from './api.js';
import { findClosingCommit, findOriginal } from './closure.js';
import { createThread, toComment } from './comments.js';
import { unlessMissing } from './errors.js';
import type { Authorship } from './identity.js';
import { addressOf, type IssueAddress, type IssueData, isHome, parseIssueUrl, toIssue } from './issue-data.js';

const permission = 'issues: read';
const MAX_DUPLICATE_HOPS = 3;
const OLDEST_FIRST = { sort: 'updated', direction: 'asc', per_page: PER_PAGE } as const;

/** `seen` holds this repository's issues as last read, so that publishing need not fetch what linking just did. */
export function createIssueReader(api: GitHubApi, isOurs: Authorship, seen: Map<number, Issue>): IssueReader {
  const host = new URL(api.serverUrl).host;
  const writeAccess = new Map<string, boolean>();

  function numberOf({ url, label, number }: IssueRef): number | null {
    if (url) {
      const address = parseIssueUrl(url);
      return address?.host === host && isHome(api, address) ? address.number : null;
    }
    const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)#\d+$/.exec(label) ?? [];
    return /^#\d+$/.test(label) || (owner && repo && isHome(api, { owner, repo })) ? number : null;
  }

  async function remember(data: IssueData): Promise<Issue> {
    const issue = await toIssue(api, data, isOurs);
    if (isHome(api, addressOf(api, issue))) seen.set(issue.number, issue);
    return issue;
  }

  async function fetchIssue({ owner, repo, number }: IssueAddress): Promise<Issue | null> {
    const known = isHome(api, { owner, repo }) && seen.get(number);
    if (known) return known;
    return unlessMissing(
      api.call({ what: `read issue #${number}`, permission }, async ({ rest }) => {
        const { data } = await rest.issues.get({ owner, repo, issue_number: number });
        return data.pull_request ? null : remember(data);
      }),
    );
  }

  async function getIssue(number: number): Promise<Issue | null> {
    let issue = await fetchIssue({ ...api.repo, number });
    for (let hops = 0; issue?.state === 'duplicate' && hops < MAX_DUPLICATE_HOPS; hops++) {
      const address = await findOriginal(api, addressOf(api, issue));
      const original = address && (await fetchIssue(address));
      if (!original) break;
      issue = original;
    }
    return issue;
  }

  async function hasWriteAccess(username: string): Promise<boolean> {
    const known = writeAccess.get(username);
    if (known !== undefined) return known;
    const answer = await unlessMissing(
      api.call({ what: `check the access of ${username}`, permission: 'metadata: read' }, ({ rest }) =>
        rest.repos.getCollaboratorPermissionLevel({ ...api.repo, username }),
      ),
    );
    const allowed = ['admin', 'maintain', 'write'].includes(answer?.data.permission ?? 'none');
    writeAccess.set(username, allowed);
    return allowed;
  }

  return {
    id: `${host}/${api.settings.repository}`,
    numberOf,
    getIssue,
    hasWriteAccess,

    listIssues: ({ since, label, page }) =>
      api.page(
        {
          what: 'list the issues',
          permission,
          first: ({ rest }) =>
            rest.issues.listForRepo({
              ...api.repo,
              ...OLDEST_FIRST,
              state: label ? 'open' : 'all',
              labels: label,
              since,
            }),
          items: (all) => Promise.all(all.filter((data) => !data.pull_request).map(remember)),
        },
        page,
      ),

    listAllComments: ({ since, page }) =>
      api.page(
        {
          what: "list the issues' comments",
          permission,
          first: ({ rest }) => rest.issues.listCommentsForRepo({ ...api.repo, ...OLDEST_FIRST, since }),
          items: (comments) =>
            Promise.all(
              comments
                .filter((data) => !/\/pull\/\d+#/.test(data.html_url))
                .map(async (data) => ({
                  ...(await toComment(data, isOurs)),
                  issue: Number(data.issue_url.slice(data.issue_url.lastIndexOf('/') + 1)),
                  updatedAt: data.updated_at,
                })),
            ),
        },
        page,
      ),

    listComments: (number) => createThread(api, isOurs, { ...api.repo, number, scope: 'issues' }).list(),
    closingCommit: (issue) => findClosingCommit(api, addressOf(api, issue)),
  };
}
