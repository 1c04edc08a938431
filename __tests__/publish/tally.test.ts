import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withMarker } from '../../src/publish/marker.js';
import { toSighting } from '../../src/publish/sightings.js';
import { repairTallies } from '../../src/publish/tally/repair.js';
import { mergeTallies, totalsOf } from '../../src/publish/tally/state.js';
import { createGitHubTracker } from '../../src/trackers/github/tracker.js';
import { BOT, startFakeGitHub } from '../support/fake-github/index.js';
import { bodiesOn, knownFailure, publish, talliesOn } from '../support/publishing.js';
import { aReport, aRun } from '../support/report.js';

const hoursIn = (hours) => new Date(Date.UTC(2024, 0, 1) + hours * 3_600_000).toISOString();
const onPullRequest = { event: 'pull-request', branch: 'topic' };
const repair = (hub, reports) => repairTallies(reports, createGitHubTracker(hub.settings()), { readBackMs: 1 });

async function hubWithIssue(fields = {}, options = {}) {
  const hub = await startFakeGitHub(options);
  hub.addIssue(fields);
  return hub;
}

test('one comment counts the sightings, and says what they hit and share', async () => {
  const hub = await hubWithIssue();
  for (const [id, hours] of [0, 200, 400, 500, 510].entries()) {
    const run = { id: String(id), time: hoursIn(hours), url: `https://ci.example/${id}`, job: `test (${id % 2})` };
    await publish(hub, [knownFailure(1, { test: `test_${id}` })], { ...run, report: { versions: { '*': '1.2' } } });
  }
  expect(hub.comments).toHaveLength(1);
  const [{ body }] = hub.comments;
  expect(body).toContain('Seen 5 times');
  expect(body).toContain('First on 2024-01-01 00:00 UTC, last on [2024-01-22 06:00 UTC](https://ci.example/4)');
  expect(body).toContain('**2** in the last day, **3** in the last week, **5** in the last month');
  expect(body).toContain(
    'always at `src/store.py` in `load`; only on branch `main`; only with version `1.2`; only on `agent-04`',
  );
  expect(body).toContain('**Jobs:** `test (0)` (3), `test (1)` (2)');
  expect(body).toContain('`test_3` (1)');
  expect(body).toContain('(https://ci.example/0)');
});

test('a repeated step writes nothing; another attempt or job counts', async () => {
  const hub = await hubWithIssue();
  const settings = { check: false };
  await publish(hub, [knownFailure(1), knownFailure(1)], { settings });
  await publish(hub, [knownFailure(1)], { settings, time: '2026-03-01T10:05:00Z' });
  expect(hub.writes()).toHaveLength(1);
  await publish(hub, [knownFailure(1)], { attempt: 2 });
  await publish(hub, [knownFailure(1)], { job: 'other' });
  expect(talliesOn(hub, 1)).toEqual([3]);
});

describe('a tally', () => {
  test.each([
    ['starts on an equal fingerprint', {}, {}, {}, [1]],
    ['starts on a pull request if a rule names the issue', {}, { basis: 'rule' }, onPullRequest, [1]],
    ['starts on anything with `all`', {}, { basis: 'similarity' }, { settings: { tally: 'all' } }, [1]],
    ['does not start on a mere likeness', {}, { basis: 'similarity' }, {}, []],
    ['does not start on a pull request', {}, {}, onPullRequest, []],
    ['does not start on a push to a side branch', {}, {}, { branch: 'topic' }, []],
    ['does not start in a merge queue', {}, {}, { event: 'merge-queue' }, []],
    ['does not start on a closed issue', { state: 'completed' }, { basis: 'rule' }, {}, []],
    ['does not start when off', {}, {}, { settings: { tally: 'off' } }, []],
    ['leaves a locked issue alone', { locked: true }, {}, {}, []],
    ['leaves a deleted issue alone', { deleted: true }, {}, {}, []],
    [
      'leaves a foreign tracker alone',
      {},
      { issue: { number: 1, url: 'https://bugs.example/1', label: 'b1' } },
      {},
      [],
    ],
  ])('%s', async (_, issue, failure, run, tallies) => {
    const hub = await hubWithIssue(issue);
    expect((await publish(hub, [knownFailure(1, failure)], run)).warnings).toEqual([]);
    expect(talliesOn(hub, 1)).toEqual(tallies);
  });

  test('once started, counts weaker sightings too', async () => {
    const hub = await hubWithIssue();
    await publish(hub, [knownFailure(1)]);
    await publish(hub, [knownFailure(1, { basis: 'similarity' })], { id: '2', ...onPullRequest });
    expect(talliesOn(hub, 1)).toEqual([2]);
  });

  test('starts on at most three issues a run', async () => {
    const hub = await startFakeGitHub();
    await publish(
      hub,
      Array.from({ length: 5 }, () => knownFailure(hub.addIssue().number)),
    );
    expect(hub.comments.map(({ issue }) => issue)).toEqual([1, 2, 3]);
  });

  test('follows a duplicate, and counts the job once', async () => {
    const hub = await hubWithIssue();
    hub.addIssue({ state: 'duplicate', duplicateOf: 1 });
    await publish(hub, [knownFailure(2)]);
    await publish(hub, [knownFailure(1), knownFailure(2)], { id: '2' });
    expect([talliesOn(hub, 1), talliesOn(hub, 2)]).toEqual([[2], []]);
  });

  test('is no error where the issue moved out of reach', async () => {
    const hub = await hubWithIssue({ transferredTo: { repository: 'o/other', number: 1 } });
    hub.addIssue({ repository: 'o/other' });
    expect((await publish(hub, [knownFailure(1)])).warnings).toEqual([]);
    expect(hub.requests.at(-1)).toMatchObject({ path: '/repos/o/other/issues/1/comments', status: 403 });
  });
});

