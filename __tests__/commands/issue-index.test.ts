import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { refreshIssueIndex, repositoryIssues } from '../../src/commands/issue-index.js';
import { createIdentifier } from '../../src/fingerprint/identify.js';
import { adoptionLine } from '../../src/link/adoption.js';
import { INDEX_ARTIFACT, INDEX_FILE } from '../../src/link/tracker/index-artifact.js';
import { EMPTY_CONFIG } from '../../src/model/config.js';
import { ServiceError } from '../../src/model/errors.js';
import { createFailure } from '../../src/model/failure.js';
import { SILENT } from '../../src/model/logger.js';
import { createGitHubArtifacts } from '../../src/trackers/github/artifacts.js';
import { createGitHubTracker } from '../../src/trackers/github/tracker.js';
import { failureIn, pasted, question, traceback } from '../link/failures.js';
import { BOT, startFakeGitHub } from '../support/fake-github/index.js';
import { aRun } from '../support/report.js';
import { workspace } from '../support/workspace.js';

const FAILURE = failureIn(traceback({ line: 301, id: 'b2P0a9z', test: 'test_cluster' }));
const BODY = pasted(traceback());
const ADOPT = adoptionLine(FAILURE.fingerprint);
const FIX = 'f'.repeat(40);
const PULL_REQUEST = { event: 'pull-request', pullRequest: 7, branch: 'topic' };
let lastRun = 9000;

const minute = (number) => new Date(Date.UTC(2023, 0, 1, 0, number)).toISOString().replace('.000', '');
const letters = (number) => [...String(number)].map((digit) => 'aeioulmnrs'[digit]).join('o');

/** One job: a tracker of its own, and a store that uploads into the fake. */
function job(hub, { run: fields, ...more } = {}) {
  hub.requests.length = 0;
  const run = aRun({ id: String(++lastRun), ...fields });
  const settings = hub.settings({ defaultBranch: 'main' });
  const { issues, code } = createGitHubTracker(settings);
  const upload = async (name, folder) => {
    const files = Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file))]));
    hub.addArtifact({ name, files, runId: run.id, branch: run.branch });
  };
  const artifacts = { ...createGitHubArtifacts(settings), upload };
  return {
    reader: issues,
    code,
    artifacts,
    run,
    flakyLabel: 'flaky',
    temp: workspace(),
    log: SILENT,
    upload: true,
    ...more,
  };
}

async function askAbout(hub, { failures = [FAILURE], ancestry, named, ...settings } = {}) {
  const result = await repositoryIssues(job(hub, settings))(question(failures, { ancestry, named }));
  return { ...result, ...result.answers[0] };
}

async function hubWith(issue, ...comments) {
  const hub = await startFakeGitHub();
  hub.addIssue({ body: BODY, ...issue });
  for (const comment of comments) hub.addComment(1, comment);
  return hub;
}

function addOthers(hub, amount, updatedAt = minute) {
  const first = hub.issues.length + 1;
  for (let number = first; number < first + amount; number++) {
    hub.issues.push({
      ...hub.issues[0],
      id: hub.nextId(),
      number,
      body: `Please support ${number}`,
      labels: [],
      updatedAt: updatedAt(number),
    });
  }
}

