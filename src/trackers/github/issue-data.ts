import type { RestEndpointMethodTypes } from '@octokit/rest';
import type { Issue } from '../../model/tracker.js';
import type { GitHubApi, Repo } from './api.js';
import type { Authorship } from './identity.js';

export type IssueData = RestEndpointMethodTypes['issues']['get']['response']['data'];

export interface IssueAddress extends Repo {
  number: number;
}

/** Reads `https://host/owner/repo/issues/12`, with or without a fragment. */
export function parseIssueUrl(url: string): (IssueAddress & { host: string }) | null {
  const [, host, owner, repo, number] =
    /^https?:\/\/(?:www\.)?([^/]+)\/([\w.-]+)\/([\w.-]+)\/issues\/(\d+)(?:$|[/?#])/.exec(url) ?? [];
  return host && owner && repo ? { host: host.toLowerCase(), owner, repo, number: Number(number) } : null;
}

/** An issue that was transferred lives in another repository. */
export function addressOf(api: GitHubApi, issue: Pick<Issue, 'url' | 'number'>): IssueAddress {
  const { owner, repo } = parseIssueUrl(issue.url) ?? api.repo;
  return { owner, repo, number: issue.number };
}

export function isHome(api: GitHubApi, { owner, repo }: Repo): boolean {
  return `${owner}/${repo}`.toLowerCase() === api.settings.repository.toLowerCase();
}

function stateOf({ state, state_reason: reason }: IssueData): Issue['state'] {
  if (state === 'open') return 'open';
  if (reason === 'not_planned') return 'not-planned';
  return reason === 'duplicate' ? 'duplicate' : 'completed';
}

/** Servers that imitate GitHub leave out fields, which must not cost the whole listing. */
export async function toIssue(api: GitHubApi, data: IssueData, isOurs: Authorship): Promise<Issue> {
  const url = data.html_url ?? `${api.serverUrl}/${api.settings.repository}/issues/${data.number}`;
  const address = addressOf(api, { url, number: data.number });
  return {
    number: data.number,
    url,
    label: `${isHome(api, address) ? '' : `${address.owner}/${address.repo}`}#${data.number}`,
    title: data.title ?? '',
    body: data.body ?? '',
    author: data.user?.login ?? null,
    ours: await isOurs(data),
    state: stateOf(data),
    labels: (data.labels ?? []).map((label) => (typeof label === 'string' ? label : (label.name ?? ''))),
    locked: data.locked ?? false,
    commentCount: data.comments ?? 0,
    updatedAt: data.updated_at ?? '',
    closedAt: data.closed_at ?? null,
  };
}
