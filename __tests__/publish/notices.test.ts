import { describe, expect, test } from 'vitest';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { bodiesOn, knownFailure, publish, talliesOn } from '../support/publishing.js';

const regression = (fields = {}) => knownFailure(1, { verdict: 'regression', fixInCode: true, ...fields });
const day = (number) => new Date(Date.UTC(2026, 2, number)).toISOString();

describe('a regression', () => {
  async function closedIssue(fields = {}, options = {}) {
    const hub = await startFakeGitHub(options);
    return { hub, issue: hub.addIssue({ state: 'completed', ...fields }) };
  }

  test('reopens the issue, and notifies once however long it lasts', async () => {
    const { hub, issue } = await closedIssue();
    for (const id of ['1', '1', '2']) await publish(hub, [regression({ basis: 'rule' })], { id });
    expect(issue.state).toBe('open');
    expect(bodiesOn(hub, 1, 'notice')).toEqual([expect.stringMatching(/^\*\*Regression:.*`main`.*has the fix/)]);
    expect(talliesOn(hub, 1)).toEqual([2]);
  });

  test.each([
    ['on an old branch', {}, {}, { branch: 'release-1' }],
    ['on a pull request from a branch named main', {}, {}, { event: 'pull-request' }],
    ['in a fork', {}, {}, { fork: true }],
    ['by a pre-release version alone', {}, { fixInCode: false }, {}],
    ['of an issue closed as not planned', { state: 'not_planned' }, {}, {}],
    ['seen before the issue was closed', { closedAt: day(2) }, {}, { time: day(1) }],
    ['of a locked issue', { locked: true }, {}, {}],
  ])('%s reopens nothing and notifies nobody', async (_, fields, failure, run) => {
    const { hub, issue } = await closedIssue(fields);
    expect((await publish(hub, [regression(failure)], run)).warnings).toEqual([]);
    expect(issue.state).not.toBe('open');
    expect(hub.comments).toEqual([]);
  });

  test('only notifies with `reopen` off', async () => {
    const { hub, issue } = await closedIssue();
    for (const id of ['1', '2']) await publish(hub, [regression()], { id, settings: { reopen: false } });
    expect(issue.state).toBe('completed');
    expect(hub.comments).toHaveLength(1);
  });

  test('after a second fix needs code that is newer than it', async () => {
    const { hub, issue } = await closedIssue();
    const failures = [regression({ basis: 'rule' })];
    await publish(hub, failures);
    Object.assign(issue, { state: 'completed', closedAt: day(5) });
    hub.addCommit('b'.repeat(40), { time: day(4) });
    hub.addCommit('c'.repeat(40), { time: day(6) });
    await publish(hub, failures, { id: '2', time: day(7), commit: 'b'.repeat(40) });
    expect(issue.state).toBe('completed');
    await publish(hub, failures, { id: '3', time: day(7), commit: 'c'.repeat(40) });
    expect(issue.state).toBe('open');
    expect(bodiesOn(hub, 1, 'notice')).toHaveLength(2);
  });

  test('is reopened by the next run if that failed, with no second notice', async () => {
    const { hub, issue } = await closedIssue();
    hub.fault({ on: 'issues/update', kind: 'primary-limit' });
    expect((await publish(hub, [regression()])).warnings).not.toEqual([]);
    await publish(hub, [regression()], { id: '2' });
    expect(issue.state).toBe('open');
    expect(bodiesOn(hub, 1, 'notice')).toHaveLength(1);
  });

  test('found by racing runs leaves one notice', async () => {
    const { hub } = await closedIssue({}, { latency: 5 });
    await Promise.all([...'12345'].map((id) => publish(hub, [regression()], { id, settings: { readBackMs: 150 } })));
    expect(bodiesOn(hub, 1, 'notice')).toHaveLength(1);
    expect(talliesOn(hub, 1)).toEqual([5]);
  });
});

describe('a return', () => {
  async function seenOn(...days) {
    const hub = await startFakeGitHub();
    hub.addIssue();
    for (const number of days) await publish(hub, [knownFailure(1)], { id: String(number), time: day(number) });
    return hub;
  }

  test('notifies only after a quiet spell, and once', async () => {
    const hub = await seenOn(1, 2, 15, 45, 45, 46);
    expect(bodiesOn(hub, 1, 'notice')).toEqual([expect.stringMatching(/back\*\* after 30 quiet days.*2026-03-15/)]);
  });

  test('of a cause that is always rare notifies only the first time', async () => {
    expect(bodiesOn(await seenOn(1, 30, 60, 90), 1, 'notice')).toHaveLength(1);
  });

  test('waits for a firm sighting', async () => {
    const hub = await seenOn(1);
    await publish(hub, [knownFailure(1)], { id: '40', time: day(40), event: 'pull-request' });
    expect(bodiesOn(hub, 1, 'notice')).toEqual([]);
    await publish(hub, [knownFailure(1)], { id: '41', time: day(41) });
    expect(bodiesOn(hub, 1, 'notice')).toHaveLength(1);
  });

  test('in racing runs leaves one notice', async () => {
    const hub = await seenOn(1);
    const settings = { readBackMs: 150 };
    await Promise.all([...'56789'].map((id) => publish(hub, [knownFailure(1)], { id, time: day(40), settings })));
    expect(bodiesOn(hub, 1, 'notice')).toHaveLength(1);
  });
});
