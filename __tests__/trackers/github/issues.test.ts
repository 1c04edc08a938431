import { validate } from '@octokit/graphql-schema';
import { expect, test } from 'vitest';
import { createGitHubTracker } from '../../../src/trackers/github/tracker.js';
import { BOT, startFakeGitHub } from '../../support/fake-github/index.js';

const FIX = 'f'.repeat(40);

async function setUp(options) {
  const hub = await startFakeGitHub(options);
  return { hub, ...createGitHubTracker(hub.settings()) };
}

test('a transferred issue is followed, and a comment lands where it lives', async () => {
  const { hub, issues } = await setUp();
  hub.addIssue({ number: 1, transferredTo: { repository: 'o/other', number: 7 } });
  hub.addIssue({ number: 7, title: 'unrelated' });
  hub.addIssue({ number: 7, repository: 'o/other', title: 'moved' });
  const moved = await issues.getIssue(1);
  expect(moved).toMatchObject({ title: 'moved', label: 'o/other#7' });
  expect(issues.numberOf(moved)).toBeNull();
  expect((await issues.getIssue(7)).title).toBe('unrelated');
  await expect(issues.thread(moved).create('x')).rejects.toMatchObject({ kind: 'permission' });
  expect(hub.writes().map(({ path }) => path)).toEqual(['/repos/o/other/issues/7/comments']);
});

test('a comment that is redirected is really posted', async () => {
  const { hub, issues } = await setUp();
  const issue = await issues.getIssue(hub.addIssue({ number: 1 }).number);
  hub.addIssue({ number: 2 });
  hub.issue(1).transferredTo = { repository: 'o/r', number: 2 };
  await issues.thread(issue).create('hello');
  expect(hub.commentsOn(2)).toMatchObject([{ body: 'hello' }]);
});

test('deleted issues and pull requests are no issues', async () => {
  const { hub, issues } = await setUp();
  hub.addIssue({ number: 1, deleted: true });
  hub.addPull({ number: 2, head: FIX });
  hub.addComment(2, { body: 'on a pull request' });
  expect([await issues.getIssue(1), await issues.getIssue(2)]).toEqual([null, null]);
  expect((await issues.listAllComments({})).items).toEqual([]);
});

test('duplicates lead to the original, and a circle of them ends', async () => {
  const { hub, issues } = await setUp();
  hub.addIssue({ number: 1 });
  const pairs = { 2: 1, 3: 2, 4: 5, 5: 4 };
  for (const [n, duplicateOf] of Object.entries(pairs)) hub.addIssue({ number: +n, state: 'duplicate', duplicateOf });
  expect(await issues.getIssue(3)).toMatchObject({ number: 1, state: 'open' });
  expect((await issues.getIssue(4)).state).toBe('duplicate');
});

test("without GraphQL, only a maintainer's comment names the original", async () => {
  const { hub, issues } = await setUp({ graphql: false });
  for (const number of [1, 2]) hub.addIssue({ number });
  hub.addIssue({ number: 3, state: 'duplicate' });
  hub.addComment(3, { body: 'Duplicate of #1' });
  hub.addComment(3, { body: 'Duplicate of #2', author: 'outsider' });
  expect((await issues.getIssue(3)).number).toBe(1);
});

test.each([true, false])('finds the closing commit (GraphQL: %s)', async (graphql) => {
  const { hub, issues } = await setUp({ graphql });
  hub.addIssue({ number: 1, state: 'completed', closingCommit: FIX });
  hub.addIssue({ number: 2, state: 'completed' });
  expect(await issues.closingCommit(await issues.getIssue(1))).toBe(FIX);
  expect(await issues.closingCommit(await issues.getIssue(2))).toBeNull();
  hub.fault({ kind: 'server-error', times: Infinity });
  await expect(issues.closingCommit(await issues.getIssue(1))).rejects.toMatchObject({ kind: 'unavailable' });
});

test("an app's token knows its own comments, and every query fits GitHub's GraphQL schema", async () => {
  const { hub, issues } = await setUp({ login: 'triage-app[bot]' });
  hub.addIssue({ number: 1, state: 'duplicate' });
  for (const author of ['triage-app[bot]', 'other-app[bot]', 'triage-app', BOT]) {
    hub.addComment(1, { author, body: '<!-- dejafail:tally -->' });
  }
  expect((await issues.listComments(1)).map(({ ours }) => ours)).toEqual([true, false, false, true]);
  await issues.closingCommit(await issues.getIssue(1));
  const queries = hub.requests.filter(({ operation }) => operation === 'graphql').map(({ body }) => body.query);
  expect(queries.map((query) => validate(query))).toEqual([[], [], []]);
});

test('what was listed, and who has write access, is not asked twice', async () => {
  const { hub, issues } = await setUp();
  hub.addIssue({ number: 1 });
  await issues.listIssues({});
  await issues.getIssue(1);
  const access = [];
  for (const login of ['maintainer', 'outsider', 'maintainer']) access.push(await issues.hasWriteAccess(login));
  expect(access).toEqual([true, false, true]);
  expect(hub.requests).toHaveLength(3);
});

test.each([
  [{ url: 'https://github.com/O/R/issues/5#issuecomment-1', label: '' }, 5],
  [{ url: null, label: 'o/r#5' }, 5],
  [{ url: null, label: 'o/other#5' }, null],
  [{ url: null, label: 'AB#5' }, null],
  [{ url: 'https://github.example/o/r/issues/5', label: '#5' }, null],
])('numberOf(%o) is %s', async (ref, expected) => {
  expect((await setUp()).issues.numberOf({ number: 5, ...ref })).toBe(expected);
});

test('a form keeps a fingerprint that stands after the cut, and a file address is safe in Markdown', async () => {
  const { issues, code } = await setUp();
  const url = issues.newIssueUrl({ title: 't', body: `${'💥'.repeat(9000)}\ndejafail: v1:00ff`, labels: ['ci'] });
  expect(new URL(url).searchParams.get('body')).toMatch(/^dejafail: v1:00ff\n/);
  expect(code.fileUrl(FIX, 'a (1)/b#.c', 3)).toBe(`https://github.com/o/r/blob/${FIX}/a%20%281%29/b%23.c#L3`);
});

test("a fork's pull request is told from another fork's with the same branch and commit", async () => {
  const { hub, code } = await setUp();
  hub.addPull({ number: 1, head: FIX, branch: 'main', headRepository: 'outsider/other' });
  hub.addPull({ number: 2, head: FIX, branch: 'main', headRepository: 'outsider/fork' });
  expect(await code.findPullRequest({ commit: FIX, branch: 'main', repository: 'outsider/fork' })).toBe(2);
});
