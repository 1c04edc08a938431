import { checkKeys, invalid, list, missing, ok, refused } from './answers.js';
import { BUILD_SERVICE, REPOSITORY_ID } from './state.js';

const MAX_COMMENT_CHARS = 150_000;
const THREAD_STATUSES = ['active', 'fixed', 'wontFix', 'closed', 'byDesign', 'pending'];
const STATUS_STATES = ['pending', 'succeeded', 'failed', 'error', 'notApplicable'];

const shown = ({ number, status, branch, pushes, mergeCommit }) => ({
  pullRequestId: number,
  status,
  sourceRefName: `refs/heads/${branch}`,
  lastMergeSourceCommit: { commitId: pushes.at(-1) },
  // An open pull request has a trial merge, which never reaches the branch.
  lastMergeCommit: { commitId: mergeCommit ?? 'f'.repeat(40) },
});

const inPull = (handle) => (call) => {
  const pull = call.azure.pulls.find(({ number }) => number === Number(call.params.pull));
  return pull ? handle(pull, call) : missing('TF401180: The pull request');
};
const inThread = (handle) =>
  inPull((pull, call) => {
    const thread = pull.threads.find(({ id }) => id === Number(call.params.thread));
    return thread ? handle(thread, call) : missing('The thread');
  });
const inComment = (handle) =>
  inThread((thread, call) => {
    const comment = thread.comments.find(({ id, isDeleted }) => id === Number(call.params.comment) && !isDeleted);
    if (!comment) return missing('The comment');
    if (comment.author.uniqueName !== BUILD_SERVICE) return invalid('only its author may change a comment');
    return handle(comment, thread, call);
  });

const checkContent = (content) =>
  (!content || content.length > MAX_COMMENT_CHARS) && invalid('a comment is empty or too long');
const checkThreadStatus = (status) => !THREAD_STATUSES.includes(status) && invalid(`thread status ${status}`);

function checkStatus(body, optional) {
  return (
    checkKeys(body, ['state', 'context'], ['description', 'targetUrl', ...optional]) ||
    checkKeys(body.context, ['name'], ['genre']) ||
    (!STATUS_STATES.includes(body.state) && invalid(`status ${body.state}`))
  );
}

function createThread(pull, { azure, body }) {
  const [comment] = body.comments ?? [];
  return (
    checkKeys(body, ['comments'], ['status', 'properties', 'threadContext']) ||
    checkKeys(comment, ['content'], ['parentCommentId', 'commentType']) ||
    checkContent(comment.content) ||
    checkThreadStatus(body.status) ||
    ok(azure.addThread(pull, { content: comment.content, author: BUILD_SERVICE, status: body.status }))
  );
}

function deleteComment(comment, thread) {
  Object.assign(comment, { isDeleted: true, content: undefined });
  thread.isDeleted = thread.comments.every(({ isDeleted }) => isDeleted);
  return ok();
}

function pullStatus(pull, { body }) {
  const problem =
    checkStatus(body, ['iterationId']) || (body.iterationId > pull.pushes.length && invalid('no such iteration'));
  return problem || (pull.statuses.push(body) && ok(body));
}

function history(commits, sha) {
  return [sha, ...(commits.get(sha)?.parents ?? []).flatMap((parent) => history(commits, parent))];
}

function mergeBases({ azure: { commits }, params, query }) {
  if (![params.commit, query.otherCommitId].every((sha) => /^[0-9a-f]{40}$/.test(sha)))
    return invalid('not a whole hash');
  if (!commits.has(params.commit) || !commits.has(query.otherCommitId)) return missing('TF401175: The commit');
  const theirs = history(commits, query.otherCommitId);
  const common = history(commits, params.commit).filter((sha) => theirs.includes(sha));
  const best = common.filter((sha) => !common.some((other) => other !== sha && history(commits, other).includes(sha)));
  return list([...new Set(best)].map((commitId) => ({ commitId })));
}

function listPulls({ azure, query }) {
  const { 'searchCriteria.sourceRefName': ref, 'searchCriteria.status': status } = query;
  return list(azure.pulls.map(shown).filter((pull) => pull.sourceRefName === ref && pull.status === status));
}

const route = (method, path, needs, handle, query) => ({
  at: `${method} /_apis/git/repositories/:repository${path}`,
  needs,
  query,
  handle: (call) =>
    call.params.repository === REPOSITORY_ID ? handle(call) : refused(404, 'TF401019: No such repository'),
});
const PULL = '/pullRequests/:pull';
const COMMENT = `${PULL}/threads/:thread/comments/:comment`;

export const REPOS_ROUTES = {
  repository: route('GET', '', 'readCode', ({ azure }) => ok({ defaultBranch: `refs/heads/${azure.defaultBranch}` })),
  listPulls: route('GET', '/pullRequests', 'readCode', listPulls, [
    'searchCriteria.sourceRefName',
    'searchCriteria.status',
  ]),
  getPull: route(
    'GET',
    PULL,
    'readCode',
    inPull((pull) => ok(shown(pull))),
  ),
  iterations: route(
    'GET',
    `${PULL}/iterations`,
    'readCode',
    inPull(({ pushes }) => list(pushes.map((commitId, index) => ({ id: index + 1, sourceRefCommit: { commitId } })))),
  ),
  pullStatus: route('POST', `${PULL}/statuses`, 'pullRequests', inPull(pullStatus)),
  listThreads: route(
    'GET',
    `${PULL}/threads`,
    'readCode',
    inPull(({ threads }) => list(threads)),
  ),
  createThread: route('POST', `${PULL}/threads`, 'pullRequests', inPull(createThread)),
  setThreadStatus: route(
    'PATCH',
    `${PULL}/threads/:thread`,
    'pullRequests',
    inThread(
      (thread, { body }) =>
        checkKeys(body, ['status']) || checkThreadStatus(body.status) || ok(Object.assign(thread, body)),
    ),
  ),
  editThreadComment: route(
    'PATCH',
    COMMENT,
    'pullRequests',
    inComment(
      (comment, _thread, { body }) =>
        checkKeys(body, ['content']) || checkContent(body.content) || ok(Object.assign(comment, body)),
    ),
  ),
  deleteThreadComment: route('DELETE', COMMENT, 'pullRequests', inComment(deleteComment)),
  getCommit: route('GET', '/commits/:commit', 'readCode', ({ azure, params }) => {
    const commit = azure.commits.get(params.commit);
    return commit ? ok({ commitId: params.commit, committer: { date: commit.time } }) : missing('TF401175: The commit');
  }),
  mergeBases: route('GET', '/commits/:commit/mergebases', 'readCode', mergeBases, ['otherCommitId']),
  commitStatus: route(
    'POST',
    '/commits/:commit/statuses',
    'commitStatus',
    ({ azure, params, body }) =>
      checkStatus(body, []) || (azure.commitStatuses.push({ commit: params.commit, ...body }) && { status: 201, body }),
  ),
};
