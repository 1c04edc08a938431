import { randomBytes } from 'node:crypto';
import { ServiceError } from '../../model/errors.js';
import { type Artifact, type ArtifactStore, REPORT_ARTIFACT_PREFIX } from '../../model/host.js';
import {
  type Build,
  findDefaultBranch,
  getBuild,
  isFork,
  listBuilds,
  type Repository,
  runOfBuild,
  tagBuild,
} from './builds.js';
import { AzureClient, type Connection } from './client.js';

interface BuildArtifact {
  id: number;
  name: string;
  resource: { type: string; downloadUrl?: string; properties?: { artifactsize?: string } };
}

export interface ArtifactScope {
  /** Only builds of this repository are searched. Default: every build of the project. */
  repository?: Repository;
  /** Default: asked of the service. */
  defaultBranch?: string;
  /** Inside a job: its build, and how its agent is told to upload a folder. */
  job?: { buildId: string; queueUpload(name: string, folder: string): void };
}

/** A project's artifacts, from outside a pipeline. */
export function createAzureArtifacts(options: Connection & ArtifactScope): ArtifactStore {
  return buildArtifacts(new AzureClient(options), options);
}

/**
 * Azure DevOps lists artifacts one build at a time. So a build that uploads anything but a report is tagged with the
 * artifact's name, and the newest copy is found in two requests however many builds have run since.
 */
function isTagged(name: string): boolean {
  return !name.startsWith(REPORT_ARTIFACT_PREFIX);
}

/** Several jobs may upload such an artifact, and a clash of names would fail a step. So each copy has its own. */
const COPY_SUFFIX = /\.job-[0-9a-f]{8}$/;

export function buildArtifacts(client: AzureClient, scope: ArtifactScope): ArtifactStore {
  const defaultBranches = new Map<string, string | null>();
  const addresses = new Map<string, string | undefined>();

  async function isTrusted(build: Build): Promise<boolean> {
    const { repository } = build;
    if (!build.sourceBranch.startsWith('refs/heads/') || build.reason === 'pullRequest') return false;
    if (scope.repository && scope.repository.id.toLowerCase() !== repository.id.toLowerCase()) return false;
    if (!defaultBranches.has(repository.id)) {
      const branch = scope.defaultBranch ?? (await findDefaultBranch(client, repository, String(build.definition.id)));
      defaultBranches.set(repository.id, branch);
    }
    const branch = defaultBranches.get(repository.id);
    return branch !== null && build.sourceBranch === `refs/heads/${branch}`;
  }

  async function artifactsOf(build: Build): Promise<Artifact[]> {
    const { value } = await client.call<{ value: BuildArtifact[] }>({
      path: `build/builds/${build.id}/artifacts`,
      what: `list the artifacts of build ${build.id}`,
      needs: 'viewBuilds',
    });
    const stored = value.filter(
      ({ resource }) => resource.type === 'Container' || resource.type === 'PipelineArtifact',
    );
    if (stored.length === 0) return [];
    const trusted = await isTrusted(build);
    const { id: runId, branch, time } = runOfBuild(client, build, null);
    const createdAt = build.finishTime ? new Date(build.finishTime).toISOString() : time;
    return stored
      .sort((a, b) => b.id - a.id)
      .map(({ id, name, resource }) => {
        addresses.set(`${runId}/${id}`, resource.downloadUrl);
        const size = Number(resource.properties?.artifactsize) || 0;
        return {
          id: String(id),
          name: name.replace(COPY_SUFFIX, ''),
          size,
          runId,
          createdAt,
          branch,
          trusted,
          fork: isFork(build),
        };
      });
  }

  function job(): NonNullable<ArtifactScope['job']> {
    if (!scope.job) throw new ServiceError('Only a job of a pipeline has artifacts of its own.', 'rejected');
    return scope.job;
  }

  return {
    async upload(name, folder) {
      job().queueUpload(isTagged(name) ? `${name}.job-${randomBytes(4).toString('hex')}` : name, folder);
      if (isTagged(name)) await tagBuild(client, job().buildId, name, `tag this build, by which others find "${name}"`);
    },

    async list(runId) {
      return artifactsOf(await getBuild(client, runId ?? job().buildId));
    },

    async *search({ name }) {
      const tagFilters = name && isTagged(name) ? name : undefined;
      // Only the default branch's copy is ever believed, and any build can tag itself.
      const branchName = tagFilters && scope.defaultBranch && `refs/heads/${scope.defaultBranch}`;
      const builds = listBuilds(client, {
        repository: scope.repository,
        tagFilters,
        branchName,
        queryOrder: 'queueTimeDescending',
      });
      for await (const build of builds) {
        yield* (await artifactsOf(build)).filter((artifact) => !name || artifact.name === name);
      }
    },

    async download(artifact, file, maxBytes) {
      const key = `${artifact.runId}/${artifact.id}`;
      if (!addresses.has(key)) await artifactsOf(await getBuild(client, artifact.runId));
      const what = `download the artifact "${artifact.name}" of build ${artifact.runId}`;
      const address = addresses.get(key);
      if (!address) throw new ServiceError(`Could not ${what}: it is gone.`, 'not-found');
      await client.download(address, file, { what, needs: 'viewBuilds', accept: 'application/zip', maxBytes });
    },
  };
}
