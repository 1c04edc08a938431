import type { Inputs } from '../../commands/ci/inputs.js';
import type { Agent } from '../../hosts/azure-pipelines/agent.js';
import type { AzureClient, Connection } from '../../hosts/azure-pipelines/client.js';
import type { Host } from '../../model/host.js';
import type { Tracker } from '../../model/tracker.js';
import type { AzureInputs } from './task-inputs.js';

export interface TaskContext {
  agent: Agent;
  client: AzureClient;
  /** Shared by every service that the step talks to. */
  network: Pick<Connection, 'deadline' | 'proxyFor'>;
  host: Host;
  inputs: Inputs;
  azure: AzureInputs;
}

const CONSEQUENCE = "so nothing is posted, and issues are known only from the default branch's index";

function githubToken({ agent, inputs, azure, host }: TaskContext): string | null {
  const endpoint = azure.githubConnection ? agent.endpoint(azure.githubConnection) : null;
  const token = inputs.token ?? endpoint?.token;
  const jobTokens = [agent.jobToken, agent.variable('System.AccessToken')];
  if (token && jobTokens.some((jobToken) => jobToken && token.includes(jobToken))) {
    host.log.warning(
      `\`token\` is the job's Azure DevOps token, which GitHub is never sent, ${CONSEQUENCE}. Give it a GitHub token.`,
    );
    return null;
  }
  if (token) return token;
  if (host.run.fork) {
    host.log.info(
      `A fork's build gets no GitHub token, ${CONSEQUENCE}. A pipeline with \`forksOf\` can publish its report.`,
    );
  } else if (endpoint) {
    host.log.warning(
      `The service connection (${endpoint.scheme}) gives tasks no token, ${CONSEQUENCE}. Use one with a personal token or OAuth.`,
    );
  } else {
    host.log.warning(
      `There is no GitHub token, ${CONSEQUENCE}. Set \`githubConnection\`, or \`token\` from a secret variable.`,
    );
  }
  return null;
}

function apiUrlOf(server: URL): string {
  const cloud = server.hostname === 'github.com' || server.hostname.endsWith('.ghe.com');
  return cloud ? `https://api.${server.hostname}` : `${server.origin}/api/v3`;
}

async function githubTracker(context: TaskContext, address: URL): Promise<Tracker | null> {
  const { agent, client, network, host, azure } = context;
  const token = githubToken(context);
  if (!token) return null;
  const { createGitHubTracker } = await import('../../trackers/github/tracker.js');
  const tracker = createGitHubTracker({
    token,
    repository: agent.variable('Build.Repository.Name') ?? '',
    serverUrl: address.origin,
    apiUrl: azure.githubApiUrl?.replace(/\/$/, '') ?? apiUrlOf(address),
    log: host.log,
    checkOwner: `${host.run.id} ${host.run.job}`,
    defaultBranch: host.run.defaultBranch,
    readOnlyBecause: 'it was not given that. Grant it in the settings of the token on GitHub',
    ...network,
  });
  if (!azure.useBoards) return tracker;
  const { createBoardsForGitHub } = await import('../../trackers/azure/tracker.js');
  return { code: tracker.code, issues: createBoardsForGitHub(client, azure) };
}

/** By where the code is, never by which token happens to be set. Says why if there is none. */
export async function chooseTracker(context: TaskContext): Promise<Tracker | null> {
  const { agent, client, host, azure } = context;
  const provider = agent.variable('Build.Repository.Provider');
  const uri = agent.variable('Build.Repository.Uri') ?? '';
  const address = URL.canParse(uri) ? new URL(uri) : null;
  if (address && (provider === 'GitHub' || provider === 'GitHubEnterprise')) return githubTracker(context, address);
  if (address && provider === 'TfsGit') {
    const { createAzureTracker } = await import('../../trackers/azure/tracker.js');
    // The address for cloning has the organisation's name as its user.
    const repository = { id: agent.variable('Build.Repository.ID') ?? '', url: address.origin + address.pathname };
    return createAzureTracker(client, repository, azure);
  }
  host.log.warning(
    `The repository (${provider ?? 'none'}) is neither in Azure Repos nor on GitHub, so nothing is posted. The input \`issues\` can name a file of issues.`,
  );
  return null;
}
