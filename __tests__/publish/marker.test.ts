// The fixtures are markers as version 1 wrote them. They live on in users' issues, so they are never regenerated.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BOT, startFakeGitHub } from '../support/fake-github/index.js';
import { knownFailure, publish, talliesOn } from '../support/publishing.js';

async function hubWithComment(kind, issue = {}) {
  const hub = await startFakeGitHub();
  const { number } = kind === 'pull-request' ? hub.addPull({ head: 'a'.repeat(40) }) : hub.addIssue(issue);
  hub.addComment(number, {
    author: BOT,
    body: readFileSync(new URL(`fixtures/${kind}-v1.txt`, import.meta.url), 'utf8'),
  });
  return hub;
}

test('a version 1 tally is carried on, and remembers whom it counted', async () => {
  const hub = await hubWithComment('tally');
  for (const id of ['0', '51', '52']) await publish(hub, [knownFailure(1)], { id });
  expect(talliesOn(hub, 1)).toEqual([53]);
});

test('a version 1 notice is not posted again', async () => {
  const hub = await hubWithComment('notice', { state: 'completed' });
  await publish(hub, [knownFailure(1, { verdict: 'regression', fixInCode: true })], { settings: { tally: 'off' } });
  expect([hub.issues[0].state, hub.comments.length]).toEqual(['open', 1]);
});

test("a version 1 pull request comment keeps its job's result", async () => {
  const hub = await hubWithComment('pull-request');
  await publish(hub, [], { event: 'pull-request', pullRequest: 1 });
  expect(hub.comments).toMatchObject([{ body: expect.stringMatching(/1 new.*KeyError in load.*Job: `old`/s) }]);
});
