import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { adoptionLine } from '../../src/link/adoption.js';
import { issuesFromFile } from '../../src/link/issue-file.js';
import { UsageError } from '../../src/model/errors.js';
import { workspace } from '../support/workspace.js';
import { failureIn, pasted, question, traceback } from './failures.js';

const FAILURE = failureIn(traceback({ line: 301, id: 'b2P0a9z', test: 'test_cluster' }));
const BODY = pasted(traceback());

const fileOf = (content) => join(workspace({ 'issues.json': content }), 'issues.json');

function listing(issues) {
  const defaults = (i) => ({ number: i + 1, title: 'CI', body: '', state: 'OPEN', labels: [], comments: [] });
  return issues.map((issue, i) => ({ ...defaults(i), url: `https://github.com/o/r/issues/${i + 1}`, ...issue }));
}

async function answerFrom(content, failure = FAILURE, options) {
  const text = Array.isArray(content) ? JSON.stringify(listing(content)) : content;
  return (await issuesFromFile(fileOf(text))(question([failure], options))).answers[0];
}

describe('a paste is found', () => {
  test.each([
    ['in a fence', BODY],
    ['with no fence', `It failed:\r\n\r\n${traceback().replaceAll('\n', '\r\n')}`],
    ['in a fence that is never closed', `\`\`\`python\n${traceback()}`],
    ['in a quote', BODY.replace(/^/gm, '> ')],
    ['folded away', `<details><summary>Log</summary><pre>${traceback().replaceAll('"', '&quot;')}</pre></details>`],
    ['without its indentation', traceback().replace(/^ +/gm, '')],
    ['as only its tail', pasted(traceback().split('\n').slice(-3).join('\n'))],
    ['after another paste', pasted(traceback({ name: 'delete' })) + BODY],
  ])('%s', async (_, body) => {
    expect((await answerFrom([{ body }])).ruling).toMatchObject({ verdict: 'known', issue: { number: 1 } });
  });

  test('in a comment, and the reason says what agrees', async () => {
    const { ruling } = await answerFrom([{ comments: [{ body: BODY }] }]);
    expect(ruling.reason).toBe('same MissingTask, stack (fetch) and message as the failure pasted in a comment on #1');
  });

  test('when only the innermost line has moved', async () => {
    const stack = (line) =>
      `Program terminated with signal SIGSEGV, Segmentation fault.\n#0  pop () at ring.c:${line}\n#1  0x02 in drain () at ring.c:90`;
    expect((await answerFrom([{ body: pasted(stack(41)) }], failureIn(stack(47)))).ruling.basis).toBe('fingerprint');
  });

  test('under mangled names', async () => {
    const stack = (a, b) =>
      `Program terminated with signal SIGSEGV, Segmentation fault.\n#0  0x01 in ${a} ()\n#1  0x02 in ${b} ()`;
    const body = pasted(stack('_ZN4Ring3popEv', '_ZN4Link5drainEv'));
    expect((await answerFrom([{ body }], failureIn(stack('Ring::pop', 'Link::drain')))).ruling.basis).toBe(
      'fingerprint',
    );
  });
});

describe('with the source checked out, a paste of a bare assertion on another line', () => {
  const source = [
    'class PoolTest {',
    '  void testRelease() {',
    '    pool.release();',
    '    assertTrue(pool.isBlocked());',
    '    assertTrue(pool.isWoken());',
    '  }',
    '  void testEvict() {',
    '    assertTrue(pool.isEmpty());',
    '  }',
    '}',
  ];
  const failedAt = (line) =>
    `java.lang.AssertionError\n\tat org.junit.Assert.assertTrue(Assert.java:42)\n\tat a.PoolTest.testRelease(PoolTest.java:${line})`;
  const answerTo = (line) => answerFrom([{ body: pasted(failedAt(line)) }], failureIn(failedAt(5), { source }));

  test('is only related if that line is another such assertion of the function', async () => {
    expect(await answerTo(4)).toMatchObject({
      ruling: null,
      related: [{ reason: expect.stringContaining('but another statement') }],
    });
  });

  test.each([3, 8, 70])('links if line %i is none, since the code has then moved', async (line) => {
    expect((await answerTo(line)).ruling).toMatchObject({ verdict: 'known', basis: 'similarity' });
  });
});

