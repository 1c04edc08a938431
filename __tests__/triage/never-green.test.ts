import { describe, expect, it } from 'vitest';
import { triage } from '../../src/triage/triage.js';
import { dejafail, triageDir } from '../support/cli.js';
import { dumpCore } from '../support/cores.js';
import { junit } from '../support/junit.js';
import { workspace } from '../support/workspace.js';

const RULES = '.github/dejafail.yml';
const rules = (...list) => JSON.stringify({ rules: list.map((rule, index) => ({ id: `rule-${index}`, ...rule })) });
const STALE = { flaky: true, match: { message: 'stale read' } };
const CRASH = 'void flush(int *p) { *p = 1; }\nint main(void) { flush(0); }\n';
const retried = (message) =>
  `<testsuite><testcase name="t"><flakyFailure message="${message}"/></testcase></testsuite>`;

/** The exit code, then each verdict, marked if it blocks. */
async function outcome(dir, ...args) {
  const { code, report } = await triageDir(dir, args);
  expect(report.ok).toBe(code === 0);
  const verdicts = report.failures.map(({ verdict, blocking }) => (blocking ? `${verdict}!` : verdict));
  return [code, ...verdicts, ...report.incomplete.map(({ kind }) => kind)].join(' ');
}

describe('the job passes only if every failure is waived', () => {
  it('passes when all are', async () => {
    expect(
      await outcome(
        workspace({ [RULES]: rules(STALE), 'r.xml': junit([{ message: 'stale read' }]) }),
        '--outcome',
        'failure',
      ),
    ).toBe('0 flaky');
  });

  it('blocks when a flaky test also fails in a new way', async () => {
    const report =
      '<testsuite><testcase name="t"><failure message="stale read"/><rerunFailure message="bad checksum"/></testcase></testsuite>';
    expect(await outcome(workspace({ [RULES]: rules(STALE), 'r.xml': report }))).toBe('1 flaky new!');
  });

  it('waives a pass on retry, unless that is turned off', async () => {
    const dir = workspace({ 'r.xml': retried('wrong total') });
    expect(await outcome(dir)).toBe('0 flaky');
    expect(await outcome(dir, '--no-retry-waives')).toBe('1 new!');
  });

  it('never waives a crash or a regression for passing on retry', async () => {
    expect(await outcome(workspace({ 'r.xml': retried('process aborted with signal 11 (SIGSEGV)') }))).toBe('1 new!');
    const fixed = workspace({ [RULES]: rules({ ...STALE, 'fixed-in': '2.0.0' }), 'r.xml': retried('stale read') });
    expect(await outcome(fixed, '--tested-version', '2.0.0')).toBe('1 regression!');
  });
});

describe('a waiver does not cover what the failure prevented', () => {
  it('blocks a run that stopped early, and calls it worth a re-run', async () => {
    const report =
      '<testsuite><testcase name="m"><error message="collection failure">OSError: stale read</error></testcase></testsuite>';
    const dir = workspace({ [RULES]: rules({ flaky: true, match: { trace: 'stale read' } }), 'r.xml': report });
    expect(await outcome(dir)).toBe('1 flaky stopped');
    expect((await triageDir(dir)).report.worthRerun).toBe(true);
  });

  it('blocks when the binary that crashed was running the tests', async () => {
    const dir = workspace({ [RULES]: rules({ flaky: true, match: { crash: { frames: ['flush'] } } }) });
    dumpCore({ dir, source: CRASH, name: 'unit_tests' });
    expect(await outcome(dir, '--outcome', 'failure')).toBe('1 flaky stopped');
  });
});

describe('a core that nothing explains blocks', () => {
  it('when all tests passed, and when only a log line is known', async () => {
    const files = { 'r.xml': junit([{}]), 'd.log': 'lease lost\n' };
    const dir = workspace({
      ...files,
      [RULES]: rules({ flaky: true, explains: 'any', match: { log: { name: 'd', has: 'lease lost' } } }),
    });
    dumpCore({ dir, source: CRASH, name: 'sbin/d' });
    expect(await outcome(dir, '--outcome', 'success')).toBe('1 new!');
  });

  it('when there is no gdb, and says how to install it', async () => {
    const dir = workspace({ [RULES]: rules({ flaky: true, match: { crash: { signal: 'SIGSEGV', binary: 'd' } } }) });
    dumpCore({ dir, source: CRASH, name: 'd' });
    const { code, report } = await triageDir(dir, [], { PATH: workspace() });
    expect(code).toBe(1);
    expect(report.failures).toMatchObject([
      { source: 'core', verdict: 'new', message: expect.stringMatching(/install.*gdb/i) },
    ]);
  });
});

it('a rule stops ignoring a crash once the issue that it names is closed as completed', async () => {
  const issues = (state) => JSON.stringify([{ number: 7, title: 'Death test leaves a core', body: '', state }]);
  const dir = workspace({
    [RULES]: rules({ ignore: true, issue: '#7', match: { crash: { frames: ['flush'] } } }),
    'open.json': issues('OPEN'),
    'closed.json': issues('CLOSED'),
  });
  dumpCore({ dir, source: CRASH, name: 'victim' });
  expect(await outcome(dir, '--outcome', 'success', '--issues', `${dir}/open.json`)).toBe('0 expected');
  expect(await outcome(dir, '--outcome', 'success', '--issues', `${dir}/closed.json`)).toBe('1 known!');
});

