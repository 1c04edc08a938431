import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LINES_PER_PATTERN } from '../../src/rules/log-evidence.js';
import { evaluate } from '../../src/rules/match/evaluate.js';
import { createReach } from '../../src/triage/rules/scopes.js';
import { aCore, aFailure, contextOf } from '../support/rules.js';

async function findingOf(match, { failure = aFailure(), rule = {}, ...job } = {}) {
  const context = await contextOf({ match, ...rule }, job);
  const [compiled] = context.ruleSet.rules;
  return evaluate(compiled.match, (await createReach(context))(failure, []).scopeFor(compiled));
}
const truthOf = async (match, job) => (await findingOf(match, job)).truth;
const inLog = (log, text, job) => truthOf({ log }, { logs: { 'app.log': text }, ...job });

describe('three-valued logic', () => {
  it('is Kleene logic, at any depth', async () => {
    const leaves = [
      [{ message: 'total' }, 1],
      [{ message: 'absent' }, 0],
      [{ fact: { missing: 'yes' } }, 0.5],
    ];
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(...leaves),
        tie('tree').map(([match, value]) => [{ not: match }, 1 - value]),
        ...[
          ['all', Math.min],
          ['any', Math.max],
        ].map(([key, join]) =>
          fc
            .array(tie('tree'), { minLength: 1, maxLength: 3 })
            .map((parts) => [{ [key]: parts.map(([match]) => match) }, join(...parts.map(([, value]) => value))]),
        ),
      ),
    }));
    const agrees = async ([match, value]) => (await truthOf(match)) === (value === 0.5 ? 'unknown' : value === 1);
    await fc.assert(fc.asyncProperty(tree, agrees), { seed: 3, numRuns: 60 });
  });

  it.each([
    ['a missing log', { log: { name: 'other', lacks: 'x1' } }, { logs: { 'app.log': '' } }],
    ['a log that was not read whole', { log: { lacks: 'x1' } }, { logs: { 'app.log': 'a' }, complete: false }],
    ['a stripped binary', { crash: { not: { functions: 'free' } } }, { failure: aCore({ threads: [['??']] }) }],
    ['a crash that names no binary', { not: { crash: { binary: 'a' } } }, { failure: aCore({ binary: null }) }],
    ['a fact named like a built-in property', { not: { fact: { constructor: 'a' } } }, {}],
  ])('%s proves no absence', async (_, match, job) => {
    expect(await truthOf(match, job)).toBe('unknown');
  });
});

describe('names', () => {
  it.each([
    ['ns::Pool::get', 'ns::Pool<int, std::allocator<int> >::get', true],
    ['run', '(anonymous namespace)::run<char>', true],
    ['Pool.get', 'example.org/db.(*Pool).get', true],
    ['Queue::get', 'ns::Pool<Queue>::get', false],
  ])('the frame %s is %s: %s', async (name, printed, truth) => {
    expect(await truthOf({ crash: { frames: name } }, { failure: aCore({ threads: [[printed]] }) })).toBe(truth);
  });

  it.each([
    ['test_one', 'suite.test_one', true],
    ['one', 'suite.test_one', false],
    ['test_one', 'suite.test_one[a.b-3]', true],
    ['testOne', 'a.Suite.testOne(String)[2]', true],
    ['test_one[1]', 'suite.test_one[2]', false],
    ['test_one', 'suite.test_one_more', false],
    ['test[a?]', 'suite.test[a?]', true],
    ['*Sort*Single', 'a/b.SortTest.testSingle', true],
    ['ab*ba', 'aba', false],
    [{ text: '*SORT*', 'ignore-case': true }, 'a.SortTest', true],
    [`${'*a'.repeat(30)}b`, 'a'.repeat(5000), false],
  ])('test %j', async (name, test, truth) => {
    expect(await truthOf({ test: name }, { failure: aFailure({ test }) })).toBe(truth);
  });

  it('takes any usual spelling of an architecture', async () => {
    expect(await truthOf({ fact: { arch: 'x86_64' } }, { facts: { arch: 'x64' } })).toBe(true);
    expect(await truthOf({ fact: { arch: 'aarch64' } }, { facts: { arch: 'x64' } })).toBe(false);
  });

  it('finds the type in the message, where the report keeps them apart', async () => {
    const failure = aFailure({ type: 'KeyError', message: 'size' });
    expect(await truthOf({ message: ['KeyError: size', { regex: '^size$' }] }, { failure })).toBe(true);
  });
});