test('an open issue is preferred, and then the oldest', async () => {
  const { ruling, related } = await answerFrom([{ body: BODY, state: 'CLOSED' }, { body: BODY }, { body: BODY }]);
  expect(ruling.issue.number).toBe(2);
  expect(related.map(({ issue }) => issue.number)).toEqual([3, 1]);
});

test.each([
  ['its title', { title: 'Sporadic MissingTask in test_cluster' }],
  ['a link', { body: 'https://ci.example/job/1017/testReport/flow.tests/MergeTest/test_cluster/' }],
])('an issue that names the test in %s is only related', async (_, issue) => {
  const { ruling, related } = await answerFrom([issue]);
  expect(ruling).toBeNull();
  expect(related).toMatchObject([{ issue: { number: 1 }, adopt: adoptionLine(FAILURE.fingerprint) }]);
});

test('a file never waives, and says so', async () => {
  const issue = { body: `${BODY}\n${adoptionLine(FAILURE.fingerprint)}`, labels: [{ name: 'flaky' }] };
  const { ruling, notes } = await answerFrom([issue]);
  expect(ruling).toMatchObject({ verdict: 'known', blocking: true });
  expect(notes[0]).toContain('only links');
});

test("a rule's issue is filled in, and is fixed if it was closed as completed", async () => {
  const named = { number: 1, url: null, label: '#1' };
  expect(await answerFrom([{ state: 'CLOSED' }], FAILURE, { named })).toMatchObject({
    fixed: true,
    ruling: { verdict: 'known' },
  });
  expect((await answerFrom([{ state: 'CLOSED', stateReason: 'NOT_PLANNED' }], FAILURE, { named })).fixed).toBe(false);
  expect((await answerFrom([{}], FAILURE, { named: { ...named, label: 'other/repo#1' } })).ruling).toBeNull();
});

describe('the file', () => {
  const issues = listing([{ body: null, comments: 3 }, { body: BODY }]);
  test.each([
    ['UTF-16, as PowerShell redirects', Buffer.from(`\ufeff${JSON.stringify(issues, null, 2)}`, 'utf16le')],
    ['one issue a line', issues.map((issue) => JSON.stringify(issue)).join('\r\n')],
    ['pages of issues', JSON.stringify(issues.map((issue) => [issue]))],
  ])('may be %s', async (_, content) => {
    expect((await answerFrom(content)).ruling.issue.number).toBe(2);
  });

  test.each([
    ['', 'is empty'],
    ['[{"number":1', 'is not valid JSON'],
    ['{"message":"Bad credentials"}', 'entry 1 is not an issue'],
  ])('is refused at once if it is %j', (content, cause) => {
    const read = () => issuesFromFile(fileOf(content));
    expect(read).toThrow(UsageError);
    expect(read).toThrow(new RegExp(`issues.json.*${cause}.*gh issue list`));
  });
});

test('no edit of an issue breaks the reading of another', async () => {
  const edit = fc.tuple(
    fc.nat(BODY.length),
    fc.nat(40),
    fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('```', '\n', '_ZN', '(((', '\\')),
  );
  const bodies = fc
    .sample(fc.array(edit, { minLength: 1 }), { seed: 4, numRuns: 300 })
    .map((edits) =>
      edits.reduce((text, [at, length, insert]) => text.slice(0, at) + insert + text.slice(at + length), BODY),
    );
  const { ruling } = await answerFrom([{ body: BODY }, ...bodies.map((body) => ({ body }))]);
  expect(ruling.issue.number).toBe(1);
});

test('a core links by what its crash printed, but not as an equal fingerprint', async () => {
  const output = [
    "terminate called after throwing an instance of 'std::out_of_range'",
    '  what():  vector::_M_range_check: __n (which is 7) >= this->size() (which is 3)',
    'Aborted (core dumped)',
  ].join('\n');
  const core = failureIn('Program terminated with signal SIGABRT, Aborted.\n#0  item (i=7) at src/items.cc:12');
  const { ruling } = await answerFrom([{ body: pasted(output) }], { ...core, source: 'core', output });
  expect(ruling).toMatchObject({ verdict: 'known', basis: 'similarity' });
});
