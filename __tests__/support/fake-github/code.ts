import { created, invalid, notFound, ok, paged, refused } from './answers.js';

const bytes = (text) => Buffer.byteLength(text ?? '');
const isPersonal = (hub) => !hub.login.endsWith('[bot]');

function checkOutput({ title, summary, text, annotations = [] } = {}) {
  if (bytes(summary) > 65_535 || bytes(text) > 65_535) return invalid('summary exceeds a maximum bytesize of 65535');
  if (title === '') return invalid('title is blank');
  for (const { path, start_line: start, end_line: end, message, title = '' } of annotations) {
    if (!path || !message || start < 1 || end < start) return invalid(`bad annotation at ${path}:${start}`);
    if (bytes(message) > 65_535 || [...title].length > 255) return invalid('annotation is too long');
  }
  return null;
}

const checkRunJson = (run) => ({
  id: run.id,
  name: run.name,
  head_sha: run.commit,
  external_id: run.externalId,
  conclusion: run.conclusion,
  output: { title: run.title, summary: run.summary, annotations_count: run.annotations.length },
});

function writeCheckRun(run, { name = run.name, external_id: externalId = run.externalId, conclusion, output = {} }) {
  Object.assign(run, { name, externalId, conclusion, title: output.title, summary: output.summary });
  // As on GitHub, an update adds to the annotations.
  run.annotations.push(...(output.annotations ?? []));
  return checkRunJson(run);
}

function ancestorsOf(hub, sha) {
  const found = new Set([sha]);
  for (const commit of found) for (const parent of hub.commits.get(commit)?.parents ?? []) found.add(parent);
  return found;
}

const pullJson = ({ number, state, head, branch, headRepository }) => ({
  number,
  state,
  head: { sha: head, ref: branch, repo: { full_name: headRepository } },
});

const needs = (scope, level, handle) => (request) => request.lacks(scope, level) || handle(request);

export const CODE_OPERATIONS = {
  'users/get-authenticated': ({ hub }) =>
    isPersonal(hub) ? ok({ login: hub.login }) : refused(403, 'Resource not accessible by integration'),
  'repos/get': ({ hub }) => ok({ id: 1, full_name: hub.repository, default_branch: hub.defaultBranch }),
  'repos/get-collaborator-permission-level': ({ hub, params }) =>
    ok({ permission: hub.maintainers.has(params.username) ? 'write' : 'read' }),

  'checks/list-for-ref': needs('checks', 'read', (request) => {
    const { ref, check_name: name } = request.params;
    const runs = request.hub.checkRuns.filter((run) => run.commit === ref && (!name || run.name === name));
    return paged(request, runs.toReversed(), (page) => ({
      total_count: runs.length,
      check_runs: page.map(checkRunJson),
    }));
  }),
  'checks/create': needs('checks', 'write', ({ hub, body }) => {
    if (isPersonal(hub)) return refused(403, 'You must authenticate via a GitHub App.');
    if (!/^[0-9a-f]{40}$/.test(body.head_sha)) return invalid(`No commit found for SHA: ${body.head_sha}`);
    if (checkOutput(body.output)) return checkOutput(body.output);
    const run = { id: hub.nextId(), commit: body.head_sha, annotations: [] };
    hub.checkRuns.push(run);
    return created(writeCheckRun(run, body));
  }),
  'checks/update': needs('checks', 'write', ({ hub, params, body }) => {
    const run = hub.checkRuns.find(({ id }) => id === params.check_run_id);
    return run ? checkOutput(body.output) || ok(writeCheckRun(run, body)) : notFound();
  }),
  'repos/create-commit-status': needs('statuses', 'write', ({ hub, params, body }) => {
    if (body.description?.length > 140) return invalid('description is too long (maximum is 140 characters)');
    if (/[\u{10000}-\u{10ffff}]/u.test(body.description + body.context)) return invalid('no 4-byte Unicode');
    hub.statuses.push({ commit: params.sha, ...body });
    return created({ id: hub.nextId(), ...body });
  }),

  'pulls/get': needs('pull-requests', 'read', ({ hub, params }) => {
    const pull = hub.pulls.find(({ number }) => number === params.pull_number);
    return pull ? ok(pullJson(pull)) : notFound();
  }),
  'pulls/list': needs('pull-requests', 'read', (request) => {
    const { head, state = 'open' } = request.params;
    const pulls = request.hub.pulls
      .filter((pull) => state === 'all' || pull.state === state)
      .filter((pull) => !head || head === `${pull.headRepository.split('/')[0]}:${pull.branch}`);
    return paged(request, pulls.map(pullJson));
  }),

  'repos/compare-commits-with-basehead': needs('contents', 'read', ({ hub, params }) => {
    const [base, head] = params.basehead.split('...');
    if (!hub.commits.has(base) || !hub.commits.has(head)) return notFound();
    if (base === head) return ok({ status: 'identical' });
    if (ancestorsOf(hub, head).has(base)) return ok({ status: 'ahead' });
    return ok({ status: ancestorsOf(hub, base).has(head) ? 'behind' : 'diverged' });
  }),
  'git/get-commit': needs('contents', 'read', ({ hub, params }) => {
    const commit = hub.commits.get(params.commit_sha);
    return commit ? ok({ sha: params.commit_sha, committer: { date: commit.time } }) : notFound();
  }),
};
