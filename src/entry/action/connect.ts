import { getInput } from '@actions/core';
import type { Inputs } from '../../commands/ci/inputs.js';
import { createDeadline } from '../../hosts/deadline.js';
import type { ArtifactThread } from '../../hosts/github-actions/artifact-thread.js';
import { createJobArtifacts } from '../../hosts/github-actions/artifacts.js';
import { readEvent } from '../../hosts/github-actions/event.js';
import { createActionsHost } from '../../hosts/github-actions/host.js';
import { matrixJobName } from '../../hosts/github-actions/job-name.js';
import { DEPENDABOT, describeRun } from '../../hosts/github-actions/run.js';
import { createRunnerLog } from '../../hosts/github-actions/runner-log.js';
import { messageOf } from '../../model/errors.js';
import type { Host } from '../../model/host.js';
import type { Run } from '../../model/report.js';
import type { Tracker } from '../../model/tracker.js';
import { createRedactor } from '../../redact/redactor.js';
import { createApi, type GitHubApi } from '../../trackers/github/api.js';
import { artifactsOn } from '../../trackers/github/artifacts.js';
import type { GitHubSettings } from '../../trackers/github/settings.js';
import { trackerOn } from '../../trackers/github/tracker.js';
import { fetchJobName, fetchWorkflowRun, jobsOn } from '../../trackers/github/workflow-runs.js';

function whyReadOnly(env: NodeJS.ProcessEnv, run: Run): string | undefined {
  if (env.GITHUB_EVENT_NAME === 'pull_request' && run.fork) {
    return 'pull requests from forks get a read-only one. Use `mode: collect` here, and `mode: publish` in a workflow on `workflow_run`';
  }
  if (env.GITHUB_ACTOR === DEPENDABOT) return "Dependabot's runs get a read-only one unless `permissions:` raises it";
  return undefined;
}

/** A reusable workflow sees neither its caller's job nor its matrix, so only the API can tell two calls apart. */
async function nameInReusableWorkflow(api: GitHubApi, name: string, jobId: string): Promise<string> {
  try {
    return matrixJobName(await fetchJobName(api, jobId), '');
  } catch (error) {
    api.settings.log.warning(`${messageOf(error)} Or set job-name, so that each call of this workflow has its own.`);
    return `${name} [${jobId}]`;
  }
}

/** Wires the host and the tracker to one connection, and so to one deadline. */
export async function connect(
  inputs: Inputs,
  env: NodeJS.ProcessEnv,
  thread: ArtifactThread | string,
): Promise<{ host: Host; tracker: Tracker | null }> {
  const secrets = [inputs.token, env.ACTIONS_RUNTIME_TOKEN, env.ACTIONS_ID_TOKEN_REQUEST_TOKEN].flatMap((s) => s || []);
  const output = createRunnerLog(createRedactor({ secrets }));
  const payload = readEvent(env);
  const jobId = getInput('job-id') || undefined;
  const job = inputs.jobName ?? matrixJobName(env.GITHUB_JOB ?? 'job', getInput('matrix'));
  const run = describeRun(env, payload, { job, jobId });

  const deadline = createDeadline(inputs.apiTimeout);
  const settings: GitHubSettings = {
    token: inputs.token ?? '',
    repository: env.GITHUB_REPOSITORY ?? '',
    apiUrl: env.GITHUB_API_URL,
    serverUrl: env.GITHUB_SERVER_URL,
    log: output.log,
    deadline,
    defaultBranch: run.defaultBranch,
    readOnlyBecause: whyReadOnly(env, run),
  };
  const api = createApi(settings);
  const reusable = ![env.GITHUB_WORKFLOW_REF, ''].includes(getInput('job-workflow'));
  if (reusable && jobId && !inputs.jobName && inputs.mode !== 'setup') {
    run.job = await nameInReusableWorkflow(api, job, jobId);
  }
  settings.checkOwner = `${run.id} ${run.job}`;

  const essential = inputs.mode !== 'triage' || inputs.artifacts.length > 0;
  const host = createActionsHost({
    env,
    payload,
    run,
    secrets,
    output,
    artifacts: createJobArtifacts({ run, thread, rest: artifactsOn(api), deadline, essential }),
    jobs: jobsOn(api),
    fetchRun: (runId) => fetchWorkflowRun(api, runId),
  });
  return { host, tracker: inputs.token ? trackerOn(api) : null };
}
