import { created, notFound, ok, paged, refused } from './answers.js';

export const FORK = 'outsider/fork';

/** A run as the API and the `workflow_run` event give it. */
export const runJson = (hub, run) => ({
  id: run.id,
  name: run.workflow,
  run_attempt: run.attempt,
  event: run.event,
  status: run.status,
  head_sha: run.commit,
  head_branch: run.branch,
  html_url: `${hub.serverUrl}/${hub.repository}/actions/runs/${run.id}`,
  actor: { login: run.actor ?? (run.fork ? 'outsider' : 'maintainer') },
  repository: { id: 1, full_name: hub.repository },
  head_repository: run.fork ? { id: 2, full_name: FORK } : { id: 1, full_name: hub.repository },
  // Always empty for a fork.
  pull_requests: hub.pulls
    .filter((pull) => !run.fork && pull.head === run.commit)
    .map(({ number, head }) => ({ number, head: { sha: head }, base: { repo: { id: 1 } } })),
});

function artifactJson(hub, { id, name, zip, expired, createdAt, runId }) {
  const { fork, branch, commit } = hub.runs.get(runId);
  const run = { id: runId, repository_id: 1, head_repository_id: fork ? 2 : 1, head_branch: branch, head_sha: commit };
  return { id, name, size_in_bytes: zip.length, expired, created_at: createdAt, workflow_run: run };
}

function listArtifacts(request) {
  const { hub, params } = request;
  const artifacts = hub.artifacts
    .filter(({ name, runId }) => (params.name ?? name) === name && (params.run_id ?? runId) === runId)
    .sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt) || b.id - a.id);
  return paged(request, artifacts, (page) => ({
    total_count: artifacts.length,
    artifacts: page.map((artifact) => artifactJson(hub, artifact)),
  }));
}

function listJobs(request) {
  const { hub, params } = request;
  const ofRun = hub.jobs.filter((job) => job.runId === params.run_id);
  // As GitHub has been seen to do, this leaves out the jobs that a partial re-run did not run again.
  const isLatest = (job) => !ofRun.some((other) => other.attempt > job.attempt);
  const jobs = ofRun.filter((job) => params.filter === 'all' || isLatest(job));
  const jobJson = ({ id, name, attempt, conclusion, steps }) => ({
    id,
    name,
    steps,
    run_attempt: attempt,
    status: conclusion ? 'completed' : 'in_progress',
    conclusion,
    html_url: `${hub.serverUrl}/${hub.repository}/actions/runs/${params.run_id}/job/${id}`,
  });
  return paged(request, jobs, (page) => ({ total_count: jobs.length, jobs: page.map(jobJson) }));
}

const redirect = (hub, path) => ({ status: 302, headers: { location: `${hub.blobUrl}${path}?sig=signed-link` } });
const reading = (handle) => (request) => request.lacks('actions', 'read') || handle(request);

export const ACTIONS_OPERATIONS = {
  'actions/list-artifacts-for-repo': reading(listArtifacts),
  'actions/list-workflow-run-artifacts': reading(listArtifacts),
  'actions/list-jobs-for-workflow-run': reading(listJobs),
  'actions/download-artifact': reading(({ hub, params }) => {
    const artifact = hub.artifacts.find(({ id }) => id === params.artifact_id);
    if (!artifact) return notFound();
    return artifact.expired ? refused(410, 'Artifact has expired') : redirect(hub, `/blob/artifact/${artifact.id}`);
  }),
  'actions/download-job-logs-for-workflow-run': reading(({ hub, params }) => {
    const job = hub.jobs.find(({ id }) => id === params.job_id);
    return job?.conclusion ? redirect(hub, `/blob/log/${job.id}`) : notFound();
  }),
  'actions/get-job-for-workflow-run': reading(({ hub, params }) => {
    const job = hub.jobs.find(({ id }) => id === params.job_id);
    return job ? ok({ id: job.id, name: job.name }) : notFound();
  }),
  'actions/get-workflow-run': reading(({ hub, params }) =>
    hub.runs.has(params.run_id) ? ok(runJson(hub, hub.runs.get(params.run_id))) : notFound(),
  ),
  'actions/re-run-workflow-failed-jobs': (request) => {
    const { hub, params } = request;
    if (request.lacks('actions', 'write')) return request.lacks('actions', 'write');
    if (hub.runs.get(params.run_id)?.status !== 'completed') return refused(403, 'This workflow is already running');
    hub.reruns.push(params.run_id);
    return created({});
  },
};
