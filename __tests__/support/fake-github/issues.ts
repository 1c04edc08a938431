import { created, invalid, notFound, ok, paged, refused } from './answers.js';

const MAX_BODY = 65_536;
const MAX_COMMENTS = 2500;

const user = (login) => ({ login, type: login.endsWith('[bot]') ? 'Bot' : 'User' });
const association = (hub, login) => (hub.maintainers.has(login) ? 'COLLABORATOR' : 'NONE');
export const issueUrl = (hub, { repository, pull, number }) =>
  `${hub.serverUrl}/${repository}/${pull ? 'pull' : 'issues'}/${number}`;

const issueJson = (hub, issue) => ({
  id: issue.id,
  number: issue.number,
  html_url: issueUrl(hub, issue),
  title: issue.title,
  body: issue.body || null,
  user: user(issue.author),
  author_association: association(hub, issue.author),
  state: issue.state === 'open' ? 'open' : 'closed',
  state_reason: issue.state === 'open' ? null : issue.state,
  labels: issue.labels.map((name) => ({ name })),
  locked: issue.locked,
  comments: hub.commentsOn(issue.number, issue.repository).length,
  updated_at: issue.updatedAt,
  closed_at: issue.closedAt,
  ...(issue.pull && { pull_request: {} }),
});

const commentJson = (hub, comment) => ({
  id: comment.id,
  body: comment.body,
  user: user(comment.author),
  author_association: association(hub, comment.author),
  html_url: `${issueUrl(hub, hub.issue(comment.issue, comment.repository))}#issuecomment-${comment.id}`,
  issue_url: `${hub.url}/repos/${comment.repository}/issues/${comment.issue}`,
  created_at: comment.createdAt,
  updated_at: comment.updatedAt,
});

const scopeOf = (issue) => (issue.pull ? 'pull-requests' : 'issues');
const tooLong = (text) =>
  [...(text ?? '')].length > MAX_BODY && invalid('Body is too long (maximum is 65536 characters)');

function inOrder(items, { since, sort, direction }) {
  const recent = items.filter((item) => !since || Date.parse(item.updatedAt) >= Date.parse(since));
  if (sort === 'updated') recent.sort((a, b) => Date.parse(a.updatedAt) - Date.parse(b.updatedAt));
  return direction === 'desc' ? recent.reverse() : recent;
}

/** A handler for one issue, behind what GitHub answers for a missing, deleted or transferred one. */
const onIssue = (level, handle) => (request) => {
  const { hub, params, url, repository } = request;
  const issue = hub.issue(params.issue_number, repository);
  if (!issue) return notFound();
  if (issue.deleted) return refused(410, 'This issue was deleted');
  if (issue.transferredTo) {
    const { repository: home, number } = issue.transferredTo;
    const location = url.href.replace(`${repository}/issues/${issue.number}`, `${home}/issues/${number}`);
    return { ...refused(301, 'Moved Permanently'), headers: { location } };
  }
  return request.lacks(scopeOf(issue), level) || handle(request, issue);
};

const onComment = (level, handle) => (request) => {
  const { hub, params, repository } = request;
  const comment = hub.comments.find(({ id }) => id === params.comment_id);
  if (comment?.repository !== repository) return notFound();
  return request.lacks(scopeOf(hub.issue(comment.issue, repository)), level) || handle(request, comment);
};

const isListed = (hub, issue) => issue.repository === hub.repository && !issue.deleted && !issue.transferredTo;

function listIssues(request) {
  const { hub, params } = request;
  const wanted = params.state ?? 'open';
  const labels = params.labels?.toLowerCase().split(',') ?? [];
  const issues = hub.issues
    .filter((issue) => isListed(hub, issue) && (wanted === 'all' || (wanted === 'open') === (issue.state === 'open')))
    .filter((issue) => labels.every((label) => issue.labels.some((name) => name.toLowerCase() === label)));
  const sorted = inOrder(issues, { direction: 'desc', ...params });
  return paged(request, sorted, (page) => page.map((issue) => issueJson(hub, issue)));
}

function createIssue({ hub, body }) {
  if (!body.title || [...body.title].length > 256) return invalid('title is blank or too long');
  const fields = { title: body.title, body: body.body, labels: body.labels ?? [], author: hub.login };
  return tooLong(body.body) || created(issueJson(hub, hub.addIssue({ ...fields, updatedAt: hub.now() })));
}

function updateIssue({ hub, body }, issue) {
  if (body.state === 'open') Object.assign(issue, { state: 'open', closedAt: null });
  if (body.state === 'closed' && issue.state === 'open') {
    const duplicateOf = hub.issues.find(({ id }) => id === body.duplicate_issue_id)?.number;
    Object.assign(issue, { state: body.state_reason ?? 'completed', closedAt: hub.now(), duplicateOf });
  }
  issue.updatedAt = hub.now();
  return ok(issueJson(hub, issue));
}

function createComment({ hub, body, repository }, issue) {
  if (issue.locked) return refused(403, 'Unable to create comment because issue is locked.');
  if (hub.commentsOn(issue.number, repository).length >= MAX_COMMENTS) {
    return refused(403, 'Commenting is disabled on issues with more than 2500 comments');
  }
  if (tooLong(body.body)) return tooLong(body.body);
  issue.updatedAt = hub.now();
  return created(commentJson(hub, hub.addComment(issue.number, { body: body.body, author: hub.login, repository })));
}

function listComments(request, comments) {
  const { hub, params } = request;
  return paged(request, inOrder(comments, params), (page) => page.map((comment) => commentJson(hub, comment)));
}

export const ISSUE_OPERATIONS = {
  'issues/list-for-repo': (request) => request.lacks('issues', 'read') || listIssues(request),
  'issues/create': (request) => request.lacks('issues', 'write') || createIssue(request),
  'issues/get': onIssue('read', ({ hub }, issue) => ok(issueJson(hub, issue))),
  'issues/update': onIssue('write', updateIssue),
  'issues/list-events': onIssue('read', (request, issue) =>
    paged(request, issue.state === 'open' ? [] : [{ event: 'closed', commit_id: issue.closingCommit ?? null }]),
  ),
  'issues/list-comments-for-repo': (request) => {
    const { hub } = request;
    const comments = hub.comments.filter((comment) => isListed(hub, hub.issue(comment.issue, comment.repository)));
    return request.lacks('issues', 'read') || listComments(request, comments);
  },
  'issues/list-comments': onIssue('read', (request, { number, repository }) =>
    listComments(request, request.hub.commentsOn(number, repository)),
  ),
  'issues/create-comment': onIssue('write', createComment),
  'issues/get-comment': onComment('read', ({ hub }, comment) => ok(commentJson(hub, comment))),
  'issues/update-comment': onComment('write', ({ hub, body }, comment) => {
    return (
      tooLong(body.body) || ok(commentJson(hub, Object.assign(comment, { body: body.body, updatedAt: hub.now() })))
    );
  }),
  'issues/delete-comment': onComment('write', ({ hub }, comment) => {
    hub.comments.splice(hub.comments.indexOf(comment), 1);
    return { status: 204 };
  }),
};
