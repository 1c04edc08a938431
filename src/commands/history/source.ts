import type { ReportSource } from '../../history/downloads.js';
import { createDeadline } from '../../hosts/deadline.js';
import { UsageError } from '../../model/errors.js';
import type { Logger } from '../../model/logger.js';

/** A first sync may take long, and may wait out a rate limit that ends within this time. */
const PATIENCE_MS = 2 * 3_600_000;

export interface SourceFlags {
  /** `owner/name`. */
  github?: string;
  apiUrl?: string;
  /** `https://dev.azure.com/ORGANISATION/PROJECT`. */
  azure?: string;
  repository?: string;
  defaultBranch?: string;
}

/** Tokens come only from the environment, since a flag would show in the list of processes. */
export function openSource(flags: SourceFlags, env: NodeJS.ProcessEnv, log: Logger): Promise<ReportSource> {
  if (flags.github && flags.azure) throw new UsageError('Give --github or --azure, not both.');
  if (flags.azure) return azureSource(flags.azure, flags, env);
  const repository = flags.github ?? env.GITHUB_REPOSITORY;
  if (repository) return gitHubSource(repository, flags, env, log);
  throw new UsageError(
    'Say where the reports are: --github OWNER/NAME, or --azure https://dev.azure.com/ORGANISATION/PROJECT.',
  );
}

async function gitHubSource(
  repository: string,
  flags: SourceFlags,
  env: NodeJS.ProcessEnv,
  log: Logger,
): Promise<ReportSource> {
  if (!/^[\w.-]+\/[\w.-]+$/.test(repository)) {
    throw new UsageError(`--github: "${repository}" is not a repository. Write OWNER/NAME.`);
  }
  const token = env.GH_TOKEN || env.GITHUB_TOKEN;
  if (!token) {
    throw new UsageError(
      'GitHub gives artifacts only to a token. Set GH_TOKEN to one that can read Actions: GH_TOKEN=$(gh auth token).',
    );
  }
  const apiUrl = webAddress(flags.apiUrl ?? (env.GITHUB_API_URL || 'https://api.github.com'), '--api-url');
  const serverUrl = env.GITHUB_SERVER_URL || new URL(apiUrl).origin.replace('://api.', '://');
  const { createGitHubArtifacts } = await import('../../trackers/github/artifacts.js');
  const { defaultBranch } = flags;
  const deadline = createDeadline(PATIENCE_MS);
  return {
    id: `${apiUrl}/${repository}`.toLowerCase(),
    artifacts: createGitHubArtifacts({ token, repository, apiUrl, serverUrl, log, defaultBranch, deadline }),
    runUrl: (runId) => `${serverUrl}/${repository}/actions/runs/${runId}`,
  };
}

async function azureSource(address: string, flags: SourceFlags, env: NodeJS.ProcessEnv): Promise<ReportSource> {
  const projectUrl = webAddress(address, '--azure');
  const { origin, pathname } = new URL(projectUrl);
  const folders = pathname.split('/').filter(Boolean);
  const project = folders.pop();
  if (!project || project.startsWith('_') || (origin === 'https://dev.azure.com' && folders.length !== 1)) {
    throw new UsageError(`--azure: "${address}" is not a project. Write https://dev.azure.com/ORGANISATION/PROJECT.`);
  }
  const { repository: id, defaultBranch } = flags;
  const { createAzureArtifacts } = await import('../../hosts/azure-pipelines/artifacts.js');
  return {
    id: `${projectUrl} ${id ?? ''}`.toLowerCase(),
    artifacts: createAzureArtifacts({
      collectionUrl: [origin, ...folders].join('/'),
      project: decodeURIComponent(project),
      token: env.SYSTEM_ACCESSTOKEN || env.AZURE_DEVOPS_EXT_PAT || null,
      deadline: createDeadline(PATIENCE_MS),
      repository: id ? { id, type: id.includes('/') ? 'GitHub' : 'TfsGit' } : undefined,
      defaultBranch,
    }),
    runUrl: (runId) => `${projectUrl}/_build/results?buildId=${runId}`,
  };
}

function webAddress(text: string, flag: string): string {
  if (!/^https?:\/\//.test(text) || !URL.canParse(text)) {
    throw new UsageError(`${flag}: "${text}" is not an address. It should begin with https://.`);
  }
  return text.endsWith('/') ? text.slice(0, -1) : text;
}
