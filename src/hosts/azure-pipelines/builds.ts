import type { Run, RunEvent } from '../../model/report.js';
import type { AzureClient } from './client.js';

const BUILDS_A_PAGE = 100;

export interface Repository {
  /** A GUID in Azure Repos, `owner/name` on GitHub. */
  id: string;
  /** `TfsGit`, `GitHub` or `GitHubEnterprise`. */
  type: string;
}

export interface Build {
  id: number;
  reason: string;
  result?: string;
  sourceBranch: string;
  sourceVersion?: string;
  queueTime: string;
  startTime?: string;
  finishTime?: string;
  definition: { id: number; name: string };
  repository: Repository;
  tags?: string[];
  triggerInfo?: Record<string, string>;
  /** JSON: the variables that it was queued with. */
  parameters?: string;
}

export interface BuildQuery {
  repository?: Repository;
  definitions?: string;
  branchName?: string;
  reasonFilter?: string;
  tagFilters?: string;
  statusFilter?: string;
  /** ISO 8601. Refers to the time by which the list is ordered. */
  minTime?: string;
  queryOrder: 'queueTimeDescending' | 'finishTimeDescending';
}

export function shortBranch(ref: string): string {
  return ref.replace(/^refs\/heads\//, '');
}

export function eventOf(reason: string | null, sourceBranch: string | null): RunEvent {
  // A pull request's merge ref can also be queued by hand.
  if (reason?.toLowerCase() === 'pullrequest' || sourceBranch?.startsWith('refs/pull/')) return 'pull-request';
  if (sourceBranch?.startsWith('refs/heads/gh-readonly-queue/')) return 'merge-queue';
  if (/^(?:individual|batched)ci$/i.test(reason ?? '')) return 'push';
  return reason?.toLowerCase() === 'schedule' ? 'schedule' : 'other';
}

export function pullRequestOf(sourceBranch: string | null): number | undefined {
  return Number(/^refs\/pull\/(\d+)\//.exec(sourceBranch ?? '')?.[1]) || undefined;
}

export function buildUrl(client: AzureClient, buildId: string, jobId?: string | null): string {
  return `${client.projectUrl}/_build/results?buildId=${buildId}${jobId ? `&view=logs&j=${jobId}` : ''}`;
}

function pullRequestVariable(build: Build, name: string): string | undefined {
  try {
    const value = (JSON.parse(build.parameters ?? '{}') as Record<string, unknown>)[`system.pullRequest.${name}`];
    return typeof value === 'string' && value ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A pull request's build counts as a fork's unless the service says that it is not. */
export function isFork(build: Build): boolean {
  if (eventOf(build.reason, build.sourceBranch) !== 'pull-request') return false;
  return (build.triggerInfo?.['pr.isFork'] ?? pullRequestVariable(build, 'isFork'))?.toLowerCase() !== 'false';
}

/** The build as the service describes it, which its own code cannot change. */
export function runOfBuild(client: AzureClient, build: Build, defaultBranch: string | null): Run {
  const event = eventOf(build.reason, build.sourceBranch);
  const { triggerInfo = {} } = build;
  const [commit, branch] =
    event === 'pull-request'
      ? [
          triggerInfo['pr.sourceSha'] ?? pullRequestVariable(build, 'sourceCommitId'),
          triggerInfo['pr.sourceBranch'] ?? pullRequestVariable(build, 'sourceBranch'),
        ]
      : [build.sourceVersion, build.sourceBranch];
  return {
    id: String(build.id),
    attempt: 1,
    job: build.definition.name,
    commit: commit ?? null,
    branch: branch ? shortBranch(branch) : null,
    host: null,
    time: new Date(build.startTime ?? build.queueTime).toISOString(),
    url: buildUrl(client, String(build.id)),
    workflow: build.definition.name,
    event,
    pullRequest: pullRequestOf(build.sourceBranch),
    fork: isFork(build),
    defaultBranch: defaultBranch ?? undefined,
  };
}

export function getBuild(client: AzureClient, id: string): Promise<Build> {
  return client.call({ path: `build/builds/${encodeURIComponent(id)}`, what: `read build ${id}`, needs: 'viewBuilds' });
}

export async function* listBuilds(client: AzureClient, { repository, ...query }: BuildQuery): AsyncGenerator<Build> {
  const filter = { ...query, repositoryId: repository?.id, repositoryType: repository?.type, $top: BUILDS_A_PAGE };
  let continuationToken: string | undefined;
  do {
    const { answer, continuation } = await client.page<{ value: Build[] }>({
      path: 'build/builds',
      query: { ...filter, continuationToken },
      what: 'list builds',
      needs: 'viewBuilds',
    });
    yield* answer.value;
    continuationToken = continuation === continuationToken ? undefined : continuation;
  } while (continuationToken);
}

export async function tagBuild(client: AzureClient, buildId: string, tag: string, what: string): Promise<void> {
  const path = `build/builds/${buildId}/tags/${encodeURIComponent(tag)}`;
  await client.call({ method: 'PUT', path, what, needs: 'tagBuilds' });
}

/** No pipeline variable names it. Azure Repos knows its own; for GitHub, the pipeline's definition has a copy. */
export async function findDefaultBranch(
  client: AzureClient,
  repository: Repository,
  definitionId: string,
): Promise<string | null> {
  const what = 'find the default branch (the input `defaultBranch` can name it)';
  if (repository.type === 'TfsGit') {
    const path = `/git/repositories/${encodeURIComponent(repository.id)}`;
    const { defaultBranch } = await client.call<{ defaultBranch?: string }>({ path, what, needs: 'readCode' });
    return defaultBranch ? shortBranch(defaultBranch) : null;
  }
  const definition = await client.call<{
    repository?: { defaultBranch?: string; properties?: { defaultBranch?: string } };
  }>({ path: `build/definitions/${encodeURIComponent(definitionId)}`, what, needs: 'viewBuilds' });
  // The second is only the branch that manual and scheduled builds start from.
  const branch = definition.repository?.properties?.defaultBranch ?? definition.repository?.defaultBranch;
  return branch ? shortBranch(branch) : null;
}
