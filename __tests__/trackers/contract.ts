import { describe, expect, test } from 'vitest';
import { ServiceError } from '../../src/model/errors.js';
import { MARKER_PREFIX } from '../../src/model/tracker.js';

const [OLD, NEW, SIDE, UNKNOWN] = ['1', '2', '3', '4'].map((digit) => digit.repeat(40));
const MARKED = `${MARKER_PREFIX}tally v1 -->\nSeen **twice** in \`load\` <é>`;
const day = (number) => `2026-01-${String(number).padStart(2, '0')}T00:00:00Z`;

async function allPages(read) {
  let page = await read(undefined);
  const items = [...page.items];
  while (page.next) {
    page = await read(page.next);
    items.push(...page.items);
  }
  return items;
}

/**
 * What publishing and linking rely on in every tracker. `start` gives a new service and a tracker on it:
 * - `tracker`
 * - `addIssue({ title, body, state, labels, updatedAt })` gives the number; `state` is as in the model
 * - `addComment(issue, body)` comments as somebody else
 * - `addPullRequest({ head, branch })` gives `{ number, repository }`, the latter as `findPullRequest` takes it
 * - `addCommit(sha, { parents, time })`
 * - `checks(commit)` gives `{ name, passed }` for the checks or statuses that people would see, one for each name
 * - `loseNextAnswer()`: the next new issue comment is stored, and its answer lost
 * - `refuseWrites()`: the token may only read from now on
 */
