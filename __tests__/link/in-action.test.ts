import { expect, test } from 'vitest';
import { runAction } from '../support/action.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { workspace } from '../support/workspace.js';
import { pasted, traceback } from './failures.js';

test('through the built Action, a green run stores the index and a label then turns a pull request green', async () => {
  const hub = await startFakeGitHub();
  const issue = hub.addIssue({ body: pasted(traceback()) });
  const passed = workspace({ 'junit.xml': '<testsuite><testcase name="a"/></testsuite>' });
  expect((await runAction(hub, { dir: passed, runId: 1 })).code).toBe(0);
  expect(hub.artifacts.map(({ name }) => name)).toContain('dejafail-issues-v1');

  const dir = workspace({
    'job.log': `${traceback({ line: 301, id: 'z9' })}\n\nRan 3 tests in 0.1s\n\nFAILED (errors=1)\n`,
  });
  const pullRequest = { dir, pullRequest: 7, inputs: { logs: 'job.log', outcome: 'failure' } };
  expect(await runAction(hub, { ...pullRequest, runId: 2 })).toMatchObject({ code: 1, outputs: { known: '1' } });
  issue.labels.push('flaky');
  const { code, summary } = await runAction(hub, { ...pullRequest, runId: 3 });
  expect(code).toBe(0);
  expect(summary).toContain('is labelled flaky');
});
