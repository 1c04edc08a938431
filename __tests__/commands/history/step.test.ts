import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { decodeSegment } from '../../../src/history/segment.js';
import { runAction } from '../../support/action.js';
import { dejafail, triageDir } from '../../support/cli.js';
import { startFakeGitHub } from '../../support/fake-github/index.js';
import { FAILURE, failThenPass, mainline, recordsIn, reportOf, uploadReport } from '../../support/history.js';
import { junit } from '../../support/junit.js';
import { aReportedFailure } from '../../support/report.js';
import { workspace } from '../../support/workspace.js';

const carry = (hub, runId, inputs = {}, more = {}) =>
  runAction(hub, { runId, event: 'schedule', workflow: 'History', inputs: { mode: 'history', ...inputs }, ...more });

const copies = (hub, name = 'dejafail-history') => hub.artifacts.filter((artifact) => artifact.name === name);

function carriedRuns(hub) {
  const { records } = decodeSegment(Buffer.from(hub.filesOf(copies(hub).at(-1))['history.jsonl']), 'carried');
  return records.map(({ run }) => Number(run.id)).sort((a, b) => a - b);
}

async function hubWith(reports, options) {
  const hub = await startFakeGitHub(options);
  for (const report of reports) uploadReport(hub, report);
  return hub;
}

describe('mode: history', () => {
  test('carries the store past the expiry of its reports, and a local sync starts from it', async () => {
    const hub = await hubWith(mainline('.xx'), { permissions: { actions: 'read' } });
    expect(await carry(hub, 100)).toMatchObject({ code: 0, warnings: [] });
    for (const artifact of hub.artifacts) artifact.expired = artifact.name.startsWith('dejafail-report-');
    uploadReport(hub, reportOf(4, [FAILURE]));

    const { summary, outputs } = await carry(hub, 101);
    expect(carriedRuns(hub)).toEqual([1, 2, 3, 4]);
    expect(summary).toMatch(/1 failing now.*Added 1 report.*steady break.*since `c000002`/s);
    expect(readFileSync(outputs.dashboard, 'utf8')).toBe(
      hub.filesOf(copies(hub, 'dejafail-dashboard')[1])['index.html'],
    );
    // The first copy of the week is the one that lasts.
    expect(copies(hub)[0].expiresAt).toBeUndefined();

    const store = workspace();
    hub.requests.length = 0;
    await dejafail(['history', 'sync', '--github', 'o/r', '--api-url', hub.url, '--store', store], {
      env: { GH_TOKEN: hub.token },
    });
    expect(recordsIn(store)).toHaveLength(4);
    expect(hub.requests.filter(({ operation }) => operation === 'actions/download-artifact')).toHaveLength(1);
  });

  test('works off a backlog a part at a time', async () => {
    const hub = await hubWith([24, 48, 72, 96].map((n) => reportOf(n)));
    await carry(hub, 100, { 'history-max-reports': 2 });
    expect(carriedRuns(hub)).toEqual([72, 96]);
    await carry(hub, 101, { 'history-max-reports': 2 });
    expect(carriedRuns(hub)).toEqual([24, 48, 72, 96]);
  });

  test("passes over a fork's store, a branch's store and a damaged one", async () => {
    const hub = await hubWith(mainline('x'));
    await carry(hub, 100);
    hub.artifacts[0].expired = true;
    const forged = hub.filesOf(copies(hub)[0])['history.jsonl'].replace('"id":"1"', '"id":"666"');
    hub.addArtifact({ name: 'dejafail-history', runId: 101, zip: Buffer.from('junk') });
    hub.addArtifact({ name: 'dejafail-history', runId: 102, fork: true, files: { 'history.jsonl': forged } });
    hub.addArtifact({ name: 'dejafail-history', runId: 103, branch: 'topic', files: { 'history.jsonl': forged } });
    const { code, warnings } = await carry(hub, 104);
    expect([code, carriedRuns(hub)]).toEqual([0, [1]]);
    expect(warnings.join()).toContain('run 101');
  });

  test.each([
    ['cannot be downloaded', { files: {} }, { on: 'actions/download-artifact', kind: 'primary-limit', times: 9 }],
    ['is of a later version', { files: { 'history.jsonl': '{"format":"dejafail-history","version":2}' } }],
    ['is the only copy, and unreadable', { zip: Buffer.from('junk') }],
  ])('fails, and buries nothing, if the store %s', async (_, content, fault) => {
    const hub = await hubWith(mainline('x'));
    hub.addArtifact({ name: 'dejafail-history', runId: 100, ...content });
    if (fault) hub.fault(fault);
    const { code, stdout } = await carry(hub, 101);
    expect([code, copies(hub).length]).toEqual([1, 1]);
    expect(stdout).toContain('The history store was left as it is.');
  });

  test('a re-run uploads what its first attempt did not, and the next run loses nothing', async () => {
    const hub = await hubWith(mainline('x'));
    await carry(hub, 100);
    hub.artifacts.pop();
    uploadReport(hub, reportOf(2, [FAILURE]));
    expect(await carry(hub, 100, {}, { attempt: 2 })).toMatchObject({ code: 0, warnings: [] });
    expect(copies(hub, 'dejafail-dashboard')).toHaveLength(1);
    await carry(hub, 101);
    expect(carriedRuns(hub)).toEqual([1, 2]);
  });

  test('a dry run uploads nothing', async () => {
    const hub = await hubWith(mainline('x'));
    expect([(await carry(hub, 100, { 'dry-run': true })).code, hub.artifacts.length]).toEqual([0, 1]);
  });

  test("puts missed sightings on the tally once, and none of a fork's", async () => {
    const issue = { number: 1, url: 'https://github.com/o/r/issues/1', label: '#1' };
    const failure = aReportedFailure({ verdict: 'known', basis: 'fingerprint', issue });
    const justNow = () => ({ time: new Date().toISOString() });
    const hub = await hubWith([reportOf(1, [failure], justNow()), reportOf(2, [failure], justNow())]);
    uploadReport(hub, reportOf(3, [failure], justNow()), { fork: true });
    hub.addIssue();
    expect((await carry(hub, 100)).summary).toContain('Repaired 1 tally');
    const [tally] = hub.commentsOn(1);
    expect(['runs/1', 'runs/2', 'runs/3'].map((run) => tally.body.includes(run))).toEqual([true, true, false]);

    hub.requests.length = 0;
    await carry(hub, 101);
    expect(hub.writes()).toEqual([]);
  });
});