describe('missing evidence blocks', () => {
  it('a failed step with no failure is new, and shows the likeliest lines', async () => {
    const dir = workspace({
      'r.xml': junit([{}]),
      'step.log': 'starting\nFATAL: licence server refused the checkout\nbye\n',
    });
    const { code, report } = await triageDir(dir, ['--outcome', 'failure', '--logs', 'step.log']);
    expect(code).toBe(1);
    expect(report.failures).toMatchObject([
      { source: 'job', verdict: 'new', message: expect.stringContaining('licence server refused') },
    ]);
    expect(await dejafail(['triage', dir, '--outcome', 'failure'])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^NEW[\s\S]*FATAL: licence server refused/),
    });
  });

  it('a test that passed on retry does not explain a failed step', async () => {
    expect(await outcome(workspace({ 'r.xml': retried('wrong total') }), '--outcome', 'failure')).toBe('1 flaky new!');
  });

  it('nor does a crash that a test caused on purpose', async () => {
    const dir = workspace({
      'r.xml': junit([{}]),
      [RULES]: rules({ ignore: true, match: { crash: { frames: ['flush'] } } }),
    });
    dumpCore({ dir, source: CRASH, name: 'victim' });
    expect(await outcome(dir, '--outcome', 'success')).toBe('0 expected');
    expect(await outcome(dir, '--outcome', 'failure')).toBe('1 expected new!');
  });

  it('a report that is cut off keeps its cases', async () => {
    const dir = workspace({ [RULES]: rules(STALE), 'r.xml': junit([{ message: 'stale read' }, {}]).slice(0, -30) });
    expect(await outcome(dir)).toBe('1 flaky evidence');
  });

  it('an empty report beside a waived failure, when the step failed', async () => {
    const dir = workspace({ [RULES]: rules(STALE), 'a.xml': junit([{ message: 'stale read' }]), 'TEST-b.xml': '' });
    expect(await outcome(dir, '--outcome', 'failure')).toBe('1 flaky evidence');
  });

  it('no report where the user expects one, unless the step is known to have passed', async () => {
    expect(await outcome(workspace(), '--junit', 'out/*.xml')).toBe('1 evidence');
    expect(await outcome(workspace(), '--junit', 'out/*.xml', '--outcome', 'success')).toBe('0');
  });

  it('an internal error', async () => {
    const broken = () => {
      throw new Error('out of order');
    };
    const log = { info() {}, warning() {}, progress: (message) => message && broken() };
    const report = await triage({ dir: workspace(), log });
    expect(report).toMatchObject({
      ok: false,
      incomplete: [{ kind: 'internal', reason: expect.stringContaining('out of order') }],
    });
  });
});

describe('what is unknown waives nothing', () => {
  it('a version', async () => {
    const dir = workspace({
      [RULES]: rules({ match: STALE.match, 'fixed-in': '2.0.0' }),
      'r.xml': junit([{ message: 'stale read' }]),
    });
    expect(await outcome(dir, '--tested-version', '1.9.0')).toBe('0 expected');
    expect(await outcome(dir)).toBe('1 known!');
  });

  it('the absence of a line from a log that is not there', async () => {
    const match = { ...STALE.match, not: { log: { name: 'db', has: 'corrupt' } } };
    expect(
      await outcome(workspace({ [RULES]: rules({ flaky: true, match }), 'r.xml': junit([{ message: 'stale read' }]) })),
    ).toBe('1 new!');
  });

  it('issues that cannot be read, and it says so', async () => {
    const issues = () => Promise.reject(new Error('the service is down'));
    const report = await triage({ dir: workspace({ 'r.xml': junit([{ message: 'stale read' }]) }), issues });
    expect(report).toMatchObject({
      ok: false,
      warnings: [expect.stringMatching(/issues could not be read.*service is down/)],
    });
  });
});

describe('fail-on', () => {
  const cases = [{ message: 'stale read' }, { name: 'b', message: 'old bug' }, { name: 'c', message: 'small bug' }];
  const files = {
    'r.xml': junit(cases),
    [RULES]: rules(STALE, { match: { message: 'old bug' } }, { blocking: false, match: { message: 'small bug' } }),
  };

  it.each([
    ['default', '1 flaky known! known'],
    ['new,regression', '0 flaky known known'],
    ['known,flaky', '1 flaky! known! known'],
    ['none', '0 flaky known known'],
  ])('%s', async (failOn, expected) => {
    expect(await outcome(workspace(files), '--fail-on', failOn)).toBe(expected);
  });

  it('lets only none pass an incomplete run', async () => {
    const dir = workspace({ 'r.xml': '<testsuite><testcase/>' });
    expect(await outcome(dir, '--fail-on', 'regression')).toBe('1 evidence');
    expect(await outcome(dir, '--fail-on', 'none')).toBe('0 evidence');
  });
});
