import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { fingerprint, knownFailure, publish } from '../support/publishing.js';
import { aReportedFailure } from '../support/report.js';

const [FIRST, SECOND] = ['a'.repeat(40), 'b'.repeat(40)];
const broken = aReportedFailure();
const flaky = knownFailure(9, { verdict: 'flaky', blocking: false });

async function openPullRequest(options) {
  const hub = await startFakeGitHub(options);
  const pull = hub.addPull({ number: 20, head: FIRST });
  const run = (failures, fields = {}) =>
    publish(hub, failures, { event: 'pull-request', pullRequest: 20, branch: 'topic', ...fields });
  return { hub, pull, run, comments: () => hub.commentsOn(20).map(({ body }) => body) };
}

test('one comment gives the counts, new causes first and known ones folded with their issues', async () => {
  const { run, comments } = await openPullRequest();
  const known = [1, 2, 3, 4, 5].map((number) => knownFailure(number));
  await run([...known, broken, aReportedFailure({ fingerprint: fingerprint(77), signature: 'OSError in save' })]);
  const [open, folded] = comments()[0].split('<details>');
  expect(open).toMatch(/^### ❌ Dejafail: 2 new, 5 known\n.*`KeyError in load`.*`OSError in save`/s);
  expect(folded).toMatch(/5 causes seen before, 5 still blocking.*\[#5\]\(https:\/\/github.com\/o\/r\/issues\/5\)/s);
});

test('a green pull request gets none, but an earlier one is updated', async () => {
  const { run, comments, pull } = await openPullRequest();
  await run([flaky]);
  expect(comments()).toEqual([]);
  await run([broken], { attempt: 2 });
  pull.head = SECOND;
  await run([], { id: '9002', commit: SECOND });
  expect(comments()).toEqual([expect.stringMatching(/^### ✅ Dejafail: no failures.*`bbbbbbb`/s)]);
});

test('one green job does not speak for another that failed on the commit before', async () => {
  const { run, comments, pull } = await openPullRequest();
  await run([broken], { job: 'slow' });
  pull.head = SECOND;
  await run([], { id: '9002', commit: SECOND, job: 'quick' });
  expect(comments()).toEqual([expect.stringMatching(/⏳ Dejafail: no failures so far.*not yet heard from: `slow`/s)]);
  await run([], { id: '9002', commit: SECOND, job: 'slow' });
  expect(comments()).toEqual([expect.stringMatching(/^### ✅ Dejafail: no failures\n\n<sub>/)]);
});

test('a path that leaves the repository is not linked', async () => {
  const { run, comments } = await openPullRequest();
  await run([aReportedFailure({ location: { path: '../../issues/7', line: null } })]);
  expect(comments()[0]).toContain('- At `../../issues/7`\n');
});

test('advice is given although nothing blocks', async () => {
  const { run, comments, hub } = await openPullRequest();
  await run([{ ...broken, blocking: false }], { report: { failOn: [] } });
  expect(comments()).toEqual([expect.stringContaining('⚠️ Dejafail: 1 new')]);
  expect(hub.checkRuns[0].conclusion).toBe('neutral');
});

test("an older commit's run never writes, even if it is re-run later", async () => {
  const { run, comments, pull } = await openPullRequest();
  pull.head = SECOND;
  await run([broken]);
  expect(comments()).toEqual([]);
  await run([knownFailure(1)], { id: '9002', commit: SECOND });
  const newer = comments();
  await run([broken], { attempt: 2 });
  await run([], { attempt: 3 });
  expect(comments()).toEqual(newer);
});

test('an older attempt never replaces a newer one', async () => {
  const { run, comments } = await openPullRequest();
  await run([broken], { attempt: 2 });
  await run([], { attempt: 1 });
  expect(comments()).toEqual([expect.stringContaining('1 new')]);
});

test('jobs that report on their own, even at once, share the comment and keep their checks', async () => {
  const { hub, run, comments } = await openPullRequest({ latency: 5 });
  const settings = { readBackMs: 200, checkName: 'Triage' };
  await Promise.all([...'abc'].map((job) => run(job === 'a' ? [broken, flaky] : [broken], { job, settings })));
  await run([], { job: 'd', settings });
  expect(comments()).toEqual([expect.stringMatching(/❌ Dejafail: 1 new, 1 flaky.*Jobs: `a`, `b`, `c`\n/s)]);
  expect(hub.checkRuns.map(({ name }) => name).sort()).toEqual([...'abcd'].map((job) => `Triage / ${job}`));
  await run([], { job: 'b', attempt: 2 });
  await run([], { job: 'b', attempt: 2, settings });
  expect(comments()[0]).toContain('Jobs: `a`, `c`\n');
});

test('it stays within size with 1,000 causes from each of several jobs', async () => {
  const { run, comments } = await openPullRequest();
  const noise = (seed) => createHash('shake256', { outputLength: 200 }).update(seed).digest('base64');
  for (const job of [...'abcd']) {
    const failures = Array.from({ length: 1000 }, (_, at) => {
      const [message, signature, test] = [...'mst'].map((letter) => noise(letter + job + at));
      return aReportedFailure({ fingerprint: fingerprint(at), message, signature, test });
    });
    expect((await run(failures, { job })).warnings).toEqual([]);
  }
  expect(comments()).toEqual([expect.stringMatching(/1,000 new.*Left out for lack of room: \d+ causes/s)]);
  expect(Buffer.byteLength(comments()[0])).toBeLessThanOrEqual(65_535);
});