describe('crashes', () => {
  const failure = aCore({
    binary: 'C:\\opt\\sbin\\queuedb',
    threads: [
      ['abort', 'parse.isra.0 at ../src/io/parse.c', 'ns::Store::load', 'main'],
      ['poll', 'watch'],
    ],
    privateText: 'parse (key="hunter2")',
  });

  it.each([
    [{ binary: 'sbin/queuedb' }, true],
    [{ binary: 'sbin/queued' }, false],
    [{ binary: 'bin/queuedb' }, false],
    [{ signal: 'segv' }, true],
    [{ hang: true }, false],
    [{ frames: ['parse', 'Store::load'] }, true],
    [{ frames: ['main', 'parse'] }, false],
    [{ frames: ['parse', 'watch'] }, false],
    [{ functions: ['watch', 'parse'] }, true],
    [{ functions: 'pars' }, false],
    [{ files: 'io/parse.c' }, true],
    [{ files: 'o/parse.c' }, false],
  ])('%j is %s', async (crash, truth) => {
    expect(await truthOf({ crash }, { failure })).toBe(truth);
  });

  it('keeps values out of the proof', async () => {
    const { proof } = await findingOf({ crash: { text: { regex: 'key="\\w+"' } } }, { failure });
    expect(proof.at(-1)).toEqual({ where: 'backtrace', text: 'holds /key="\\w+"/' });
  });
});

describe('logs', () => {
  const delay = { delay: { from: 'begin', to: 'end', 'at-least': 30 } };

  it('gives the file and line as proof', async () => {
    const { proof } = await findingOf(
      { log: 'stalled' },
      { logs: { 'a/app.1.log': `ok\n${'x'.repeat(900)} stalled` } },
    );
    expect(proof.at(-1)).toEqual({ where: 'a/app.1.log:2', text: expect.stringMatching(/x stalled$/) });
  });

  it('finds a needle that begins or overlaps another', async () => {
    expect(await inLog({ has: ['lock', 'lock held', 'k he'] }, 'the lock held')).toBe(true);
  });

  it('wants lines in order to be different lines of one file', async () => {
    const log = { 'in-order': ['begin', 'end'] };
    expect(await inLog(log, 'end\nbegin\nother\nend')).toBe(true);
    expect(await inLog(log, 'end\nbegin end')).toBe(false);
    expect(await truthOf({ log }, { logs: { 'app.1.log': 'begin', 'app.2.log': '\nend' } })).toBe(false);
  });

  it.each([
    ['[2026-02-28T23:59:50.250]', '[2026-03-01T00:00:20.250]', '[2026-03-01T00:00:20.249]'],
    ['2026-03-01T10:00:00Z', '2026-03-01T12:00:30+02:00', '2026-03-01T12:00:29+02:00'],
    ['2026-03-01 10:00:00,500 INFO', '2026-03-01 10:00:30,500 INFO', '2026-03-01 10:00:30,499 INFO'],
    ['2026/03/01 10:00:00', '2026/03/01 10:00:30', '2026/03/01 10:00:29'],
    ['Dec 31 23:59:50 host app[1]:', 'Jan  1 00:00:20 host app[1]:', 'Jan  1 00:00:19 host app[1]:'],
    ['I0131 23:59:50.000001 7 a.cc:1]', 'W0201 00:00:20.000001 7 a.cc:2]', 'W0201 00:00:19.9 7 a.cc:2]'],
    ['[INFO] 23:59:50', '[INFO] 00:00:20', '[INFO] 23:59:49'],
  ])('measures a delay from %s', async (start, late, early) => {
    expect(await inLog(delay, `${start} begin\n${late} end`)).toBe(true);
    expect(await inLog(delay, `${start} begin\n${early} end`)).toBe(false);
  });

  it('pairs an end with the last start before it, once', async () => {
    expect(await inLog(delay, '10:00:00 begin\n10:01:00 begin\n10:01:01 end\n10:05:00 end')).toBe(false);
  });

  it('cannot tell a delay without stamps, or in a log with a hole', async () => {
    expect(await inLog(delay, 'begin\n10:01:00 end')).toBe('unknown');
    expect(await inLog(delay, '10:00:00 begin\n10:01:00 end', { complete: false })).toBe('unknown');
  });

  it('counts a repeated key across the files of one name', async () => {
    const logs = { 'app.1.log': 'sent 7\nsent 8', 'app.2.log': 'sent 7' };
    expect(await truthOf({ log: { repeats: { regex: 'sent (\\d+)' } } }, { logs })).toBe(true);
    expect(await truthOf({ log: { repeats: { regex: 'sent (\\d+)', times: 3 } } }, { logs })).toBe(false);
  });

  it('never skips a line that a regular expression matches', async () => {
    const { regex } = fc.letrec((tie) => ({
      regex: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('a', 'B', 'ab', 'aBab', 'é', '\\.', '.', '[ab]', '\\b', 'a?', 'B*'),
        fc.tuple(tie('regex'), tie('regex')).map(([left, right]) => left + right),
        fc.tuple(tie('regex'), tie('regex')).map(([left, right]) => `(?:${left}|${right})`),
        fc
          .tuple(tie('regex'), fc.constantFrom('(?:%)?', '(%){2}', '(?!%)', '(?=%)'))
          .map(([inner, form]) => form.replace('%', inner)),
      ),
    }));
    const line = fc.string({ unit: fc.constantFrom(...'aAbBéÉ. ', 'abAB', 'aBab'), maxLength: 8 });
    const agrees = async (source, text, ignoreCase) =>
      (await inLog({ has: { regex: source, 'ignore-case': ignoreCase } }, text)) ===
      new RegExp(source, ignoreCase ? 'i' : '').test(text);
    await fc.assert(fc.asyncProperty(regex, line, fc.boolean(), agrees), { seed: 3, numRuns: 300 });
  });
});

