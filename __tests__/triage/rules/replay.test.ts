import { expect, it } from 'vitest';
import { replayRules } from '../../../src/triage/rules/replay.js';
import { aReportedFailure } from '../../support/report.js';
import { NOW, ruleSetOf } from '../../support/rules.js';

const core = {
  source: 'core',
  test: null,
  crash: { binary: '/sbin/queued', signal: 'SIGSEGV', hang: false },
  trace: 'Thread 1 (LWP 1):\n#0  load () at a.c:1\n\nThread 2 (LWP 2):\n#0  watch () at a.c:9\n',
};
const replay = async (rule, fields, versions = {}) =>
  replayRules(await ruleSetOf(rule), aReportedFailure(fields), { versions, facts: {}, now: NOW });

it.each([
  [{ message: 'KeyError' }, {}, true],
  [{ message: 'ValueError' }, {}, false],
  [{ message: 'ValueError' }, { message: 'KeyError…' }, 'unknown'],
  [{ trace: 'store.py' }, { trace: '' }, 'unknown'],
  [{ message: 'KeyError', not: { output: 'retry' } }, {}, 'unknown'],
  [{ message: 'KeyError', log: { optional: true, lacks: 'retry' } }, {}, 'unknown'],
  [{ message: 'ValueError', log: 'retry' }, {}, false],
  [{ crash: { binary: 'queued', functions: ['load', 'watch'] } }, core, true],
  [{ crash: { frames: ['load', 'watch'] } }, core, false],
  [{ crash: { frames: ['load'], not: { text: 'job=0x0' } } }, core, 'unknown'],
  [{ crash: { binary: 'queued' } }, { ...core, frames: [], trace: '' }, false],
  [{ crash: { frames: ['load'] } }, { fallout: true }, 'unknown'],
])('%j on a stored failure with %j is %s', async (match, fields, truth) => {
  const { ruling, perRule } = await replay({ match }, fields);
  expect(perRule[0]).toEqual({ id: 'r', truth, unanswerable: truth === 'unknown' ? [expect.any(String)] : [] });
  expect(ruling !== null).toBe(truth === true);
});

it("places the fix by the report's versions", async () => {
  const rule = { 'fixed-in': '2.0', match: { crash: { frames: ['load'] } } };
  expect((await replay(rule, core, { '*': '1.0', queued: '2.0' })).ruling.verdict).toBe('regression');
});
