import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { triageDir } from '../support/cli.js';
import { dumpCore } from '../support/cores.js';
import { workspace, writeFiles } from '../support/workspace.js';
import { pasted } from './failures.js';

const ring = (padding) => `${'\n'.repeat(padding)}struct ring { int head; int *slots; };
__attribute__((noipa)) int ring_pop(volatile struct ring *ring) {
  int head = ring->head;
  return ring->slots[head];
}
__attribute__((noipa)) int drain(struct ring *ring) { return ring_pop(ring) + 1; }
int main(int argc, char **argv) {
  struct ring ring = {0, 0};
  return drain(argc > 1 ? &ring : 0) + 1;
}
`;

async function coreFailure({ padding = 0, issue = '', ...options }) {
  const dir = workspace({ 'issues.json': JSON.stringify([{ number: 1, body: issue }]) });
  await dumpCore({ dir, source: ring(padding), name: 'netd', file: 'ring.c', ...options });
  return (await triageDir(dir, ['--issues', 'issues.json'])).report.failures[0];
}

test('a real crash keeps its fingerprint when moved and optimised, and the next statement has another', async () => {
  const [first, moved, next] = await Promise.all(
    [{}, { padding: 30, flags: ['-g', '-O2'] }, { args: ['slots'] }].map(coreFailure),
  );
  expect(first.signature).toBe('SIGSEGV in ring_pop < drain');
  expect(moved.fingerprint).toBe(first.fingerprint);
  expect(next.fingerprint).not.toBe(first.fingerprint);
});

test("a core links to the issue that holds AddressSanitizer's report of the same crash", async () => {
  const dir = workspace();
  writeFiles(dir, { 'ring.c': ring(12) });
  expect(spawnSync('gcc', ['-g', '-fsanitize=address', 'ring.c'], { cwd: dir }).status).toBe(0);
  const report = spawnSync('./a.out', { cwd: dir, encoding: 'utf8' }).stderr;
  const next = await coreFailure({ issue: pasted(report), padding: 12, args: ['slots'] });
  expect(next).toMatchObject({ verdict: 'new', related: [{ reason: expect.stringContaining('another statement') }] });
  expect(await coreFailure({ issue: pasted(report) })).toMatchObject({
    source: 'core',
    verdict: 'known',
    issue: { number: 1 },
  });
});
