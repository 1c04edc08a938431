import { expect, it } from 'vitest';
import { Allowance, MAX_FAILURES } from '../../../src/evidence/junit/allowance.js';
import { MAX_HELD_ELEMENTS } from '../../../src/evidence/junit/held-elements.js';
import { triageDir } from '../../support/cli.js';
import { workspace } from '../../support/workspace.js';
import { counts, read } from './read.js';

const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=128' };
const MEGABYTE = `${'y'.repeat(999)}\n`.repeat(1000);

it('keeps only so many failures of one test', () => {
  const result = read(`<testcase>${'<failure message="x"/>'.repeat(MAX_HELD_ELEMENTS + 1)}</testcase>`);
  expect(counts(result)).toBe('1/1/0/0');
  expect(result.gaps).toEqual([expect.stringMatching(/10,000 elements/)]);
});

it('only counts the failures past the limit, however they are spread over tests', () => {
  const allowance = new Allowance();
  allowance.take(MAX_FAILURES - 2, 0);
  const result = read(`<testsuite>${'<testcase><failure/><error/></testcase>'.repeat(2)}</testsuite>`, { allowance });
  expect([counts(result), result.failures.length]).toEqual(['2/2/0/0', 1]);
  expect(allowance.gaps()).toEqual([expect.stringMatching(/more than 50,000 failures/)]);
});

it('reads a passing test whose many outputs are together larger than the heap', async () => {
  const dir = workspace({ 'r.xml': `<testcase>${`<system-out>${MEGABYTE}</system-out>`.repeat(150)}</testcase>` });
  expect((await triageDir(dir, [], SMALL_HEAP)).report).toMatchObject({ ok: true, tests: { total: 1 } });
});

it('says so when the failures are larger than the heap', async () => {
  const failed = `<testcase><failure message="m"/><system-out>${MEGABYTE}</system-out></testcase>`;
  const dir = workspace({ 'r.xml': `<testsuite>${failed.repeat(150)}</testsuite>` });
  const { code, report } = await triageDir(dir, [], SMALL_HEAP);
  expect([code, report.tests.failed]).toEqual([1, 150]);
  expect(report.incomplete).toMatchObject([{ reason: expect.stringMatching(/heap has room for/) }]);
});