// biome-ignore-start lint/suspicious/noTemplateCurlyInString: this is how a rule file writes a captured value
describe('captured values', () => {
  const over = (where) => ({ capture: 'open (?<id>\\S+)', from: { log: 'app' }, where: { log: where } });
  const closed = { has: { regex: 'close ${id}$' } };
  const given = (text) => ({ logs: { 'app.log': text } });

  it('are matched literally, whatever is in them', async () => {
    for (const id of ['a.c', '(a', '$&', '${id}', '.*']) {
      expect(await truthOf({ 'for-some': over(closed) }, given(`open ${id}\nclose ${id}`))).toBe(true);
      expect(await truthOf({ 'for-some': over(closed) }, given(`open ${id}\nclose abc`))).toBe(false);
    }
  });

  it('tell some from all, and all from none', async () => {
    expect(await truthOf({ 'for-some': over(closed) }, given('open 1\nopen 2\nclose 2'))).toBe(true);
    expect(await truthOf({ 'for-all': over(closed) }, given('open 1\nopen 2\nclose 2'))).toBe(false);
    expect(await truthOf({ 'for-all': over(closed) }, given('close 2'))).toBe(false);
  });

  it('may stand in an alternative or in what must not follow', async () => {
    expect(await truthOf({ 'for-some': over({ has: { regex: 'close ${id}|shut' } }) }, given('open 1\nshut'))).toBe(
      true,
    );
    expect(await truthOf({ 'for-some': over({ has: { regex: 'close (?!${id})' } }) }, given('open 1\nclose 2'))).toBe(
      true,
    );
  });

  it('are plain text outside a capture', async () => {
    expect(await inLog('${HOME} is unset', '${HOME} is unset')).toBe(true);
  });

  it('never seem absent because lines were dropped', async () => {
    const text = `open 1\n${'close 2\n'.repeat(LINES_PER_PATTERN)}close 1`;
    const finding = await findingOf({ 'for-some': over({ lacks: 'close ${id}' }) }, given(text));
    expect(finding).toMatchObject({ truth: 'unknown', unseen: [expect.stringContaining('100,000 lines kept')] });
  });
});
// biome-ignore-end lint/suspicious/noTemplateCurlyInString: see above

it('stops a regular expression that is slow on a long text, as unknown', async () => {
  const failure = aFailure({ output: 'ab'.repeat(2000) });
  const finding = await findingOf({ not: { output: { regex: 'a.*b.*a.*c' } } }, { failure });
  expect(finding).toMatchObject({ truth: 'unknown', unseen: [expect.stringContaining('was stopped')] });
});
