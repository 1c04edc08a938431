import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { matrixJobName } from '../../../src/hosts/github-actions/job-name.js';
import { findJobStart } from '../../../src/hosts/github-actions/job-start.js';
import { describeRun, describeUpstream } from '../../../src/hosts/github-actions/run.js';
import { workspace } from '../../support/workspace.js';

const home = { id: 1, full_name: 'o/r', default_branch: 'main' };
const fork = { id: 2, full_name: 'outsider/r' };
const ENV = { GITHUB_REPOSITORY: 'o/r', GITHUB_RUN_ID: '7', GITHUB_SHA: 'tip', GITHUB_REF: 'refs/heads/main' };
const describe = (event, payload, env = {}, job = {}) =>
  describeRun({ ...ENV, GITHUB_EVENT_NAME: event, ...env }, payload, { job: 'test', ...job });

const pull = (repo) => ({
  pull_request: { number: 3, head: { sha: 'head', ref: 'topic', repo }, base: { repo: home } },
});
const finished = (fields) => ({
  id: 6,
  event: 'pull_request',
  head_sha: 'head',
  head_branch: 'main',
  repository: home,
  head_repository: home,
  ...fields,
});

test.each([
  ['push', {}, { commit: 'tip', branch: 'main', event: 'push', fork: false }],
  ['schedule', {}, { event: 'schedule', defaultBranch: 'main' }],
  ['workflow_dispatch', { repository: home }, { event: 'other', defaultBranch: 'main' }],
  ['pull_request', pull(home), { commit: 'head', branch: 'topic', pullRequest: 3, fork: false }],
  ['pull_request', pull(null), { fork: true }],
  ['pull_request_target', pull(fork), { commit: 'head', branch: 'topic', event: 'pull-request', fork: true }],
  ['pull_request', { number: 3, pull_request: {} }, { pullRequest: 3 }],
  ['issue_comment', { repository: home, issue: { pull_request: {} } }, { branch: null, event: 'pull-request' }],
  ['merge_group', { merge_group: { head_sha: 'queued' } }, { commit: 'queued', event: 'merge-queue' }],
  ['workflow_run', { workflow_run: finished({ head_repository: fork }) }, { id: '7', commit: 'head', fork: true }],
])('%s names what was tested', (event, payload, expected) => {
  expect(describe(event, payload)).toMatchObject(expected);
});

test('a tag is no branch, even one called like the default branch', () => {
  expect(describe('push', { repository: home }, { GITHUB_REF: 'refs/tags/main' }).branch).toBeNull();
});

test('the link leads to the job or else the attempt, and only a lasting machine is named', () => {
  const env = { GITHUB_RUN_ATTEMPT: '2', RUNNER_NAME: 'agent-04' };
  expect(describe('push', {}, env)).toMatchObject({
    url: 'https://github.com/o/r/actions/runs/7/attempts/2',
    host: 'agent-04',
  });
  expect(describe('push', {}, { ...env, RUNNER_ENVIRONMENT: 'github-hosted' }, { jobId: '55' })).toMatchObject({
    url: 'https://github.com/o/r/actions/runs/7/job/55',
    host: null,
  });
});

test("an upstream run's pull request must be this repository's, and forks and Dependabot are untrusted", () => {
  const upstream = (fields) => describeUpstream(finished(fields), describe('workflow_run', {}));
  const into = (repo, number) => ({ number, head: { sha: 'head' }, base: { repo } });
  expect(upstream({ pull_requests: [into(fork, 1), into(home, 3)] })).toMatchObject({
    run: { id: '6', pullRequest: 3 },
    untrusted: false,
  });
  const untrusted = [{ head_repository: fork }, { head_repository: null }, { actor: { login: 'dependabot[bot]' } }];
  expect(untrusted.map((fields) => upstream(fields).untrusted)).toEqual([true, true, true]);
});

test.each([
  ['null', 'test'],
  ['', 'test'],
  ['{"python":"3.10","debug":false,"flags":""}', 'test (3.10, false)'],
  ['{"target":{"os":"linux","cc":["gcc",12]}}', 'test (linux, gcc, 12)'],
])('the matrix %s names the job %s', (matrix, name) => {
  expect(matrixJobName('test', matrix)).toBe(name);
});

test('legs that differ only past the limit keep different names', () => {
  const [a, b] = ['a', 'b'].map((end) => matrixJobName('test', JSON.stringify({ flags: 'x'.repeat(300) + end })));
  expect(a).not.toBe(b);
  expect(a).toHaveLength(100);
});

test("the job began with its first step's files, and at no known time under another runner", () => {
  const temp = workspace({ '_runner_file_commands/first': '', '_runner_file_commands/second': '' });
  const first = new Date('2020-03-01T10:00:02Z');
  utimesSync(join(temp, '_runner_file_commands/first'), first, first);
  expect(findJobStart(temp)).toBe(Date.parse('2020-03-01T10:00:00Z'));
  expect(findJobStart(workspace())).toBeNull();
});