describe('a flaky label', () => {
  const labels = ['Flaky'];

  test.each([
    ['a body by someone with write access', {}, []],
    ['an issue that we filed', { author: BOT, body: `It failed.\n\n${ADOPT}` }, []],
    ['an adoption by someone with write access', { author: 'outsider' }, [{ body: ADOPT }]],
    [
      'an adoption on an issue that shows nothing',
      { author: 'outsider', body: '' },
      [{ body: `Yes.\r\n${ADOPT}\r\n` }],
    ],
  ])('waives through %s', async (_, issue, comments) => {
    const { ruling, notes } = await askAbout(await hubWith({ labels, ...issue }, ...comments));
    expect(ruling).toMatchObject({ verdict: 'flaky', blocking: false, basis: 'fingerprint', issue: { number: 1 } });
    expect(notes).toEqual([]);
  });

  test.each([
    ["an outsider's body", { author: 'outsider' }, [], 'without write access'],
    ["an outsider's fingerprint in the body", { author: 'outsider', body: ADOPT }, [], 'without write access'],
    ["an outsider's adoption", { body: '' }, [{ body: ADOPT, author: 'outsider' }], 'has no write access'],
    ["a maintainer's paste in a comment", { body: '' }, [{ body: BODY }], 'in a comment only links'],
    ['a quoted adoption', { author: 'outsider' }, [{ body: `> ${ADOPT}\n\nNo.` }], 'without write access'],
    ['an adoption in a pasted log', { author: 'outsider' }, [{ body: pasted(ADOPT) }], 'without write access'],
    ...[
      ['an HTML block', `<pre>\n${ADOPT}\n</pre>`],
      ["a list's code block", `- \`\`\`\n  ${ADOPT}\n  \`\`\``],
      ['the mail that is answered', `No.\n\nFrom: outsider <notifications@example.com>\n\n${ADOPT}`],
    ].map(([what, body]) => [`an adoption in ${what}`, { author: 'outsider' }, [{ body }], 'without write access']),
    ['a similar paste', { body: BODY.replace('finish_task', 'restart_task') }, [], 'another fingerprint'],
    ['a closed issue', { state: 'not_planned' }, [], 'is closed'],
  ])('only links through %s, and says why', async (_, issue, comments, why) => {
    const { ruling, notes } = await askAbout(await hubWith({ labels, ...issue }, ...comments));
    expect(ruling).toMatchObject({ verdict: 'known', blocking: true });
    expect(notes).toEqual([expect.stringContaining(why)]);
  });

  test('does not waive another failure of the same test', async () => {
    const other = failureIn(traceback({ name: 'delete' }));
    const { ruling, related, notes } = await askAbout(await hubWith({ labels }), { failures: [other] });
    expect(ruling).toBeNull();
    expect(related).toMatchObject([{ issue: { number: 1 }, adopt: adoptionLine(other.fingerprint) }]);
    expect(notes[0]).toContain('another cause');
  });

  test.each([
    'Process completed with exit code 1.',
    'make: *** [Makefile:80: check-all] Error 2',
    "Execution failed for task ':server:integTest'.",
    'ERROR: InvocationError for command python run.py (exited with code 1)',
  ])('never waives a failure that shows only "%s"', async (message) => {
    const bare = createFailure({ source: 'job', message });
    const failure = { ...bare, ...createIdentifier(EMPTY_CONFIG)(bare) };
    const hub = await hubWith({ labels, body: adoptionLine(failure.fingerprint) });
    expect((await askAbout(hub, { failures: [failure] })).ruling.blocking).toBe(true);
  });

  test('does not waive the next statement of unmoved code, even without a checkout', async () => {
    const trace = (line, caller) =>
      `java.lang.NullPointerException\n\tat a.Pool.take(Pool.java:${line})\n\tat a.Pool.run(Pool.java:${caller})`;
    const hub = await hubWith({ labels, body: pasted(trace(10, 40)) });
    const [next, moved] = [trace(11, 40), trace(15, 45)].map((text) => failureIn(text));
    const { answers } = await askAbout(hub, { failures: [next, moved] });
    expect(answers.map(({ ruling }) => ruling.blocking)).toEqual([true, false]);
    expect(answers[0].notes[0]).toContain('on another line');
  });

  test('can have another name', async () => {
    const hub = await hubWith({ labels: ['ci: intermittent'] });
    expect((await askAbout(hub)).ruling.verdict).toBe('known');
    expect((await askAbout(hub, { flakyLabel: 'ci: intermittent' })).ruling.verdict).toBe('flaky');
  });

  test('waives a bare assertion only while the paste pins down its statement', async () => {
    const trace = (line) =>
      `java.lang.AssertionError\n\tat org.junit.Assert.assertTrue(Assert.java:42)\n\tat a.PoolTest.testRelease(PoolTest.java:${line})`;
    const source = ['assertTrue(pool.blocked());', 'assertTrue(pool.woken());'];
    const hub = await hubWith({ labels, body: pasted(trace(1)) });
    const { answers } = await askAbout(hub, { failures: [1, 2].map((line) => failureIn(trace(line), { source })) });
    expect(answers.map(({ ruling }) => ruling?.verdict ?? 'new')).toEqual(['flaky', 'new']);
  });

  test.each([
    ['the adoption is deleted', (hub) => hub.comments.pop()],
    ['the label is gone', (hub) => hub.issue(1).labels.pop()],
    ['its author has lost access', (hub) => hub.maintainers.clear()],
    ['the issues cannot be listed', (hub) => Object.assign(hub, { permissions: { actions: 'read' } })],
  ])('stops waiving once %s, whatever the index says', async (_, change) => {
    const hub = await hubWith({ labels: ['flaky'], author: 'outsider', updatedAt: minute(1) }, { body: ADOPT });
    addOthers(hub, 3);
    expect((await askAbout(hub)).ruling.verdict).toBe('flaky');
    expect((await askAbout(hub)).ruling.verdict).toBe('flaky');
    change(hub);
    expect((await askAbout(hub)).ruling).toMatchObject({ verdict: 'known', blocking: true });
  });

  test('gives way to a later fix of the same cause', async () => {
    const hub = await hubWith({ labels, updatedAt: minute(1) });
    hub.addIssue({ body: BODY, state: 'completed', closingCommit: FIX, updatedAt: minute(2) });
    const ancestry = async () => true;
    expect((await askAbout(hub, { ancestry })).ruling).toMatchObject({ verdict: 'regression', issue: { number: 2 } });
    hub.issue(1).updatedAt = minute(3);
    expect((await askAbout(hub, { ancestry })).ruling.verdict).toBe('flaky');
  });
});

