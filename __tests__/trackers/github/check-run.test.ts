import { expect, test } from 'vitest';
import { createGitHubTracker } from '../../../src/trackers/github/tracker.js';
import { startFakeGitHub } from '../../support/fake-github/index.js';

const annotations = (amount) =>
  Array.from({ length: amount }, (_, n) => ({
    path: 'a.c',
    line: n + 1,
    level: 'failure',
    title: 'new',
    message: 'm',
  }));

function publish(hub, fields = {}, checkOwner = '9001 test') {
  return createGitHubTracker(hub.settings({ checkOwner })).code.publishCheck({
    name: 'Dejafail',
    commit: 'a'.repeat(40),
    pullRequest: null,
    conclusion: 'failure',
    title: '1 new',
    summary: 'Summary',
    annotations: annotations(120),
    detailsUrl: 'https://github.com/o/r/actions/runs/9001',
    ...fields,
  });
}

const lines = (run) => run.annotations.map((annotation) => annotation.start_line);
const ALL_LINES = annotations(120).map(({ line }) => line);

test('annotations go in batches, and a second run of the step repeats none', async () => {
  const hub = await startFakeGitHub();
  expect(await publish(hub)).toEqual({ annotated: true });
  expect(hub.requests).toHaveLength(4);
  await publish(hub, { summary: 'Again' });
  expect(hub.checkRuns.map(lines)).toEqual([ALL_LINES]);
  expect(hub.checkRuns[0].summary).toBe('Again');
});

test.each([
  { on: 'checks/create', kind: 'lost-answer' },
  { on: 'checks/create', kind: 'server-error', times: 2 },
  { on: 'checks/update', kind: 'lost-answer', status: 504 },
  { on: 'checks/update', kind: 'lost-answer', after: 1 },
  { on: 'checks/update', kind: 'server-error' },
])('one check run with each annotation once after %o', async (fault) => {
  const hub = await startFakeGitHub();
  hub.fault(fault);
  await publish(hub);
  expect(hub.checkRuns.map(lines)).toEqual([ALL_LINES]);
});

test('annotations that no longer hold are left behind in a superseded check run', async () => {
  const hub = await startFakeGitHub();
  await publish(hub);
  await publish(hub, { conclusion: 'success', annotations: [] });
  await publish(hub, { conclusion: 'success', annotations: [] });
  expect(hub.checkRuns.slice(1)).toMatchObject([{ name: 'Dejafail', conclusion: 'success', annotations: [] }]);
});

test("another job's check run is never touched, even under the same name", async () => {
  const hub = await startFakeGitHub();
  await publish(hub, { annotations: [] });
  await publish(hub, { annotations: [], conclusion: 'success' }, '9001 lint');
  expect(hub.checkRuns.map(({ conclusion }) => conclusion)).toEqual(['failure', 'success']);
});

test("everything is cut to GitHub's limits", async () => {
  const hub = await startFakeGitHub();
  const long = '💥'.repeat(40_000);
  const odd = [
    { path: 'a.c', line: null, level: 'notice', title: long, message: long },
    { path: null, line: null, level: 'failure', title: 'nowhere', message: 'm' },
    { path: 'a.c', line: 0, level: 'warning', title: 'no message', message: '' },
  ];
  await publish(hub, { name: long, title: long, summary: long, annotations: [...odd, ...annotations(1000)] });
  expect(hub.checkRuns[0].annotations).toHaveLength(200);
  expect(lines(hub.checkRuns[0]).slice(0, 3)).toEqual([1, 1, 1]);
});

test.each([
  ['a personal token', { login: 'release-robot' }],
  ['a token with statuses: write', { permissions: { checks: 'read', statuses: 'write' } }],
])('%s sets a commit status', async (_, options) => {
  const hub = await startFakeGitHub(options);
  expect(await publish(hub, { title: '💥 long '.repeat(50) })).toEqual({ annotated: false });
  expect(hub.statuses).toMatchObject([{ context: 'Dejafail', state: 'failure' }]);
});

test('with neither permission, the one for check runs is named', async () => {
  await expect(publish(await startFakeGitHub({ permissions: {} }))).rejects.toThrow('`checks: write`');
});
