import fc from 'fast-check';
import { expect, it } from 'vitest';
import { EMPTY_CONFIG } from '../../../src/model/config.js';
import { suggestRule } from '../../../src/rules/suggest.js';
import { dejafail, triageDir } from '../../support/cli.js';
import { dumpCore } from '../../support/cores.js';
import { junit } from '../../support/junit.js';
import { aCore, aFailure, aFrame, judge } from '../../support/rules.js';
import { workspace, writeFiles } from '../../support/workspace.js';

const raised = (name, exception, line) => ({
  name,
  message: exception,
  body: `Traceback (most recent call last):\n  File "/ci/${line}/store.py", line ${line}, in load\n    read()\n${exception}`,
});

it('gives a rule that matches the failure and its next occurrence, and no other', async () => {
  const first = workspace({
    'junit.xml': junit([raised('a', 'NoSuchJob: job 7', 10), raised('b', 'NoSuchJob: job 8', 10)]),
  });
  const { stdout } = await dejafail(['rules', 'suggest'], { cwd: first });
  expect(stdout).toBe((await triageDir(first)).report.failures[0].suggestedRule);

  const cases = [raised('c', 'NoSuchJob: job 91', 25), raised('a', 'ValueError: bad size', 25)];
  const next = workspace({ 'junit.xml': junit(cases), '.github/dejafail.yml': stdout.replace('# flaky', 'flaky') });
  const { report } = await triageDir(next);
  expect(Object.fromEntries(report.failures.map((f) => [f.test, f.verdict]))).toEqual({
    'suite.c': 'flaky',
    'suite.a': 'new',
  });
  expect((await dejafail(['rules', 'suggest'], { cwd: next })).stdout.match(/- id:/g)).toHaveLength(1);
});

it('offers to ignore a real core when every test passed', async () => {
  const dir = workspace({ 'junit.xml': junit([{ name: 'pop_dies' }]) });
  const source = '#include <assert.h>\nvoid pop(int n) { assert(n > 0); }\nint main(void) { pop(0); }\n';
  dumpCore({ dir, source, name: 'queue_test' });
  const { stdout } = await dejafail(['rules', 'suggest'], { cwd: dir });
  expect(stdout).toMatch(/ignore: true.*frames: \[pop/s);

  writeFiles(dir, { '.github/dejafail.yml': stdout });
  expect(await triageDir(dir)).toMatchObject({ code: 0, report: { failures: [{ verdict: 'expected' }] } });
});

it('writes YAML that loads and matches, whatever text the failure holds', async () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('true', 'null', '1e3', '*a', "'", '#', '“a”', 'a: b\n- c'),
  );
  const matches = async (signature, name, crashed) => {
    const failure = crashed
      ? aCore({ threads: [[name]] }, { signature })
      : aFailure({ signature, type: name, frames: [aFrame(name)] });
    const [{ ruling }] = await judge(suggestRule(failure, EMPTY_CONFIG, { allTestsPassed: crashed }), [failure]);
    return ruling !== null;
  };
  await fc.assert(fc.asyncProperty(text, text, fc.boolean(), matches), { seed: 3, numRuns: 150 });
});

it('carries no part of a secret that the message holds', async () => {
  const dir = workspace({
    'junit.xml': junit([{ message: 'refused Sesame"Street\\Opens' }, { message: 'refused Rumpelstiltskin' }]),
  });
  const { report } = await triageDir(dir, [], { A_TOKEN: 'Sesame"Street\\Opens', B_TOKEN: 'Rumpelstiltskin' });
  expect(report.failures.map(({ suggestedRule }) => suggestedRule)).toEqual(
    Array(2).fill(expect.not.stringMatching(/sesame|rumpel/i)),
  );
});

it.each([
  ['no log', {}, []],
  ['a bare exit code', { 'job.log': '##[error]Process completed with exit code 1.\n' }, ['--logs', 'job.log']],
  ['a log that is only a hint', { 'job.log': 'error: the index is stale\n' }, []],
])('offers no rule for a failed step with %s, which would waive any break', async (_, files, flags) => {
  const args = ['--outcome', 'failure', ...flags];
  const dir = workspace(files);
  expect((await dejafail(['rules', 'suggest', ...args], { cwd: dir })).stdout).toMatch(/^# .*no cause/);
  expect((await triageDir(dir, args)).report.failures.map(({ suggestedRule }) => suggestedRule)).toEqual([undefined]);
});
