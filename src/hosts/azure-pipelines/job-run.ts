import type { Run } from '../../model/report.js';
import type { Agent } from './agent.js';
import { buildUrl, eventOf, pullRequestOf, type Repository, shortBranch } from './builds.js';
import type { AzureClient } from './client.js';
import { jobName } from './timeline.js';

export function repositoryOf(agent: Agent): Repository | undefined {
  const type = agent.variable('Build.Repository.Provider');
  const id = agent.variable('Build.Repository.ID') ?? agent.variable('Build.Repository.Name');
  return type && id ? { id, type } : undefined;
}

/** This job, from the agent's variables. */
export function runOfJob(agent: Agent, client: AzureClient, defaultBranch: string | undefined): Run {
  const { variable } = agent;
  const id = variable('Build.BuildId') ?? '';
  const ref = variable('Build.SourceBranch');
  const event = eventOf(variable('Build.Reason'), ref);
  const forPullRequest = event === 'pull-request';
  const branch = (forPullRequest && variable('System.PullRequest.SourceBranch')) || ref;
  // On GitHub the id is not the number that people know.
  const number = variable('System.PullRequest.PullRequestNumber') ?? variable('System.PullRequest.PullRequestId');
  const job = variable('System.JobDisplayName') ?? variable('Agent.JobName') ?? 'Job';
  return {
    id,
    attempt: Number(variable('System.JobAttempt')) || 1,
    job: jobName(variable('System.StageDisplayName'), job),
    commit: (forPullRequest && variable('System.PullRequest.SourceCommitId')) || variable('Build.SourceVersion'),
    branch: branch && shortBranch(branch),
    host: variable('Agent.MachineName'),
    time: new Date().toISOString(),
    url: buildUrl(client, id, variable('System.JobId')),
    workflow: variable('Build.DefinitionName') ?? undefined,
    event,
    pullRequest: forPullRequest ? (pullRequestOf(ref) ?? (Number(number) || undefined)) : undefined,
    fork: variable('System.PullRequest.IsFork')?.toLowerCase() === 'true',
    defaultBranch,
    jobId: variable('System.JobId') ?? undefined,
  };
}
