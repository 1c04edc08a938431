import type { Job, JobDirectory } from '../../model/host.js';
import { type GitHubApi, ONCE, PER_PAGE } from './api.js';
import { unlessMissing } from './errors.js';
import { saveRedirected } from './redirected-file.js';

const permission = 'actions: read';
const MAX_LOG_BYTES = 2 * 1024 ** 3;

function resultOf(status: string, conclusion: string | null): Job['result'] {
  if (status !== 'completed') return 'running';
  if (conclusion === 'success' || conclusion === 'neutral') return 'success';
  return conclusion === 'skipped' || conclusion === 'cancelled' ? conclusion : 'failure';
}

/** After a partial re-run, GitHub's own filter `latest` has been seen to leave out the jobs that did not run again. */
async function listLatestJobs(api: GitHubApi, runId: string): Promise<Job[]> {
  const all = await api.all({
    what: `list the jobs of run ${runId}`,
    permission,
    first: ({ rest }) =>
      rest.actions.listJobsForWorkflowRun({ ...api.repo, run_id: Number(runId), filter: 'all', per_page: PER_PAGE }),
    items: ({ jobs }) =>
      jobs.map(
        (job): Job => ({
          id: String(job.id),
          name: job.name,
          attempt: job.run_attempt ?? 1,
          result: resultOf(job.status, job.conclusion),
          url: job.html_url,
          lastFailedStepStart:
            job.steps?.findLast(({ conclusion }) => conclusion === 'failure')?.started_at ?? undefined,
        }),
      ),
  });
  const latest = new Map<string, number>();
  for (const { name, attempt } of all) latest.set(name, Math.max(attempt, latest.get(name) ?? 0));
  return all.filter(({ name, attempt }) => attempt === latest.get(name));
}

export function jobsOn(api: GitHubApi): JobDirectory {
  return {
    list: (runId) => listLatestJobs(api, runId),

    saveLog: (_runId, job, file) =>
      saveRedirected(
        api,
        { what: `download the log of the job ${job.name}`, permission, file, maxBytes: MAX_LOG_BYTES },
        ({ rest }, request) =>
          rest.actions.downloadJobLogsForWorkflowRun({ ...api.repo, job_id: Number(job.id), request }),
      ),

    async rerunFailed(runId) {
      await api.call({ what: 're-run the failed jobs', permission: 'actions: write' }, ({ rest }) =>
        rest.actions.reRunWorkflowFailedJobs({ ...api.repo, run_id: Number(runId), ...ONCE }),
      );
    },
  };
}

/** A run as the API describes it, which is also how a `workflow_run` event does. Null if there is none. */
export function fetchWorkflowRun(api: GitHubApi, runId: string): Promise<object | null> {
  return unlessMissing(
    api.call(
      { what: `read run ${runId}`, permission },
      async ({ rest }) => (await rest.actions.getWorkflowRun({ ...api.repo, run_id: Number(runId) })).data,
    ),
  );
}

/** The name that GitHub shows for a job. */
export function fetchJobName(api: GitHubApi, jobId: string): Promise<string> {
  return api.call(
    { what: "read this job's name", permission },
    async ({ rest }) => (await rest.actions.getJobForWorkflowRun({ ...api.repo, job_id: Number(jobId) })).data.name,
  );
}
