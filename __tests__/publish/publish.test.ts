import { describe, expect, test } from 'vitest';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { knownFailure, publish, talliesOn } from '../support/publishing.js';
import { aReportedFailure } from '../support/report.js';

async function hubWithIssue(options = {}, issue = {}) {
  const hub = await startFakeGitHub(options);
  hub.addIssue(issue);
  return hub;
}

test('the check holds the verdict, the summary and the annotations, which the step then does not repeat', async () => {
  const hub = await hubWithIssue();
  const { annotations, summary } = await publish(hub, [knownFailure(1)], { workflow: 'CI' });
  expect(hub.checkRuns).toMatchObject([
    {
      name: 'Dejafail / CI / test',
      conclusion: 'failure',
      title: '1 known',
      summary,
      annotations: [{ start_line: 88 }],
    },
  ]);
  expect(annotations).toEqual([]);
});

test("a push's check does not replace the pull request's", async () => {
  const hub = await startFakeGitHub();
  for (const event of ['pull-request', 'push']) await publish(hub, [], { event, branch: 'topic' });
  expect(hub.checkRuns.map(({ name }) => name)).toEqual(['Dejafail / test', 'Dejafail / test (push)']);
});

test('a collecting job makes no request', async () => {
  const hub = await hubWithIssue();
  const shown = await publish(hub, [knownFailure(1)], { settings: { collect: true } });
  expect(hub.requests).toEqual([]);
  expect(shown).toMatchObject({ annotations: [{ line: 88 }], summary: expect.stringContaining('1 known') });
});

test('each missing permission is named, and the step shows everything itself', async () => {
  const hub = await hubWithIssue({ permissions: { issues: 'read' } });
  const { warnings, annotations, summary } = await publish(hub, [knownFailure(1)]);
  expect(warnings).toEqual([expect.stringContaining('checks: write'), expect.stringContaining('issues: write')]);
  expect(annotations).toHaveLength(1);
  expect(summary).toContain('2 warnings');
});

test('a dry run shows every write and makes none', async () => {
  const hub = await hubWithIssue({}, { state: 'completed' });
  const failures = [knownFailure(1, { verdict: 'regression', fixInCode: true }), aReportedFailure()];
  const report = { issuesRead: { count: 1, complete: true } };
  const { log, summary } = await publish(hub, failures, { report, settings: { dryRun: true, fileIssues: true } });
  expect(hub.writes()).toEqual([]);
  expect(log).toEqual([
    expect.stringMatching(/would file the issue "KeyError in load".*dejafail: v1:/s),
    expect.stringMatching(/would create the check.*failure: 1 new, 1 regression/),
    expect.stringMatching(/would comment on #1.*Regression/s),
    'Dry run: would reopen #1.',
    expect.stringMatching(/would comment on #1.*Seen once/s),
  ]);
  expect(summary).toContain('File this');
});

describe.each(['issues/create-comment', 'issues/update-comment', 'issues/list-comments'])('on %s', (on) => {
  test.each([
    { kind: 'lost-answer' },
    { kind: 'lost-answer', status: 504 },
    { kind: 'server-error', times: 2 },
    { kind: 'cut-off' },
  ])('%o loses nothing and repeats nothing', async (fault) => {
    const hub = await hubWithIssue();
    hub.fault({ on, ...fault });
    for (const id of ['1', '2']) expect((await publish(hub, [knownFailure(1)], { id })).warnings).toEqual([]);
    expect(talliesOn(hub, 1)).toEqual([2]);
    expect(hub.comments).toHaveLength(1);
  });
});

test('an edit that met a rate limit is made from a fresh read, and so undoes nothing', async () => {
  const hub = await hubWithIssue();
  await publish(hub, [knownFailure(1)], { id: '1' });
  hub.fault({ on: 'issues/update-comment', kind: 'secondary-limit', seconds: 1 });
  const limited = publish(hub, [knownFailure(1)], { id: '2' });
  await expect.poll(() => hub.requests.some(({ status }) => status === 403), { timeout: 30_000 }).toBe(true);
  await publish(hub, [knownFailure(1)], { id: '3' });
  expect((await limited).warnings).toEqual([]);
  expect(talliesOn(hub, 1)).toEqual([3]);
});

test.each([
  [{ kind: 'server-error', times: 999 }, 15],
  [{ kind: 'primary-limit', times: 999 }, 1],
  [{ on: 'issues/create-comment', kind: 'server-error', times: 999 }, 10],
])('under %o it gives up with a warning, and the summary stands', async (fault, mostRequests) => {
  const hub = await hubWithIssue();
  hub.fault(fault);
  const { warnings, summary } = await publish(hub, [knownFailure(1)]);
  expect(warnings).not.toEqual([]);
  expect(summary).toContain('1 cause blocks');
  expect(hub.requests.length).toBeLessThanOrEqual(mostRequests);
});
