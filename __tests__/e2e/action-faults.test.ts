import { expect, test } from 'vitest';
import { runAction } from '../support/action.js';
import { failingCase, failingJob, flakyRules } from '../support/failing-job.js';
import { startFakeGitHub } from '../support/fake-github/index.js';

async function flakyJob(options) {
  const hub = await startFakeGitHub(options);
  hub.addIssue({ number: 12 });
  return { hub, dir: failingJob(undefined, flakyRules({ KeyError: 12 })) };
}

async function busyRepository() {
  const hub = await startFakeGitHub();
  for (let number = 1; number <= 200; number++) {
    hub.addIssue({ number, title: `Issue ${number}`, body: 'It is slow.' });
    if (number % 2 === 0) hub.addComment(number, { body: 'For me too.' });
  }
  return hub;
}

test('lost answers, 5xx, a rate limit and short pages in one run leave one of everything', async () => {
  const { hub, dir } = await flakyJob({ pageSize: 1 });
  hub.addComment(12, { body: 'Another one.' });
  hub.fault({ on: 'issues/list-for-repo', kind: 'server-error' });
  hub.fault({ on: 'checks/create', kind: 'lost-answer' });
  hub.fault({ on: 'issues/create-comment', kind: 'secondary-limit' });
  hub.fault({ on: 'issues/create-comment', kind: 'lost-answer', times: 2 });
  const { code, warnings } = await runAction(hub, { dir, pullRequest: 3 });
  expect([code, warnings]).toEqual([0, []]);
  expect(hub.checkRuns.map(({ annotations }) => annotations.length)).toEqual([1]);
  expect(hub.commentsOn(12).filter(({ body }) => body.includes('dejafail:'))).toHaveLength(1);
});

test.each([
  ['every service hangs', { on: /./, kind: 'hang', times: Infinity }, /api-timeout/],
  ['the rate limit is spent', { kind: 'primary-limit', times: Infinity }, /rate limit/],
])("when %s the step ends with the rules' verdict and its report", async (_, fault, warning) => {
  const { hub, dir } = await flakyJob();
  hub.fault(fault);
  const { code, warnings, report, summary } = await runAction(hub, { dir, inputs: { 'api-timeout': '1500ms' } });
  expect(code).toBe(0);
  expect(report.failures).toMatchObject([{ verdict: 'flaky' }]);
  expect(warnings).toContainEqual(expect.stringMatching(warning));
  expect(summary).toContain('KeyError');
});

test('a broken artifact service leaves time for the check', async () => {
  const { hub, dir } = await flakyJob();
  hub.fault({ on: 'CreateArtifact', kind: 'server-error', times: Infinity });
  const { code, warnings } = await runAction(hub, { dir, inputs: { 'api-timeout': '6s', tally: 'off' } });
  expect([code, hub.checkRuns.length]).toEqual([0, 1]);
  expect(warnings).toEqual([expect.stringContaining('Could not upload the artifact dejafail-report-')]);
});

test('an artifact service that is down gets two tries, and one for each later upload', async () => {
  const { hub, dir } = await flakyJob();
  hub.fault({ on: 'CreateArtifact', kind: 'server-error', times: Infinity });
  const { code, warnings } = await runAction(hub, { dir, inputs: { tally: 'off' } });
  expect([code, hub.checkRuns.length, hub.transfers.length]).toEqual([0, 1, 3]);
  expect(warnings).toEqual([expect.stringMatching(/Could not upload the artifact dejafail-report-.*502/)]);
});

test('`mode: collect` waits for the artifact service, since nothing is published without its report', async () => {
  const { hub, dir } = await flakyJob();
  hub.fault({ on: 'CreateArtifact', kind: 'server-error', times: 2 });
  const { warnings } = await runAction(hub, { dir, pullRequest: 20, inputs: { mode: 'collect' } });
  expect([warnings, hub.artifacts.length]).toEqual([[], 1]);
});

test.each([
  ['a push', {}],
  ['a pull request', { pullRequest: 201 }],
])('%s with 200 issues and three known causes makes at most 25 requests', async (_, event) => {
  const hub = await busyRepository();
  const causes = { KeyError: 10, OSError: 20, TypeError: 30 };
  const rules = flakyRules(causes)['.github/dejafail.yml'].replaceAll('flaky: true, ', '');
  const cases = Object.keys(causes).map((error) => failingCase(error));
  const dir = failingJob(cases, { '.github/dejafail.yml': rules });
  const { outputs, warnings } = await runAction(hub, { dir, ...event });
  expect([outputs.known, warnings]).toEqual(['3', []]);
  expect(Object.values(causes).map((issue) => hub.commentsOn(issue).length)).toEqual([2, 2, 2]);
  expect(hub.requests.length, hub.requests.map(({ operation }) => operation).join('\n')).toBeLessThanOrEqual(25);
});

test('1,000 failures, of which 100 name an issue each, make at most 60 requests', async () => {
  const hub = await busyRepository();
  const errors = Array.from(
    { length: 1000 },
    (_, n) => `${[...String(n + 1000)].map((d) => 'ABCDEFGHIJ'[d]).join('')}Error`,
  );
  const rules = flakyRules(Object.fromEntries(errors.slice(0, 100).map((error, n) => [error, n + 1])));
  const cases = errors.map((error) => failingCase(error));
  const { outputs } = await runAction(hub, { dir: failingJob(cases, rules), pullRequest: 201 });
  expect(outputs).toMatchObject({ new: '900', flaky: '100' });
  expect(hub.commentsOn(201)).toHaveLength(1);
  expect(hub.requests.length, hub.requests.map(({ operation }) => operation).join('\n')).toBeLessThanOrEqual(60);
});

test('on GitHub Enterprise Server it publishes, and is quiet about artifacts', async () => {
  const hub = await startFakeGitHub({ enterprise: true });
  const { warnings, report } = await runAction(hub, { dir: failingJob(), pullRequest: 3 });
  expect([warnings, hub.transfers]).toEqual([[], []]);
  expect(report.run.url).toBe('https://github.example/o/r/actions/runs/9001');
  expect([hub.checkRuns.length, hub.commentsOn(3).length]).toEqual([1, 1]);
});
