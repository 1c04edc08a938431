import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, runNode } from '../support/cli.js';
import { workspace } from '../support/workspace.js';

const demo = (args, env) => runNode([join(ROOT, 'examples/demo/run.mjs'), ...args], { env });
const verdicts = ({ stdout }) => JSON.parse(stdout).failures.map((failure) => `${failure.source} ${failure.verdict}`);
const BELOW_THE_FIX = ['junit new', 'junit flaky', 'junit flaky', 'junit expected', 'core expected'];

it('crashes the daemon, shows several verdicts and exits 0', async () => {
  const result = await demo([]);
  expect(result.code).toBe(0);
  expect(result.stderr).toContain('crashed it and kept its core');
  expect(result.stdout).toMatch(/^NEW[\s\S]*^EXPECTED[\s\S]*src\/queued.c:13[\s\S]*^FLAKY/m);
});

it('turns the crash into a regression at the fix', async () => {
  expect(verdicts(await demo(['--json']))).toEqual(BELOW_THE_FIX);
  expect(verdicts(await demo(['--json', '--tested-version', '1.5.0'])).slice(3)).toEqual([
    'junit regression',
    'core regression',
  ]);
});

it('says so when it has no compiler or debugger, and gives the same verdicts', async () => {
  const result = await demo(['--json'], { PATH: workspace() });
  expect(result).toMatchObject({ code: 0, stderr: expect.stringContaining('Found no gcc or gdb') });
  expect(verdicts(result)).toEqual(BELOW_THE_FIX);
});
