import type { RestEndpointMethodTypes } from '@octokit/rest';
import { ServiceError } from '../../model/errors.js';
import type { Artifact, ArtifactStore } from '../../model/host.js';
import { createApi, type GitHubApi, type Listing, PER_PAGE } from './api.js';
import { saveRedirected } from './redirected-file.js';
import type { GitHubSettings } from './settings.js';

type ArtifactList = RestEndpointMethodTypes['actions']['listArtifactsForRepo']['response']['data'];

const permission = 'actions: read';

/** The repository's artifacts through REST, which can read those of any run and upload none. */
export function artifactsOn(api: GitHubApi): ArtifactStore {
  let defaultBranch = api.settings.defaultBranch;

  async function toArtifacts({ artifacts }: ArtifactList): Promise<Artifact[]> {
    const unexpired = artifacts.filter((artifact) => !artifact.expired);
    if (unexpired.length === 0) return [];
    defaultBranch ??= await api.call(
      { what: 'find the default branch', permission: 'metadata: read' },
      async ({ rest }) => (await rest.repos.get(api.repo)).data.default_branch,
    );
    return unexpired.map(({ id, name, size_in_bytes: size, created_at: createdAt, workflow_run: run }) => {
      // A fork may well call its branch `main`.
      const fork = run?.repository_id === undefined || run.head_repository_id !== run.repository_id;
      const branch = run?.head_branch ?? null;
      const trusted = !fork && branch === defaultBranch;
      return { id: String(id), name, size, runId: String(run?.id ?? ''), createdAt, branch, trusted, fork };
    });
  }

  return {
    async upload(name) {
      throw new ServiceError(`Could not upload ${name}: only an action in a running job can.`, 'rejected');
    },

    async list(runId) {
      if (!runId) throw new ServiceError('Could not list artifacts: no run is named.', 'rejected');
      return api.all({
        what: `list the artifacts of run ${runId}`,
        permission,
        first: ({ rest }) =>
          rest.actions.listWorkflowRunArtifacts({ ...api.repo, run_id: Number(runId), per_page: PER_PAGE }),
        items: toArtifacts,
      });
    },

    async *search({ name }) {
      const listing: Listing<ArtifactList, Artifact> = {
        what: "list the repository's artifacts",
        permission,
        first: ({ rest }) => rest.actions.listArtifactsForRepo({ ...api.repo, name, per_page: PER_PAGE }),
        items: toArtifacts,
      };
      let address: string | undefined;
      do {
        const { items, next } = await api.page(listing, address);
        yield* items;
        address = next ?? undefined;
      } while (address);
    },

    download: ({ id, name }, file, maxBytes) =>
      saveRedirected(api, { what: `download the artifact ${name}`, permission, file, maxBytes }, ({ rest }, request) =>
        rest.actions.downloadArtifact({ ...api.repo, artifact_id: Number(id), archive_format: 'zip', request }),
      ),
  };
}

/** For use outside a job: it needs only a repository and a token. */
export function createGitHubArtifacts(settings: GitHubSettings): ArtifactStore {
  return artifactsOn(createApi(settings));
}
