import { expect, test } from 'vitest';
import { runAction } from '../../support/action.js';
import { dumpCore } from '../../support/cores.js';
import { startFakeGitHub } from '../../support/fake-github/index.js';
import { junit } from '../../support/junit.js';
import { workspace } from '../../support/workspace.js';

const DAEMON = `struct slot { int size; };
int slot_size(struct slot *slot) {
  return slot->size;
}
int drain_queue(void) { return slot_size(0); }
int main(void) { return drain_queue(); }
`;

const RULES = `rules:
  - id: null-slot
    issue: '#12'
    match:
      crash: { signal: SIGSEGV, frames: [slot_size, drain_queue] }
    fixed-in: [2.4.0]
`;

async function crashedJob(files = { '.github/dejafail.yml': RULES }) {
  const hub = await startFakeGitHub();
  hub.addIssue({ number: 12, title: 'queued dies on an empty slot' });
  const dir = workspace({ ...files, 'build/junit.xml': junit([{ name: 'starts' }]) });
  dumpCore({ dir, source: DAEMON, name: 'build/queued', file: 'src/queue.c' });
  return { hub, dir };
}

test('a core below the fix is expected: green, annotated, counted once on its issue, and uploaded', async () => {
  const { hub, dir } = await crashedJob();
  const job = { dir, inputs: { 'tested-version': '2.3.9' } };
  const { code, outputs, summary, warnings, report } = await runAction(hub, job);

  expect(warnings).toEqual([]);
  expect(code).toBe(0);
  expect(outputs).toMatchObject({ ok: 'true', expected: '1', new: '0', regression: '0', headline: '1 expected' });
  expect(summary).toContain('https://github.com/o/r/issues/12');
  expect(hub.checkRuns).toMatchObject([{ commit: 'a'.repeat(40), conclusion: 'success' }]);
  const [annotation] = hub.checkRuns[0].annotations;
  expect(annotation).toMatchObject({ path: 'src/queue.c', start_line: 3 });
  expect(`${annotation.title}\n${annotation.message}`).toMatch(/expected[\s\S]*issues\/12/i);
  expect(hub.commentsOn(12)).toMatchObject([{ body: expect.stringContaining('/actions/runs/9001') }]);
  const uploaded = hub.artifacts.filter(({ name }) => name.startsWith('dejafail-report-'));
  expect(uploaded.map((artifact) => JSON.parse(hub.filesOf(artifact)['report.json']))).toEqual([report]);

  const before = hub.commentsOn(12).map(({ body }) => body);
  expect((await runAction(hub, job)).warnings).toEqual([]);
  expect(hub.commentsOn(12).map(({ body }) => body)).toEqual(before);
  expect(hub.checkRuns.map(({ annotations }) => annotations.length)).toEqual([1]);
});

test('the same core at the fix is a regression, and fails the step', async () => {
  const { hub, dir } = await crashedJob();
  const { code, outputs } = await runAction(hub, { dir, inputs: { 'tested-version': '2.4.0' } });
  expect(code).toBe(1);
  expect(outputs).toMatchObject({ ok: 'false', regression: '1', expected: '0' });
  expect(hub.checkRuns).toMatchObject([{ conclusion: 'failure', annotations: [{ annotation_level: 'failure' }] }]);
  expect(hub.commentsOn(12)).not.toEqual([]);
});

test('with no rule it is new, although every test passed', async () => {
  const { hub, dir } = await crashedJob({});
  const { code, report } = await runAction(hub, { dir });
  expect(code).toBe(1);
  expect(report.failures).toMatchObject([{ source: 'core', verdict: 'new', location: { path: 'src/queue.c' } }]);
  expect(hub.checkRuns).toMatchObject([{ conclusion: 'failure' }]);
  expect(hub.comments).toEqual([]);
});
