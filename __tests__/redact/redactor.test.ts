import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createRedactor, redactDeep } from '../../src/redact/redactor.js';
import { TOKEN_SHAPES } from '../../src/redact/shapes.js';
import { triageDir } from '../support/cli.js';
import { junit } from '../support/junit.js';
import { workspace } from '../support/workspace.js';

const redact = createRedactor({ env: {} });
// Put together here, so that no scanner takes this file for a leak.
const GITHUB_TOKEN = `ghs_${'A1b2'.repeat(9)}`;
const keyLine = (word) => `-----${word} RSA PRIVATE KEY-----`;

it.each([
  [`token ${GITHUB_TOKEN}.`, 'token ***.'],
  [`id AKIA${'Q7'.repeat(8)} used`, 'id *** used'],
  [`eyJ${'a'.repeat(12)}.eyJ${'b'.repeat(12)}.c-d`, '***'],
  ['+ PGPASSWORD=correct-horse psql', '+ PGPASSWORD=*** psql'],
  ["environ({'CI': 'true', 'DEPLOY_TOKEN': 'correct-horse'})", "environ({'CI': 'true', 'DEPLOY_TOKEN': '***'})"],
  ['{"SERVICE_API_KEY":"correct-horse"}', '{"SERVICE_API_KEY":"***"}'],
  ['postgres://app:p@ss@db:5432/x', 'postgres://***@db:5432/x'],
  ['Authorization: Basic dXNlcjpwYXNz', 'Authorization: Basic ***'],
  ['GET /blob?sv=1&sig=abc%2Fdef123&x=1', 'GET /blob?sv=1&sig=***&x=1'],
  [`a\n${keyLine('BEGIN')}\nMIIEow\n${keyLine('END')}\nb`, 'a\n***\nb'],
  [`${keyLine('BEGIN')}\n${'M'.repeat(64)}\n${'N'.repeat(64)}\ncut here`, '***\ncut here'],
])('masks %j', (text, expected) => {
  expect(redact(text)).toBe(expected);
});

it('masks every shape, so none is missing from the quick search', () => {
  for (const shape of TOKEN_SHAPES) {
    const source = shape.source.replace(/\\b|\(\?<![^)]*\)/g, '');
    for (const token of fc.sample(fc.stringMatching(new RegExp(`^${source}$`)), { seed: 1, numRuns: 5 })) {
      expect(redact(`a ${token} b`), token).toBe('a *** b');
    }
  }
});

it.each([
  'http://localhost:8080/a@b',
  'INVALID_TOKEN: unexpected character',
  'git@example.com:o/r.git',
  'task-queue-is-full-after-many-retries',
  'a'.repeat(40),
])('leaves %j alone', (text) => expect(redact(text)).toBe(text));

it('masks secret-looking variables, however they are spelled', () => {
  const env = {
    DB_PASSWORD: 'p@ss "word"',
    DEPLOY_KEY: 'first-line\nsecond-line',
    TOKEN_FILE: '/run/token.txt',
    USE_AUTH: 'true',
    PWD: '/home/project',
  };
  const text = 'p@ss "word", p%40ss%20%22word%22, p@ss \\"word\\", second-line, /run/token.txt, true, /home/project';
  expect(createRedactor({ env })(text)).toBe('***, ***, ***, ***, /run/token.txt, true, /home/project');
});

it("masks given values and the user's patterns, and refuses a bad pattern", () => {
  expect(createRedactor({ env: {}, secrets: ['hunter2'], patterns: ['acct-\\d+', 'z*'] })('hunter2 acct-991')).toBe(
    '*** ***',
  );
  expect(() => createRedactor({ patterns: ['('] })).toThrow(/^redact: .*regular expression/);
});

it('never lets a secret corrupt a verdict', () => {
  const report = { failures: [{ verdict: 'flaky', message: 'flaky', line: 3 }] };
  expect(redactDeep(report, createRedactor({ secrets: ['flaky'] }))).toEqual({
    failures: [{ verdict: 'flaky', message: '***', line: 3 }],
  });
});

it('leaves no part of a secret in a report, wherever a text is cut', async () => {
  const secret = 'Zq9Xw8Vu7Ts6Rr5Qp4';
  const paddings = [60, 70, 185, 195, 3985, 3995];
  const cases = paddings.map((length) => ({
    name: `t${length}`,
    message: `${'word '.repeat(length / 5)}${secret} ${GITHUB_TOKEN}`,
  }));
  const { stdout } = await triageDir(workspace({ 'r.xml': junit(cases) }), [], { API_TOKEN: secret });
  expect(stdout).toContain('***');
  expect(stdout).not.toMatch(/Zq9X|ghs_A/i);
});
