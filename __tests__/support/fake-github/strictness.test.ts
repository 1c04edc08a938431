import { expect, test } from 'vitest';
import { startFakeGitHub } from './index.js';

const annotation = { path: 'a.c', start_line: 1, end_line: 1, annotation_level: 'failure', message: 'm' };
const check = (output) => ({ name: 'c', head_sha: 'a'.repeat(40), output: { title: 't', summary: 's', ...output } });

test.each([
  ['an unknown path', 'GET', 'issue', undefined],
  ['an unknown parameter', 'GET', 'issues?status=all', undefined],
  ['a value outside its enum', 'GET', 'issues?state=any', undefined],
  ['an unknown field', 'POST', 'issues/1/comments', { body: 'b', text: 't' }],
  ['a comment that is too long', 'POST', 'issues/1/comments', { body: 'x'.repeat(65_537) }],
  ['a summary that is too long in bytes', 'POST', 'check-runs', check({ summary: 'é'.repeat(40_000) })],
  ['51 annotations', 'POST', 'check-runs', check({ annotations: Array(51).fill(annotation) })],
])('the loopback GitHub refuses %s', async (_, method, path, body) => {
  const hub = await startFakeGitHub();
  hub.addIssue({ number: 1 });
  const request = { method, headers: { authorization: `token ${hub.token}` }, body: JSON.stringify(body) };
  expect((await fetch(`${hub.url}/repos/o/r/${path}`, request)).status).toBe(422);
  expect(hub.violations.splice(0)).toHaveLength(1);
});
