import { hostname } from 'node:os';
import type { UpstreamRun } from '../../model/host.js';
import type { Run, RunEvent } from '../../model/report.js';
import { type EventPayload, isFork, type WorkflowRun } from './event.js';

type Subject = Pick<Run, 'commit' | 'branch' | 'event' | 'pullRequest' | 'fork'>;

export const DEPENDABOT = 'dependabot[bot]';

function eventKind(name = ''): RunEvent {
  if (name.startsWith('pull_request')) return 'pull-request';
  if (name === 'merge_group') return 'merge-queue';
  return name === 'push' || name === 'schedule' ? name : 'other';
}

function subjectOfRun(run: WorkflowRun): Subject {
  const event = eventKind(run.event);
  const fork = isFork(run.head_repository, run.repository);
  // The list also holds pull requests that other repositories have from this branch.
  const pull = run.pull_requests?.find(
    ({ head, base }) => head?.sha === run.head_sha && base?.repo?.id === run.repository?.id,
  );
  const pullRequest = event === 'pull-request' && !fork ? pull?.number : undefined;
  return { commit: run.head_sha ?? null, branch: run.head_branch ?? null, event, pullRequest, fork };
}

/** What was tested. GITHUB_SHA is a merge commit on a pull request, and the default branch's tip on `workflow_run`. */
function subjectOf(env: NodeJS.ProcessEnv, payload: EventPayload): Subject {
  const event = eventKind(env.GITHUB_EVENT_NAME);
  if (payload.workflow_run) return subjectOfRun(payload.workflow_run);
  if (event === 'pull-request') {
    const { number, head, base } = payload.pull_request ?? {};
    const branch = head?.ref ?? (env.GITHUB_HEAD_REF || null);
    const commit = head?.sha ?? env.GITHUB_SHA ?? null;
    return { commit, branch, event, pullRequest: number ?? payload.number, fork: isFork(head?.repo, base?.repo) };
  }
  // A comment such as `/test` starts a run of the default branch, which then checks out the pull request's code.
  if (payload.issue?.pull_request) return { commit: env.GITHUB_SHA ?? null, branch: null, event: 'pull-request' };
  const branch = /^refs\/heads\/(.+)/.exec(env.GITHUB_REF ?? '')?.[1] ?? null;
  return { commit: payload.merge_group?.head_sha ?? env.GITHUB_SHA ?? null, branch, event, fork: false };
}

export function describeRun(env: NodeJS.ProcessEnv, payload: EventPayload, job: Pick<Run, 'job' | 'jobId'>): Run {
  const id = env.GITHUB_RUN_ID ?? '0';
  const attempt = Number(env.GITHUB_RUN_ATTEMPT) || 1;
  const subject = subjectOf(env, payload);
  const runUrl = `${env.GITHUB_SERVER_URL ?? 'https://github.com'}/${env.GITHUB_REPOSITORY}/actions/runs/${id}`;
  // A schedule runs on the default branch, and its event may not say which that is.
  const scheduled = env.GITHUB_EVENT_NAME === 'schedule' ? subject.branch : null;
  return {
    id,
    attempt,
    ...job,
    ...subject,
    // A hosted machine is never used again, so its name would only hide what sightings have in common.
    host: env.RUNNER_ENVIRONMENT === 'github-hosted' ? null : (env.RUNNER_NAME ?? hostname()),
    time: new Date().toISOString(),
    url: job.jobId ? `${runUrl}/job/${job.jobId}` : attempt > 1 ? `${runUrl}/attempts/${attempt}` : runUrl,
    workflow: env.GITHUB_WORKFLOW,
    defaultBranch: payload.repository?.default_branch ?? scheduled ?? undefined,
  };
}

export function describeUpstream(upstream: WorkflowRun, own: Run): UpstreamRun {
  const subject = subjectOfRun(upstream);
  return {
    run: {
      id: String(upstream.id),
      attempt: upstream.run_attempt ?? 1,
      job: own.job,
      ...subject,
      host: null,
      time: own.time,
      url: upstream.html_url ?? null,
      workflow: upstream.name ?? undefined,
      defaultBranch: own.defaultBranch,
    },
    headRepository: upstream.head_repository?.full_name ?? null,
    untrusted: subject.fork === true || upstream.actor?.login === DEPENDABOT,
  };
}