describe('finding our comment', () => {
  test("somebody else's copy of the marker is ignored, and short pages are followed", async () => {
    const hub = await hubWithIssue({}, { pageSize: 2 });
    for (let at = 0; at < 5; at++) hub.addComment(1, { author: 'outsider', body: withMarker('mine', 'tally', {}) });
    await publish(hub, [knownFailure(1)]);
    await publish(hub, [knownFailure(1)], { id: '2' });
    expect(talliesOn(hub, 1)).toEqual([2]);
    expect(hub.comments.filter(({ body }) => body.startsWith('mine'))).toHaveLength(5);
  });

  test('duplicates are merged into the oldest', async () => {
    const hub = await hubWithIssue();
    const [oldest] = ['1', '2', '3'].map((id) => {
      const sighting = toSighting({ run: aRun({ id }), versions: {}, failures: [knownFailure(1)] });
      return hub.addComment(1, { author: BOT, body: withMarker('', 'tally', mergeTallies([], [sighting])) });
    });
    await publish(hub, [knownFailure(1)]);
    expect(hub.comments).toEqual([oldest]);
    expect(talliesOn(hub, 1)).toEqual([4]);
  });

  test('damaged data is replaced, and a later format is left alone', async () => {
    const hub = await hubWithIssue();
    const comment = hub.addComment(1, { author: BOT, body: 'old\r\n<!-- dejafail:tally:1 AAAA -->\r\nedited' });
    await publish(hub, [knownFailure(1)]);
    expect(talliesOn(hub, 1)).toEqual([1]);
    comment.body = '<!-- dejafail:tally:2 AAAA -->';
    expect((await publish(hub, [knownFailure(1)])).warnings).toEqual([expect.stringContaining('newer release')]);
    expect(hub.comments.map(({ body }) => body)).toEqual(['<!-- dejafail:tally:2 AAAA -->']);
  });
});

test('20 runs at once lose no sighting and leave one tally, the oldest', async () => {
  const hub = await hubWithIssue({}, { latency: () => Math.random() * 10 });
  const wave = (from) =>
    Promise.all(
      Array.from({ length: 20 }, (_, at) =>
        publish(hub, [knownFailure(1)], { id: String(from + at), settings: { check: false, readBackMs: 300 } }),
      ),
    );
  const results = await wave(0);
  expect(results.flatMap(({ warnings }) => warnings)).toEqual([]);
  expect(hub.writes().filter(({ method }) => method === 'POST').length).toBeGreaterThan(1);
  expect(hub.comments.map(({ id }) => id)).toEqual([hub.issues[0].id + 1]);
  await wave(20);
  expect(talliesOn(hub, 1)).toEqual([40]);
});

test('it stays within size after 10,000 sightings of long, unrelated names, and a replay adds none', async () => {
  const hub = await hubWithIssue();
  const noise = (seed) => createHash('shake256', { outputLength: 90 }).update(seed).digest('base64');
  const reports = Array.from({ length: 10_000 }, (_, id) => {
    const [job, branch, host, test, path] = [...'jbhtp'].map((letter) => noise(letter + id));
    const run = aRun({ id: String(id), time: hoursIn(id), job, branch, host, url: `https://ci.example/${id}` });
    const failures = [knownFailure(1, { basis: 'rule', test, location: { path, line: 1 } })];
    return aReport({ run, failures, versions: { '*': noise(`v${id}`) } });
  });
  for (let from = 0; from < reports.length; from += 2500) await repair(hub, reports.slice(from, from + 2500));
  const [body] = bodiesOn(hub, 1, 'tally');
  expect(body).toContain('Seen 10,000 times');
  expect(body).toContain('**24** in the last day, **168** in the last week, **720** in the last month');
  expect(new Set(body.match(/ci\.example\/\d+/g)).size).toBe(20);
  expect(Buffer.byteLength(body)).toBeLessThanOrEqual(65_535);
  expect(
    await repair(
      hub,
      reports.filter((_, at) => at % 7 === 0),
    ),
  ).toEqual({ repaired: 0, warnings: [] });
});

test('each sighting counts once, however they are batched, ordered and repeated', () => {
  const sighting = (id) =>
    toSighting({ run: aRun({ id: String(id), time: hoursIn(id % 97) }), versions: {}, failures: [] });
  const batches = fc.array(fc.array(fc.nat(300), { maxLength: 80, size: 'max' }), { maxLength: 6 });
  const property = fc.property(batches, (all) => {
    const tally = all.reduce((stored, ids) => mergeTallies([stored], ids.map(sighting)), mergeTallies([], []));
    expect(totalsOf(tally).count).toBe(new Set(all.flat()).size);
    expect(mergeTallies([tally, tally], all.flat().map(sighting))).toEqual(tally);
  });
  fc.assert(property, { seed: 6, numRuns: 40 });
});

test('repair adds what was missed, starts where two pull requests agree, and ignores forks', async () => {
  const hub = await hubWithIssue();
  const report = (id, run) =>
    aReport({ run: aRun({ id, event: 'pull-request', ...run }), failures: [knownFailure(1)] });
  const reports = [
    report('1', { branch: 'a' }),
    report('2', { branch: 'a' }),
    report('3', { branch: 'b', fork: true }),
  ];
  expect((await repair(hub, reports)).repaired).toBe(0);
  expect((await repair(hub, [...reports, report('4', { branch: 'c' })])).repaired).toBe(1);
  expect(talliesOn(hub, 1)).toEqual([3]);
});
