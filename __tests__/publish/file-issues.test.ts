import { expect, test } from 'vitest';
import { adoptedIn } from '../../src/link/adoption.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { fingerprint, publish, talliesOn } from '../support/publishing.js';
import { aReportedFailure } from '../support/report.js';

const causes = (amount) =>
  Array.from({ length: amount }, (_, at) => aReportedFailure({ fingerprint: fingerprint(at) }));
const filing = ({ settings, report, ...run } = {}) => ({
  ...run,
  settings: { fileIssues: true, issueLabels: ['ci'], ...settings },
  report: { issuesRead: { count: 0, complete: true }, ...report },
});

test('three new causes are filed with their fingerprints, and a repeated step files no more', async () => {
  const hub = await startFakeGitHub();
  await publish(hub, causes(5), filing());
  const { summary } = await publish(hub, causes(5), filing());
  expect(hub.issues.map(({ body, labels }) => [...adoptedIn(body), ...labels])).toEqual(
    [0, 1, 2].map((at) => [fingerprint(at), 'ci']),
  );
  expect([1, 2, 3].map((issue) => talliesOn(hub, issue))).toEqual([[1], [1], [1]]);
  expect(summary.match(/Filed as|File this/g)).toEqual([...Array(3).fill('Filed as'), 'File this', 'File this']);
});

test('the run that files an issue is the first in its tally', async () => {
  const hub = await startFakeGitHub();
  await publish(hub, causes(1), filing());
  expect(talliesOn(hub, 1)).toEqual([1]);
});

test.each([
  ['unless asked', { settings: { fileIssues: false } }, {}],
  ['from another branch', { branch: 'topic' }, {}],
  ['from a pull request', { event: 'pull-request' }, {}],
  ['after a partial listing', { report: { issuesRead: { count: 100, complete: false } } }, {}],
  ['after a failed listing', { report: { issuesRead: null } }, {}],
  ['for a core that could not be read', {}, { source: 'core', frames: [] }],
])('nothing is filed %s', async (_, options, failure) => {
  const hub = await startFakeGitHub();
  await publish(hub, [aReportedFailure(failure)], filing(options));
  expect(hub.issues).toEqual([]);
});

test('nothing is filed if the last look for duplicates fails', async () => {
  const hub = await startFakeGitHub();
  hub.fault({ on: 'issues/list-for-repo', kind: 'server-error', times: 99 });
  expect((await publish(hub, causes(1), filing())).warnings).toHaveLength(1);
  expect([hub.issues.length, hub.checkRuns.length]).toEqual([0, 1]);
});

test('a lost answer files one issue, and finds it', async () => {
  const hub = await startFakeGitHub();
  hub.fault({ on: 'issues/create', kind: 'lost-answer' });
  expect((await publish(hub, causes(1), filing())).summary).toContain('Filed as [#1]');
  expect(hub.issues).toHaveLength(1);
});

test('of racing duplicates the oldest stays open', async () => {
  const hub = await startFakeGitHub({ latency: 10 });
  await Promise.all([...'123'].map((id) => publish(hub, causes(1), filing({ id, settings: { readBackMs: 100 } }))));
  expect(hub.issues.length).toBeGreaterThan(1);
  expect(hub.issues.map(({ state }) => state)).toEqual(hub.issues.map((_, at) => (at === 0 ? 'open' : 'duplicate')));
});
