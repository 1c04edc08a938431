import { describe, expect, it } from 'vitest';
import { looksLikeFallout } from '../../../src/triage/rules/fallout.js';
import { aCore, aFailure, aFrame, judge, NOW } from '../../support/rules.js';

const known = { flaky: true, match: { crash: { frames: ['drop_job'] } } };
const at = (seconds) => NOW + seconds * 1000;
const window = { fileStart: at(0), start: at(100), end: at(130) };
const timeout = (fields) => aFailure({ message: 'timed out after 30 s', window, ...fields });
const fileOf = (settings, ...rules) =>
  JSON.stringify({ ...settings, rules: rules.map((rule, i) => ({ id: `r${i}`, ...rule })) });

describe('what looks like fallout', () => {
  it.each([
    ...['Timeout', 'Failed: Timeout >30.0s', 'Error: Timeout of 2000ms exceeded', 'context deadline exceeded'],
    ...['subprocess.TimeoutExpired: sinfo', 'read tcp: i/o timeout', 'requests.exceptions.ReadTimeout: pool'],
    ...['Error: connect ECONNREFUSED', 'BrokenPipeError: [Errno 32]', 'Unable to contact the controller'],
    ...[
      'Connection to the broker was lost',
      'ServerDisconnectedError: Server disconnected',
      'timeout connecting to db',
    ],
    'failed on teardown with "jobs are left"',
  ])('%s does', (message) => {
    expect(looksLikeFallout(aFailure({ message }))).toBe(true);
  });

  it.each([
    ...['assert config.timeout == 5', "TypeError: unexpected keyword argument 'timeout'", 'expected timeout to be 5'],
    ...["assert 'timed out' in 'done'", "Failed: DID NOT RAISE <class 'TimeoutError'>", "KeyError: 'teardown'"],
    ...["NameError: name 'TimeoutError_' is not defined", 'AssertionError: timeout.seconds is 3'],
  ])('%s does not', (message) => {
    expect(looksLikeFallout(aFailure({ test: 'test_timeout_in_teardown', message }))).toBe(false);
  });

  it('an error in a teardown function does', () => {
    expect(looksLikeFallout(aFailure({ frames: ['stop', 'StoreTest.tearDown'].map(aFrame) }))).toBe(true);
  });
});

describe('a crash', () => {
  it.each([
    ['/usr/sbin/queued', -5, false],
    ['/usr/sbin/queued', 50, true],
    ['/usr/sbin/queued', 140, false],
    ['/usr/bin/queue', 50, false],
    ['/usr/bin/queue', 110, true],
    ['/usr/bin/broker', 50, true],
  ])('of %s at %i s explains the timeout: %s', async (binary, seconds, explains) => {
    const [, outcome] = await judge(fileOf({ daemons: ['broker'] }, known), [
      aCore({ binary, time: at(seconds) }),
      timeout(),
    ]);
    const expected = explains ? { falloutOf: 0, ruling: { verdict: 'flaky' } } : { falloutOf: null, ruling: null };
    expect(outcome).toMatchObject({ ...expected, notes: [], related: [] });
  });

  it('is assumed to explain it without times, and says so', async () => {
    const [outcome] = await judge(known, [timeout({ window: null }), aCore()]);
    expect(outcome).toMatchObject({
      falloutOf: 1,
      notes: [expect.stringContaining('Assumed to follow the crash of queued')],
    });
  });

  it.each([
    ['nothing', [false, false]],
    ['fallout', [true, false]],
    ['any', [true, true]],
  ])('under explains: %s', async (explains, explained) => {
    const [, ...outcomes] = await judge({ ...known, explains }, [aCore(), timeout(), aFailure()]);
    expect(outcomes.map(({ falloutOf }) => falloutOf === 0)).toEqual(explained);
    expect(outcomes.map(({ ruling }) => ruling !== null)).toEqual(explained);
    expect(outcomes.map(({ related }) => related[0]?.rule !== 'r')).toEqual(explained);
  });

  it('that no rule knows still has fallout, unless it cannot be read', async () => {
    expect((await judge('', [aCore(), timeout()]))[1]).toMatchObject({ falloutOf: 0, ruling: null });
    expect((await judge('', [aCore({}, { unreadable: 'cut off' }), timeout()]))[1].falloutOf).toBeNull();
  });

  it('never explains another crash', async () => {
    const other = aCore({ threads: [['parse']] }, { message: 'timed out' });
    const outcomes = await judge({ ...known, explains: 'any' }, [
      aCore(),
      other,
      { ...other, source: 'junit', test: 'a' },
    ]);
    expect(outcomes.slice(1)).toMatchObject(Array(2).fill({ ruling: null, falloutOf: null }));
  });

  it("that one test reported does not explain another test's timeout", async () => {
    const reported = aCore({ binary: '/bin/queue' }, { source: 'log', test: 'suite.other' });
    expect((await judge(known, [reported, timeout()])).map(({ ruling }) => ruling?.rule)).toEqual(['r', undefined]);
  });

  it('must meet all of one condition by itself', async () => {
    const rule = { explains: 'any', match: { crash: { binary: 'queued', frames: ['parse'] } } };
    const outcomes = await judge(rule, [aCore(), aCore({ binary: '/sbin/other', threads: [['parse']] }), aFailure()]);
    expect(outcomes.map(({ ruling }) => ruling)).toEqual([null, null, null]);
  });

  it("is not waived by its test's name", async () => {
    const crashes = ['core', 'junit'].map((source) => aCore({}, { source, test: 'suite.test_one' }));
    const outcomes = await judge({ flaky: true, match: { test: 'test_one' } }, crashes);
    expect(outcomes).toMatchObject(Array(2).fill({ ruling: null, related: [{ rule: 'r' }] }));
  });

  it('is not waived by a rule that also needs a message', async () => {
    const [core, test] = await judge({ ...known, match: { ...known.match, message: 'total' } }, [aCore(), aFailure()]);
    expect(test.ruling.verdict).toBe('flaky');
    expect(core).toMatchObject({ ruling: null, related: [{ rule: 'r' }] });
  });

  it('reaches only the test files that its folder belongs to', async () => {
    const scopes = [{ evidence: `logs/$\{name}/**`, tests: `**/$\{name}.py` }];
    const core = aCore({}, { evidence: { path: 'logs/test_jobs/core.7', line: null } });
    const files = ['tests/test_jobs.py', 'tests.test_jobs.TestCancel', 'tests/test_nodes.py', 'tests.test_jobs_2'];
    const outcomes = await judge(fileOf({ scopes }, known), [core, ...files.map((testFile) => timeout({ testFile }))]);
    expect(outcomes.map(({ falloutOf }) => falloutOf)).toEqual([null, 0, 0, null, null]);
  });

  it('counts under window: test only if it is known to be from that test', async () => {
    const explained = async (time) =>
      (await judge({ ...known, window: 'test' }, [aCore({ time }), timeout()]))[1].falloutOf;
    expect([await explained(at(110)), await explained(at(50)), await explained(null)]).toEqual([0, null, null]);
  });
});

