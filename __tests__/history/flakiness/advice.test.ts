import { expect, test } from 'vitest';
import { advise } from '../../../src/history/flakiness/advice.js';
import { makeDigest, parseDigest } from '../../../src/history/flakiness/digest.js';
import { studyHistory } from '../../../src/history/flakiness/evidence.js';
import {
  FAILURE,
  failThenPass,
  HOUR,
  mainline,
  onPullRequest,
  recordsOf,
  reportOf,
  START,
} from '../../support/history.js';
import { aReportedFailure } from '../../support/report.js';

const digestOf = (reports) => parseDigest(JSON.stringify(makeDigest(studyHistory(recordsOf(reports)), START)));

function notesFor(past, { failure = FAILURE, run = onPullRequest(99), now = START } = {}) {
  const report = reportOf(900, [failure], run);
  return advise(report, digestOf(past), { run: report.run, now }).failures[0].notes;
}

const FLAKY_PAST = [
  ...[1, 2, 3].flatMap((n) => failThenPass(n, n)),
  reportOf(4, [FAILURE], onPullRequest(4)),
  ...mainline('.'.repeat(96), { from: 5 }),
];

test('a steady break', () => {
  expect(notesFor(mainline('..xxx'))).toEqual([
    'History: also failing on `main` since `c000003` (3 runs of `test` in a row; last good: `c000002`). That is a steady break, so a re-run will not help.',
  ]);
});

test('a break that has only just begun is not yet called one', () => {
  expect(notesFor(mainline('..x'))[0]).toMatch(/also failing on `main` since `c000003` .* too little to tell/);
});

test('a break that was mended', () => {
  expect(notesFor(mainline('.xxx.'))[0]).toMatch(/If this code has `c000005`, the break is back; if not, update/);
});

test('a flake', () => {
  expect(notesFor(FLAKY_PAST)[0]).toMatch(
    /^History: seen on 4 unrelated branches \(4 runs, 4% of all\), passed on re-run 3 times\. That looks like a flake\. To waive it, file an issue/,
  );
});

test('no waiver is offered for a flake that has begun to fail every time', () => {
  expect(notesFor(mainline('.x..x.xx..x..x.xxx'))[0]).toMatch(/3 runs of `test` in a row.*broken for good\.$/);
});

test('a fault of one machine', () => {
  const past = Array.from({ length: 80 }, (_, n) =>
    reportOf(n, n % 8 === 4 ? [FAILURE] : [], { host: `agent-0${n % 8}` }),
  );
  expect(notesFor(past)[0]).toMatch(/seen only on `agent-04` \(10 of 10 failures.*This job ran there too/);
});

const issue = { number: 812, url: null, label: '#812' };
test.each([
  [{ verdict: 'known', issue, basis: 'fingerprint' }, 'To waive it, label #812 `flaky`.'],
  [
    { verdict: 'known', issue, basis: 'similarity' },
    `comment \`dejafail: ${FAILURE.fingerprint}\` on #812 and label it \`flaky\`.`,
  ],
  [{ verdict: 'known', rule: 'stale-read' }, 'add `flaky: true` to the rule `stale-read`.'],
  [{ source: 'job' }, 'That looks like a flake.'],
  [{ verdict: 'regression', issue }, 'That looks like a flake.'],
  [{ verdict: 'flaky', blocking: false }, 'That looks like a flake.'],
])('the advice on a flake that is %j ends in: %s', (fields, end) => {
  expect(notesFor(FLAKY_PAST, { failure: aReportedFailure(fields) })[0].slice(-end.length)).toBe(end);
});

test.each([
  ['its own runs', failThenPass(1, 99)],
  ['pushes to its branch', failThenPass(1, 99, { event: 'push', pullRequest: undefined })],
  [
    'its turn in the merge queue',
    failThenPass(1, 99, { pullRequest: undefined, branch: 'gh-readonly-queue/main/pr-99-ab12' }),
  ],
  ['forks', [1, 2, 3].flatMap((n) => failThenPass(n, n, { fork: true }))],
])('a pull request gets no evidence from %s', (_, past) => {
  expect(notesFor(past)).toEqual([]);
});

test("a pull request's own re-runs do not make a flake of what another branch saw once", () => {
  const past = [...failThenPass(1, 99), reportOf(2, [FAILURE], onPullRequest(5))];
  expect(notesFor(past)).toEqual([
    'History: seen on 1 unrelated branch (1 run). That is too little to tell a break from a flake.',
  ]);
});

test('a fork whose branch is called main is told about the real one', () => {
  expect(notesFor(mainline('.xxx'), { run: onPullRequest(99, { branch: 'main', fork: true }) })).toHaveLength(1);
});

test('old history gives its date', () => {
  expect(notesFor(mainline('.xxx'), { now: START + 50 * HOUR })[0]).toMatch(/^History as of 2026-03-01: /);
});

test('history adds one note to a cause, however often it is asked, and never waives', () => {
  const report = reportOf(900, [aReportedFailure({ notes: ['earlier'] }), FAILURE], onPullRequest(99));
  const ask = (given) => advise(given, digestOf(FLAKY_PAST), { run: report.run, now: START });
  const [lead, second] = report.failures;
  expect(ask(ask(report))).toEqual({
    ...report,
    failures: [{ ...lead, notes: [expect.stringMatching(/^History/), 'earlier'] }, second],
  });
});

test('a digest of a later version is refused', () => {
  expect(() => parseDigest('{"version":2,"causes":[]}')).toThrow(/version 2/);
});
