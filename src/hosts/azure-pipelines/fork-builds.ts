import { UsageError } from '../../model/errors.js';
import { DAY_MS } from '../../model/time.js';
import { type Build, isFork, listBuilds, type Repository, tagBuild } from './builds.js';
import type { AzureClient } from './client.js';

const LOOK_BACK_MS = DAY_MS;

/** A re-run keeps the build's id and changes when it ended. */
function publishedTag(build: Build): string {
  return `dejafail-published-${Math.floor(Date.parse(build.finishTime ?? build.queueTime) / 1000)}`;
}

async function idsOfPipeline(client: AzureClient, name: string): Promise<number[]> {
  if (/^\d+$/.test(name)) return [Number(name)];
  const { value } = await client.call<{ value: { id: number }[] }>({
    path: 'build/definitions',
    query: { name },
    what: `find the pipeline "${name}"`,
    needs: 'viewBuilds',
  });
  if (value.length === 0)
    throw new UsageError(`forksOf: this project has no pipeline named "${name}". Give its name or id.`);
  return value.map(({ id }) => id);
}

/** The last finished build of each fork's pull request in the past day, if it is not yet published. Newest first. */
export async function unpublishedForkBuilds(
  client: AzureClient,
  pipelines: readonly string[],
  repository: Repository | undefined,
): Promise<Build[]> {
  const ids = await Promise.all(pipelines.map((name) => idsOfPipeline(client, name)));
  const latest = new Map<string, Build>();
  const builds = listBuilds(client, {
    repository,
    definitions: ids.flat().join(),
    reasonFilter: 'pullRequest',
    statusFilter: 'completed',
    minTime: new Date(Date.now() - LOOK_BACK_MS).toISOString(),
    queryOrder: 'finishTimeDescending',
  });
  for await (const build of builds) {
    const key = `${build.definition.id} ${build.sourceBranch}`;
    if (isFork(build) && build.id > (latest.get(key)?.id ?? 0)) latest.set(key, build);
  }
  return [...latest.values()].filter(
    (build) => build.result !== 'canceled' && !build.tags?.includes(publishedTag(build)),
  );
}

export function markPublished(client: AzureClient, build: Build): Promise<void> {
  return tagBuild(client, String(build.id), publishedTag(build), `mark build ${build.id} as published`);
}