describe('a deliberate crash', () => {
  const rule = { ignore: true, match: known.match };

  it('does not block, and explains nothing', async () => {
    const [core, test] = await judge(rule, [aCore(), timeout()]);
    expect(core).toMatchObject({ ignored: true, ruling: { verdict: 'expected', blocking: false } });
    expect(test).toMatchObject({ ruling: null, falloutOf: null, related: [] });
  });

  it('is not ignored when it failed a test', async () => {
    expect((await judge(rule, [aCore({}, { test: 'suite.pop' })]))[0].ruling).toBeNull();
  });
});

describe('a rule that matches only logs', () => {
  const rule = { flaky: true, match: { log: 'lease was lost' } };
  const logged = (seconds) => ({ logs: { 'app.log': `${new Date(at(seconds)).toISOString()} the lease was lost` } });

  it('explains a timeout that follows, and is only related to other failures', async () => {
    const [first, second] = await judge(rule, [timeout(), aFailure()], logged(50));
    expect(first.ruling).toMatchObject({ verdict: 'flaky', proof: [{ where: 'app.log:1' }] });
    expect(second).toMatchObject({ ruling: null, related: [{ rule: 'r' }] });
  });

  it('does not explain a timeout that came before it', async () => {
    expect((await judge(rule, [timeout()], logged(200)))[0].ruling).toBeNull();
  });

  it('explains a failure that is that very line', async () => {
    const step = aFailure({ source: 'job', message: 'the lease was lost', evidence: { path: 'app.log', line: 1 } });
    expect((await judge(rule, [step], logged(0)))[0].ruling.verdict).toBe('flaky');
  });

  it('never explains a core, even beside a crash condition that misses', async () => {
    const match = { any: [rule.match, { crash: { frames: ['parse'] } }] };
    expect((await judge({ flaky: true, explains: 'any', match }, [aCore()], logged(0)))[0].ruling).toBeNull();
  });

  it("sees only the logs of the test's own scope", async () => {
    const scopes = [{ evidence: 'billing/**', tests: 'tests/billing/**' }];
    const failures = ['tests/billing/a.py', 'tests/search/a.py'].map((testFile) => timeout({ testFile }));
    const outcomes = await judge(fileOf({ scopes }, rule), failures, { logs: { 'billing/app.log': 'lease was lost' } });
    expect(outcomes.map(({ ruling }) => ruling?.rule)).toEqual(['r0', undefined]);
  });

  it('does not match under window: test when the test has no times', async () => {
    const outcomes = await judge({ ...rule, window: 'test' }, [timeout(), timeout({ window: null })], logged(110));
    expect(outcomes.map(({ ruling }) => ruling?.rule)).toEqual(['r', undefined]);
  });
});