describe('comments', () => {
  test.each([
    ['a tally', { body: `<!-- dejafail:tally -->\n${BODY}\n${ADOPT}` }],
    ['anything else by our bot', { body: BODY, author: BOT }],
  ])('%s widens nothing', async (_, comment) => {
    expect((await askAbout(await hubWith({ body: '' }, comment))).ruling).toBeNull();
  });

  test('are listed issue by issue where the tracker has no other way', async () => {
    const hub = await hubWith({ body: '' }, { body: BODY, author: 'outsider' });
    const reader = { ...job(hub).reader, listAllComments: undefined };
    const { ruling, read } = await askAbout(hub, { reader });
    expect(ruling.reason).toContain('a comment on #1');
    expect(read).toEqual({ count: 1, complete: true });
  });

  test('are listed issue by issue where the server does not know the other way', async () => {
    const hub = await hubWith({ body: '' }, { body: BODY });
    const listAllComments = () => Promise.reject(new ServiceError('Not found.', 'not-found'));
    const { ruling, read, warnings } = await askAbout(hub, { reader: { ...job(hub).reader, listAllComments } });
    expect(ruling.reason).toContain('a comment on #1');
    expect({ read, warnings }).toEqual({ read: { count: 1, complete: true }, warnings: [] });
  });
});

describe('a closed issue', () => {
  test.each([
    [true, 'regression'],
    [false, 'known'],
    [null, 'known'],
  ])('whose commit is an ancestor (%s) gives %s', async (contained, verdict) => {
    const hub = await hubWith({ state: 'completed', closingCommit: FIX, labels: ['flaky'] });
    const { ruling, fixed } = await askAbout(hub, { ancestry: async () => contained, run: PULL_REQUEST });
    expect(ruling).toMatchObject({ verdict, blocking: true, fixInCode: contained === true });
    expect(fixed).toBe(true);
  });

  test('is placed by the service when the clone is shallow', async () => {
    const hub = await hubWith({ state: 'completed', closingCommit: FIX });
    hub.addCommit(FIX);
    hub.addCommit(aRun().commit, { parents: [FIX] });
    expect((await askAbout(hub)).ruling.verdict).toBe('regression');
  });

  test.each([
    ['a later commit of the default branch', 20, {}, 'regression'],
    ['an earlier one', 5, {}, 'known'],
    ['a pull request from a branch named main', 20, { ...PULL_REQUEST, branch: 'main' }, 'known'],
  ])('without a commit, on %s', async (_, time, run, verdict) => {
    const hub = await hubWith({ state: 'completed', updatedAt: minute(10) });
    hub.addCommit(aRun().commit, { time: minute(time) });
    expect((await askAbout(hub, { run })).ruling.verdict).toBe(verdict);
  });

  test('leads to the issue that it duplicates', async () => {
    const hub = await hubWith({ state: 'duplicate', duplicateOf: 2 });
    hub.addIssue({ labels: ['flaky'] });
    const { ruling, notes } = await askAbout(hub);
    expect(ruling).toMatchObject({ verdict: 'known', issue: { number: 2 } });
    expect(notes[0]).toContain(ADOPT);
  });

  test('that a rule names is reported as fixed', async () => {
    const hub = await hubWith({ body: '', state: 'completed', closingCommit: FIX });
    const answer = await askAbout(hub, { named: { number: 1, url: null, label: '#1' }, ancestry: async () => true });
    expect(answer).toMatchObject({ fixed: true, ruling: { verdict: 'regression', issue: { title: 'An issue' } } });
  });
});

