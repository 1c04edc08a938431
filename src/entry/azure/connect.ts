import { camelCase } from '../../commands/ci/definitions.js';
import type { Agent } from '../../hosts/azure-pipelines/agent.js';
import { AzureClient } from '../../hosts/azure-pipelines/client.js';
import { createAzureHost } from '../../hosts/azure-pipelines/host.js';
import { type Print, pipelineLogger } from '../../hosts/azure-pipelines/logging-commands.js';
import { agentProxy } from '../../hosts/azure-pipelines/proxy.js';
import { createDeadline } from '../../hosts/deadline.js';
import { UsageError } from '../../model/errors.js';
import { createRedactor } from '../../redact/redactor.js';
import type { TaskContext } from './choose-tracker.js';
import { readTaskInputs } from './task-inputs.js';

/** In the `post` phase the machine is only restored, and nothing is asked of any service. */
export async function connect(agent: Agent, print: Print, phase: 'main' | 'post'): Promise<TaskContext> {
  const collectionUrl = agent.variable('System.CollectionUri') ?? agent.variable('System.TeamFoundationCollectionUri');
  const project = agent.variable('System.TeamProject');
  if (!collectionUrl || !project) {
    throw new UsageError('This task runs only on an agent of Azure Pipelines. Elsewhere, use the `dejafail` command.');
  }
  const { inputs, azure } = readTaskInputs(agent);
  const network = { deadline: createDeadline(inputs.apiTimeout), proxyFor: agentProxy(agent) };
  const client = new AzureClient({ collectionUrl, project, token: agent.jobToken, ...network });
  const secrets = [...agent.secrets, ...(inputs.token ? [inputs.token] : [])];
  const host = await createAzureHost({ ...agent, secrets }, client, {
    selection: azure.selection,
    defaultBranch: azure.defaultBranch,
    jobName: inputs.jobName,
    offline: phase === 'post' || inputs.mode === 'setup',
    outputName: camelCase,
    print,
    log: pipelineLogger(print, createRedactor({ secrets })),
  });
  return { agent, client, network, host, inputs, azure };
}