export function describeTracker(name, start) {
  async function threads() {
    const service = await start();
    const { issues, code } = service.tracker;
    const pull = await service.addPullRequest({ head: NEW, branch: 'topic' });
    const issue = await issues.getIssue(await service.addIssue({ title: 'Crash' }));
    return { service, issue, 'an issue': issues.thread(issue), 'a pull request': code.pullRequestThread(pull.number) };
  }

  describe(`${name} as a tracker`, () => {
    test('lists open and closed issues, least recently updated first', async () => {
      const { tracker, addIssue } = await start();
      await addIssue({ title: 'third', body: 'KeyError in load', updatedAt: day(3) });
      await addIssue({ title: 'first', state: 'completed', updatedAt: day(1) });
      await addIssue({ title: 'second', state: 'not-planned', updatedAt: day(2) });
      const issues = await allPages((page) => tracker.issues.listIssues({ page }));
      expect(issues.map(({ title, state, ours }) => [title, state, ours])).toEqual([
        ['first', 'completed', false],
        ['second', 'not-planned', false],
        ['third', 'open', false],
      ]);
      expect(issues[2].body).toContain('KeyError in load');
      expect(issues.map(({ closedAt }) => closedAt !== null)).toEqual([true, true, false]);
    });

    test('lists more issues than fit on a page', async () => {
      const { tracker, addIssue } = await start();
      for (let n = 0; n < 230; n++) await addIssue({ title: `issue ${n}` });
      const issues = await allPages((page) => tracker.issues.listIssues({ page }));
      expect(new Set(issues.map(({ number }) => number)).size).toBe(230);
    });

    test('`since` is inclusive, and `label` gives open issues only', async () => {
      const { tracker, addIssue } = await start();
      await addIssue({ title: 'old', labels: ['flaky'], updatedAt: day(1) });
      await addIssue({ title: 'edge', updatedAt: day(2) });
      await addIssue({ title: 'closed', labels: ['flaky'], state: 'completed', updatedAt: day(3) });
      const titles = async (query) => (await tracker.issues.listIssues(query)).items.map(({ title }) => title);
      expect(await titles({ since: day(2) })).toEqual(['edge', 'closed']);
      expect(await titles({ label: 'flaky' })).toEqual(['old']);
    });

    test('knows its own issues from foreign and missing ones', async () => {
      const { tracker, addIssue } = await start();
      const { number, url, label } = await tracker.issues.getIssue(await addIssue({ title: 'Crash' }));
      expect(tracker.issues.numberOf({ number, url, label })).toBe(number);
      expect(tracker.issues.numberOf({ number, url: null, label })).toBe(number);
      const foreign = { number, url: `https://bugs.example/show_bug.cgi?id=${number}`, label: 'bugs.example' };
      expect(tracker.issues.numberOf(foreign)).toBeNull();
      expect(await tracker.issues.getIssue(number + 500)).toBeNull();
    });

    test('files an issue, reopens one and closes a duplicate', async () => {
      const { tracker, addIssue } = await start();
      const { issues } = tracker;
      const closed = await issues.getIssue(await addIssue({ title: 'Fixed', state: 'completed' }));
      await issues.reopen(closed);
      expect((await issues.getIssue(closed.number)).state).toBe('open');

      const filed = await issues.file({ title: 'New', body: 'dejafail: v1:3f9c0a17d2b4e6f8', labels: ['ci'] });
      expect(await issues.getIssue(filed.number)).toMatchObject({ title: 'New', labels: ['ci'], ours: true });
      expect((await issues.getIssue(filed.number)).body).toContain('dejafail: v1:3f9c0a17d2b4e6f8');

      await issues.closeAsDuplicate(filed, closed);
      const { items } = await issues.listIssues({});
      expect(items.filter(({ state }) => state === 'open').map(({ number }) => number)).toEqual([closed.number]);
    });

    test('a prefilled form carries the fingerprint of a draft of any size', async () => {
      const { tracker } = await start();
      const body = `dejafail: v1:3f9c0a17d2b4e6f8\n\n${'é & ü\n'.repeat(5000)}`;
      const url = tracker.issues.newIssueUrl({ title: 'New', body, labels: [] });
      expect(decodeURIComponent(url)).toContain('v1:3f9c0a17d2b4e6f8');
      expect(url.length).toBeLessThan(8000);
    });

    test.each(['an issue', 'a pull request'])('creates, edits and removes comments on %s', async (where) => {
      const thread = (await threads())[where];
      const first = await thread.create(MARKED);
      const second = await thread.create(`${MARKED} again`);
      expect(first.id).toBeLessThan(second.id);
      await thread.edit(first.id, `${MARKED} edited`);
      await thread.remove(second.id);
      expect(await thread.list()).toMatchObject([{ id: first.id, body: `${MARKED} edited`, ours: true }]);
    });

    test.each(['an issue', 'a pull request'])('takes a comment of maxBytes on %s', async (where) => {
      const thread = (await threads())[where];
      await thread.create('x'.repeat(thread.maxBytes));
      expect((await thread.list())[0].body).toHaveLength(thread.maxBytes);
    });

    test("somebody else's comment is not ours, whatever marker it holds", async () => {
      const { service, issue, 'an issue': thread } = await threads();
      await service.addComment(issue.number, MARKED);
      expect(await thread.list()).toMatchObject([{ ours: false }]);
      expect(await service.tracker.issues.listComments(issue.number)).toMatchObject([{ ours: false }]);
    });

    test('a comment whose answer is lost throws, and is there once', async () => {
      const { service, 'an issue': thread } = await threads();
      await service.loseNextAnswer();
      await expect(thread.create(MARKED)).rejects.toMatchObject({ name: 'ServiceError', kind: 'unavailable' });
      expect(await thread.list()).toMatchObject([{ body: MARKED, ours: true }]);
    });

    test('a refused write is a ServiceError about permission', async () => {
      const { service, 'a pull request': thread } = await threads();
      await service.refuseWrites();
      const error = await thread.create(MARKED).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(ServiceError);
      expect(error.kind).toBe('permission');
    });

    test('shows the latest result of a check, once', async () => {
      const { tracker, checks } = await start();
      const check = { name: 'Dejafail', commit: NEW, pullRequest: null, summary: 'Summary', annotations: [] };
      const detailsUrl = 'https://ci.example/run/1';
      await tracker.code.publishCheck({ ...check, detailsUrl, conclusion: 'failure', title: '1 new' });
      expect(await checks(NEW)).toMatchObject([{ passed: false }]);
      await tracker.code.publishCheck({ ...check, detailsUrl, conclusion: 'success', title: '1 flaky' });
      expect(await checks(NEW)).toMatchObject([{ name: expect.stringContaining('Dejafail'), passed: true }]);
    });

    test('finds a pull request only by its exact head', async () => {
      const { tracker, addPullRequest } = await start();
      const { number, repository } = await addPullRequest({ head: NEW, branch: 'topic' });
      expect(await tracker.code.pullRequestHead(number)).toBe(NEW);
      expect(await tracker.code.findPullRequest({ commit: NEW, branch: 'topic', repository })).toBe(number);
      expect(await tracker.code.findPullRequest({ commit: OLD, branch: 'topic', repository })).toBeNull();
    });

    test('places commits, and says when it cannot', async () => {
      const { tracker, addCommit } = await start();
      await addCommit(OLD, { parents: [], time: day(1) });
      await addCommit(NEW, { parents: [OLD], time: day(2) });
      await addCommit(SIDE, { parents: [OLD], time: day(3) });
      const pairs = [
        [NEW, OLD],
        [NEW, NEW],
        [OLD, NEW],
        [NEW, SIDE],
        [NEW, UNKNOWN],
      ];
      const answers = await Promise.all(pairs.map(([commit, ancestor]) => tracker.code.contains(commit, ancestor)));
      expect(answers).toEqual([true, true, false, false, null]);
      expect(Date.parse(await tracker.code.commitTime(NEW))).toBe(Date.parse(day(2)));
      expect(await tracker.code.commitTime(UNKNOWN)).toBeNull();
    });
  });
}
