import { expect, test } from 'vitest';
import { createDeadline } from '../../../src/hosts/deadline.js';
import { createGitHubTracker } from '../../../src/trackers/github/tracker.js';
import { startFakeGitHub } from '../../support/fake-github/index.js';

async function setUp(settings = {}, options = {}) {
  const hub = await startFakeGitHub(options);
  hub.addIssue({ number: 1 });
  const { issues, code } = createGitHubTracker(hub.settings(settings));
  const thread = issues.thread({ number: 1, url: `${hub.serverUrl}/o/r/issues/1` });
  return { hub, issues, code, thread };
}

const statuses = (hub) => hub.requests.map(({ status }) => status);

test.each(['server-error', 'lost-answer', 'cut-off', 'proxy-page'])('a read is retried after %s', async (kind) => {
  const { hub, issues } = await setUp();
  hub.fault({ kind, times: 2 });
  expect((await issues.listIssues({})).items).toHaveLength(1);
  expect(hub.requests).toHaveLength(3);
});

test('a request that hangs is given up in time for another try', async () => {
  const { hub, issues } = await setUp({ deadline: createDeadline(4000) });
  hub.fault({ kind: 'hang' });
  expect((await issues.listIssues({})).items).toHaveLength(1);
});

test('retries are bounded, and stop once GitHub is plainly down', async () => {
  const { hub, issues } = await setUp();
  hub.fault({ kind: 'server-error', times: Infinity });
  for (const total of [4, 8, 9, 10]) {
    await expect(issues.listIssues({})).rejects.toMatchObject({ kind: 'unavailable' });
    expect(hub.requests).toHaveLength(total);
  }
});

test('one deadline covers all calls, and nothing is sent after it', async () => {
  const { hub, issues, thread } = await setUp({ deadline: createDeadline(400) });
  hub.fault({ kind: 'hang', times: Infinity });
  await expect(issues.listIssues({})).rejects.toThrow(/Could not list the issues: .*api-timeout/);
  await expect(thread.create('late')).rejects.toThrow(/api-timeout/);
  expect(hub.writes()).toEqual([]);
});

test.each([
  ['a secondary limit', { kind: 'secondary-limit' }],
  ['a bare 429', { kind: 'secondary-limit', status: 429 }],
  ['a primary limit', { kind: 'primary-limit', seconds: -1 }],
])('%s is waited out, and the comment made once', async (_, fault) => {
  const { hub, thread } = await setUp();
  hub.fault(fault);
  await thread.create('once');
  expect(statuses(hub)).toEqual([fault.status ?? 403, 201]);
  expect(hub.comments).toHaveLength(1);
});

test('a limit that outlasts the deadline ends all requests at once', async () => {
  const { hub, issues, thread } = await setUp();
  hub.fault({ kind: 'primary-limit', seconds: 3600 });
  await expect(issues.listIssues({})).rejects.toMatchObject({ kind: 'rate-limit' });
  await expect(thread.create('later')).rejects.toMatchObject({ kind: 'rate-limit' });
  expect(hub.requests).toHaveLength(1);
});

test('a limited edit is not sent again, and the next request waits', async () => {
  const { hub, thread } = await setUp();
  const { id } = await thread.create('first');
  hub.fault({ kind: 'secondary-limit' });
  const limitedAt = Date.now();
  await expect(thread.edit(id, 'stale')).rejects.toMatchObject({ kind: 'rate-limit' });
  expect((await thread.read(id)).body).toBe('first');
  expect(Date.now() - limitedAt).toBeGreaterThanOrEqual(990);
});

test.each([{ kind: 'lost-answer' }, { kind: 'lost-answer', status: 502 }, { kind: 'cut-off' }])(
  'an issue is filed once after %o',
  async (fault) => {
    const { hub, issues } = await setUp();
    hub.fault(fault);
    await expect(issues.file({ title: 'New', body: '', labels: [] })).rejects.toMatchObject({ kind: 'unavailable' });
    expect(hub.issues.filter(({ title }) => title === 'New')).toHaveLength(1);
  },
);

test('short and empty pages are not taken for the end', async () => {
  const { hub, issues, thread } = await setUp({}, { pageSize: 1 });
  for (const body of ['a', 'b', 'c']) hub.addComment(1, { body });
  expect((await thread.list()).map(({ body }) => body)).toEqual(['a', 'b', 'c']);
  hub.addPull({ head: 'a'.repeat(40) });
  hub.addIssue({ title: 'after the pull request' });
  const empty = await issues.listIssues({ page: (await issues.listIssues({})).next });
  expect(empty.items).toEqual([]);
  expect((await issues.listIssues({ page: empty.next })).items).toMatchObject([{ title: 'after the pull request' }]);
});

test('the token goes to no other server, and into no body', async () => {
  const { hub, issues, thread } = await setUp();
  await expect(issues.listIssues({ page: `${hub.blobUrl}/page/2` })).rejects.toThrow('another server');
  expect(hub.transfers).toEqual([]);
  await thread.create(`curl -u ${hub.token}`);
  expect(hub.comments[0].body).toBe('curl -u ***');
});

test('a refusal names the permission, the fork or the token', async () => {
  const denied = await setUp({}, { permissions: {} });
  await expect(denied.thread.create('x')).rejects.toThrow(/comment on #1: the token lacks `issues: write`. Add it/);
  await expect(denied.issues.listIssues({})).rejects.toThrow('`issues: read`');
  const fork = await setUp({ readOnlyBecause: 'this is a fork' }, { permissions: {} });
  await expect(fork.thread.create('x')).rejects.toThrow('`issues: write`, because this is a fork');
  const expired = await setUp({ token: 'ghs_expired' });
  await expect(expired.issues.listIssues({})).rejects.toThrow('does not accept the token');
});

test('a locked issue is a refusal, not a missing permission', async () => {
  const { hub, thread } = await setUp();
  hub.issue(1).locked = true;
  await expect(thread.create('x')).rejects.toMatchObject({
    kind: 'rejected',
    message: expect.stringMatching(/locked/),
  });
});