describe('a triage run', () => {
  async function failingJob() {
    const dir = workspace({ 'junit.xml': junit([{ message: 'NoSuchJobException: job 7 is gone' }]) });
    return { dir, failure: (await triageDir(dir)).report.failures[0] };
  }
  const forHistory = (hub) => hub.requests.filter(({ path }) => /dejafail-digest|artifacts\/\d+\/zip/.test(path));

  test('tells a pull request of a steady break, from reports that the Action uploaded, in two requests', async () => {
    const hub = await startFakeGitHub();
    const { dir } = await failingJob();
    await runAction(hub, { dir: workspace({ 'junit.xml': junit([{}]) }), runId: 1, commit: '1'.repeat(40) });
    for (const runId of [2, 3, 4]) await runAction(hub, { dir, runId, commit: String(runId).repeat(40) });
    await carry(hub, 100);

    hub.requests.length = 0;
    const { code, summary } = await runAction(hub, { dir, pullRequest: 7 });
    expect(summary).toMatch(/also failing on `main` since `2222222`.*last good: `1111111`/);
    expect(hub.commentsOn(7)[0].body).toContain('also failing on `main` since `2222222`');
    expect([code, forHistory(hub).length]).toEqual([1, 2]);
  });

  test('names a flake and still blocks; the rule that it offers waives', async () => {
    const { dir, failure } = await failingJob();
    const hub = await hubWith([1, 2, 3].flatMap((n) => failThenPass(n, n, {}, failure)));
    await carry(hub, 100);
    const { code, summary, report } = await runAction(hub, { dir, pullRequest: 7 });
    expect(summary).toMatch(/seen on 3 unrelated branches.*passed on re-run 3 times/);
    expect([code, report.failures[0].verdict]).toEqual([1, 'new']);

    const rule = /`(\{ id: .*\})`/.exec(report.failures[0].notes[0])[1];
    expect(summary).toContain(rule);
    const rules = workspace({ 'rules.yml': `rules:\n  - ${rule}\n` });
    expect((await triageDir(dir, ['--rules', `${rules}/rules.yml`])).report.ok).toBe(true);
  });

  test.each([
    ['no history', null],
    ["only a fork's digest", { fork: true }],
    [
      'a corrupt digest',
      { files: { 'dejafail-digest': '', 'digest.json': '{"version":1,"madeAt":"x","causes":[7]}' } },
    ],
  ])('works with %s', async (_, digest) => {
    const { dir, failure } = await failingJob();
    const hub = await hubWith(mainline('.xxx', { failure }));
    if (digest) {
      await carry(hub, 100);
      const [real] = copies(hub, 'dejafail-digest');
      real.expired = true;
      hub.addArtifact({ name: real.name, runId: 101, files: hub.filesOf(real), ...digest });
    }
    const { code, report, warnings } = await runAction(hub, { dir, pullRequest: 7 });
    expect([code, report.failures[0].notes, warnings]).toEqual([1, [], []]);
  });
});