describe('the index', () => {
  test('is built over several runs, each within its budget, and then costs little', async () => {
    const hub = await hubWith({ body: '', updatedAt: minute(1) });
    addOthers(hub, 4999);
    hub.issue(4000).body = BODY;
    const first = await askAbout(hub);
    expect(first).toMatchObject({ ruling: null, read: { complete: false } });
    expect(first.warnings[0]).toContain('could be compared');
    expect(hub.requests.length * 30).toBeLessThan(600);
    await refreshIssueIndex(job(hub));
    expect(hub.artifacts).toHaveLength(1);
    for (let run = 0; run < 2; run++) {
      hub.artifacts.at(-1).createdAt = minute(run);
      await refreshIssueIndex(job(hub));
      expect(hub.requests.length).toBeLessThanOrEqual(25);
    }
    const stored = hub.artifacts.length;
    const last = await askAbout(hub, { run: PULL_REQUEST });
    expect(last).toMatchObject({
      ruling: { issue: { number: 4000 } },
      read: { count: 5000, complete: true },
      warnings: [],
    });
    expect(hub.requests.length).toBeLessThanOrEqual(6);
    await refreshIssueIndex(job(hub));
    expect(hub.artifacts.length).toBe(stored);
  });

  test('gets past more issues of one second than a run may read', async () => {
    const hub = await hubWith({ body: '', updatedAt: minute(1) });
    hub.pageSize = 5;
    addOthers(hub, 120, () => minute(1));
    hub.issue(119).body = BODY;
    expect((await askAbout(hub)).ruling.issue.number).toBe(119);
  });

  test('takes in edits, and drops a deleted issue', async () => {
    const hub = await hubWith({ updatedAt: minute(1) });
    addOthers(hub, 3);
    await askAbout(hub);
    Object.assign(hub.issue(2), { body: BODY, updatedAt: minute(9) });
    hub.issue(1).deleted = true;
    expect(await askAbout(hub)).toMatchObject({ ruling: { issue: { number: 2 } }, related: [] });
  });

  test('is believed only from the default branch of this repository', async () => {
    const hub = await hubWith({});
    await askAbout(hub);
    const files = hub.filesOf(hub.artifacts.pop());
    hub.addArtifact({ name: INDEX_ARTIFACT, files, runId: 1, fork: true });
    hub.addArtifact({ name: INDEX_ARTIFACT, files, runId: 2, branch: 'topic' });
    expect(await askAbout(hub, { reader: null })).toMatchObject({ ruling: null, read: null });
  });

  test('links and does not waive in a job without a token', async () => {
    const hub = await hubWith({ labels: ['flaky'] });
    await askAbout(hub);
    const { ruling, warnings } = await askAbout(hub, { reader: null, code: null });
    expect(ruling).toMatchObject({ verdict: 'known', blocking: true });
    expect(warnings[0]).toContain('waive none');
  });

  test.each(['{"version":2}', '{"version":1,"issues":[null]}', '{"vers'])('is rebuilt if it is %s', async (text) => {
    const hub = await hubWith({});
    hub.addArtifact({ name: INDEX_ARTIFACT, files: { [INDEX_FILE]: text }, runId: 1 });
    expect(await askAbout(hub)).toMatchObject({ ruling: { verdict: 'known' }, read: { count: 1, complete: true } });
  });

  test('of version 1 stays readable', async () => {
    const hub = await startFakeGitHub();
    const cursor = { since: minute(1), done: true };
    const issue = {
      number: 5,
      url: 'u',
      label: '#5',
      title: 't',
      body: '',
      state: 'open',
      labels: [],
      comments: [{ id: 1, body: BODY }],
    };
    const index = {
      version: 1,
      tracker: 'github.com/o/r',
      cursors: { issues: cursor, comments: cursor },
      issues: [issue],
    };
    hub.addArtifact({ name: 'dejafail-issues-v1', files: { 'issues.json': JSON.stringify(index) }, runId: 1 });
    expect((await askAbout(hub, { reader: null })).ruling.issue.number).toBe(5);
  });
});

describe('requests', () => {
  async function hubWithCauses(amount, labels) {
    const hub = await startFakeGitHub();
    const texts = Array.from({ length: amount }, (_, i) => traceback({ name: `load_${letters(i)}` }));
    for (const [i, text] of texts.entries()) hub.addIssue({ body: pasted(text), labels, updatedAt: minute(i) });
    return { hub, failures: texts.map((text) => failureIn(text)) };
  }

  test('three known causes among 200 issues take at most 8', async () => {
    const { hub, failures } = await hubWithCauses(3, ['flaky']);
    addOthers(hub, 197);
    for (const _ of ['cold', 'warm']) {
      const { answers } = await askAbout(hub, { failures });
      expect(answers.map(({ ruling }) => ruling.verdict)).toEqual(['flaky', 'flaky', 'flaky']);
      expect(hub.requests.length).toBeLessThanOrEqual(8);
    }
  });

  test('1,000 failures take at most 25', async () => {
    const { hub, failures } = await hubWithCauses(1000, []);
    for (const _ of ['cold', 'warm']) {
      const { answers } = await askAbout(hub, { failures });
      expect(answers.map(({ ruling }) => ruling.issue.number)).toEqual(failures.map((_, i) => i + 1));
      expect(hub.requests.length).toBeLessThanOrEqual(25);
    }
  });

  test('a missing permission is named, and nothing is claimed as read', async () => {
    const hub = await hubWith({ labels: ['flaky'] });
    hub.permissions = {};
    const { ruling, read, warnings } = await askAbout(hub);
    expect({ ruling, read }).toEqual({ ruling: null, read: null });
    expect(warnings[0]).toContain('issues: read');
  });
});
