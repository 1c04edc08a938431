import { describe, expect, it } from 'vitest';
import { runNode, triageDir } from '../../support/cli.js';
import { workspace } from '../../support/workspace.js';
import { counts, read } from './read.js';

describe('node --test', () => {
  async function triageRun(tests) {
    const dir = workspace({
      'lib.mjs': 'export function parse() { throw new TypeError("bad input"); }',
      'a.test.mjs': `import { describe, it } from 'node:test';\nimport { parse } from './lib.mjs';\n${tests}`,
    });
    const run = await runNode(['--test', '--test-reporter=junit', '--test-reporter-destination=r.xml'], { cwd: dir });
    return { runnerCode: run.code, ...(await triageDir(dir)) };
  }

  it('passes with a todo test that fails, as the runner does', async () => {
    const { runnerCode, code, report } = await triageRun("describe('s', () => { it.todo('later', () => parse()); });");
    expect([runnerCode, code, counts(report)]).toEqual([0, 0, '1/0/1/0']);
  });

  it('gives the error that the test threw, under the name that it was given', async () => {
    const { report } = await triageRun(`it('reads "x"', () => parse());`);
    expect(report.failures).toMatchObject([
      { test: 'test.reads "x"', message: 'TypeError: bad input', location: { path: 'lib.mjs', line: 1 } },
    ]);
  });
});

it.each([
  ['Unable to find executable', '1/1/0/0', false],
  ['Required Files Missing', '1/1/0/0', false],
  ['Fixture dependency failed', '1/1/0/0', true],
  ['SKIP_RETURN_CODE=77', '1/0/1/0', false],
])("counts CTest's skip %j as CTest does", (message, expected, stopped) => {
  const result = read(
    `<testsuite failures="0"><testcase name="t" status="notrun"><skipped message="${message}"/></testcase></testsuite>`,
  );
  expect(counts(result)).toBe(expected);
  expect(result.failures.some(({ stoppedRun }) => stoppedRun)).toBe(stopped);
});

describe('pytest', () => {
  it('has a gap where it was interrupted', () => {
    const cases = '<testcase classname="a" name="test_1" time="0.001" /><testcase time="0.000" />';
    expect(read(`<testsuite name="pytest">${cases}</testsuite>`).gaps).toEqual([expect.stringMatching(/interrupted/)]);
    expect(read(`<testsuite name="other">${cases}</testsuite>`).gaps).toEqual([]);
  });

  it('does not have its count of failed subtests taken for one more failure', () => {
    const messages = (failures) =>
      read(`<testcase name="t">${failures}</testcase>`).failures.map(({ message }) => message);
    const count = '<failure message="contains 1 failed subtest"/>';
    expect(messages(`<failure message="too slow"/>${count}`)).toEqual(['too slow']);
    expect(messages(count)).toHaveLength(1);
  });
});

describe('gotestsum', () => {
  const failed = (name, logged = '') =>
    `<testcase classname="example.com/shop" name="${name}"><failure message="Failed" type="">=== RUN   ${name}\n${logged}--- FAIL: ${name} (0.00s)\n</failure></testcase>`;
  const LOGGED = '    store_test.go:9: got 3, want 4\n';
  const testsIn = (report) => report.failures.map(({ test }) => test.replace('example.com/shop.', ''));

  it("counts the parents of a failed subtest, and gives only the subtest's failure", () => {
    const report = read(`<testsuite>${failed('TestA/b/c', LOGGED)}${failed('TestA/b')}${failed('TestA')}</testsuite>`);
    expect([counts(report), testsIn(report)]).toEqual(['3/3/0/0', ['TestA/b/c']]);
  });

  it.each([
    ['said why itself', failed('TestA/b', LOGGED) + failed('TestA', LOGGED), ['TestA/b', 'TestA']],
    ["only begins another's name", failed('TestAb/c', LOGGED) + failed('TestA'), ['TestAb/c', 'TestA']],
  ])('keeps the failure of a test that %s', (_, cases, expected) => {
    expect(testsIn(read(`<testsuite>${cases}</testsuite>`))).toEqual(expected);
  });

  it('keeps the failure of a parent whose subtest passed on retry, when it did not', () => {
    const retried = `${failed('TestA/b', LOGGED)}<testcase classname="example.com/shop" name="TestA/b"/>`;
    const report = read(`<testsuite>${retried}${failed('TestA')}</testsuite>`, { repeatsAreRetries: true });
    expect(testsIn(report)).toEqual(['TestA/b', 'TestA']);
  });

  it.each([
    ['has no result', '=== RUN   TestA\n'],
    ['panicked', '=== RUN   TestA\n--- FAIL: TestA (0.00s)\npanic: no lamp [recovered]\n'],
  ])('keeps a parent that %s, as a failure that stopped the run', (_, body) => {
    const parent = failed('TestA').replace(/=== RUN[^<]*/, body);
    expect(read(`<testsuite>${failed('TestA/b', LOGGED)}${parent}</testsuite>`).failures).toMatchObject([
      { stoppedRun: null },
      { stoppedRun: 'the test binary ended during example.com/shop.TestA' },
    ]);
  });

  it.each([
    ['t.Log("shelf is bare")', ['TestA/b']],
    ['t.Error("shelf is bare")', ['TestA/b', 'TestA']],
    [null, ['TestA/b', 'TestA']],
  ])("lets the source decide on a parent's words: %s", async (call, expected) => {
    const dir = workspace({
      'junit.xml': `<testsuite>${failed('TestA/b', LOGGED)}${failed('TestA', '    shelf_test.go:2: shelf is bare\n')}</testsuite>`,
      ...(call && { 'shelf_test.go': `func TestA(t *testing.T) {\n\t${call}\n}\n` }),
    });
    expect(testsIn((await triageDir(dir)).report)).toEqual(expected);
  });

  it("gives what a test printed, and not go test's own lines, as the message", () => {
    const { failures } = read(`<testsuite>${failed('TestA', 'shelf.db is corrupt\n')}</testsuite>`);
    expect(failures).toMatchObject([{ message: 'shelf.db is corrupt' }]);
  });
});
