import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { triageDir } from '../support/cli.js';
import { junit } from '../support/junit.js';
import { workspace, writeFiles } from '../support/workspace.js';

const LIBRARIES = { yaml: 'Map keys must be unique', zod: 'unrecognized_keys', semver: 'Invalid major version' };

it.each([
  [[], 'wrong total', []],
  [['--rules', 'slurm', '--tested-version', '25.11.0'], 'wrong total', []],
  [['--rules', 'slurm', '--tested-version', '25.11.0'], 'jobcomp DerivedExitCode', ['semver']],
  [['--rules', 'own.yml'], 'wrong total', ['yaml', 'zod']],
])('triage %j of "%s" loads only %j', async (args, message, libraries) => {
  const dir = workspace({
    'junit.xml': junit([{ message }]),
    'own.yml': 'rules: [{ id: a, match: { message: total } }]',
  });
  const { stderr } = await triageDir(dir, args, { NODE_DEBUG: 'esm' });
  const loaded = [...new Set(stderr.match(/file:\S+\/dist\/\S+?\.js/g))]
    .map((url) => readFileSync(new URL(url), 'utf8'))
    .join('');
  expect(loaded).toContain('infra-disk-full');
  expect(Object.keys(LIBRARIES).filter((name) => loaded.includes(LIBRARIES[name]))).toEqual(libraries);
});

it('places a fix by its commit in a real repository', async () => {
  const dir = workspace();
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=maintainer', '-c', 'user.email=maintainer@example.org', ...args], {
      cwd: dir,
      encoding: 'utf8',
    });
  git('init', '-q');
  for (const message of ['bug', 'fix']) git('commit', '-q', '--allow-empty', '--no-gpg-sign', '-m', message);
  const rules = `rules: [{ id: a, fixed-in: ${git('rev-parse', '--short=10', 'HEAD').trim()}, match: { message: total } }]`;
  writeFiles(dir, { 'junit.xml': junit([{ message: 'wrong total' }]), '.github/dejafail.yml': rules });

  expect((await triageDir(dir)).report.failures).toMatchObject([{ verdict: 'regression', fixInCode: true }]);
  git('checkout', '-q', 'HEAD~');
  expect(await triageDir(dir)).toMatchObject({ code: 0, report: { failures: [{ verdict: 'expected' }] } });
});

it('matches logs as they are stored, with colours, CRLF and UTF-16', async () => {
  const log = '\ufeff10:00:00 \x1b[1mstepping\x1b[0m down\r\n10:00:45 élu\r\n';
  const rules =
    "rules: [{ id: a, match: { log: { delay: { from: stepping down, to: { regex: 'élu$' }, at-least: 30 } } } }]";
  for (const encoding of ['utf8', 'utf16le']) {
    const files = {
      'junit.xml': junit([{ message: 'timed out' }]),
      'app.log': Buffer.from(log, encoding),
      '.github/dejafail.yml': rules,
    };
    const [failure] = (await triageDir(workspace(files))).report.failures;
    expect(failure).toMatchObject({ rule: 'a', proof: [{ text: '10:00:00 stepping down' }, { where: 'app.log:2' }] });
  }
});

const withRule = (keys, cases) =>
  triageDir(workspace({ 'junit.xml': junit(cases), '.github/dejafail.yml': `rules: [{ id: a, ${keys} }]` }));

it('judges repeated groups with the bundled detector', async () => {
  const cases = [{ message: 'a wrong total' }];
  expect(await withRule("flaky: true, match: { message: { regex: '(\\w+ )+total' } }", cases)).toMatchObject({
    code: 0,
  });
  await expect(withRule("match: { message: { regex: '(\\w+ ?)+total' } }", cases)).rejects.toThrow(
    /exit 2.*can backtrack without bound/,
  );
});

it('lets a rule that matches anything neither waive a failure nor fail a passing job', async () => {
  const keys = "flaky: true, match: { test: '*' }";
  expect(await withRule(keys, [{ name: 'passes' }])).toMatchObject({ code: 0 });
  expect(await withRule(keys, [{ message: 'wrong total' }])).toMatchObject({
    code: 1,
    report: { failures: [{ rule: 'a', verdict: 'known', reason: expect.stringContaining('cannot waive') }] },
  });
});

it('takes a double negation for the condition itself', async () => {
  const keys = 'flaky: true, match: { not: { not: { message: total } } }';
  expect(await withRule(keys, [{ message: 'wrong total' }])).toMatchObject({ code: 0 });
});

it("matches the report's own message, where the trace states another", async () => {
  const body = 'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    g()\nValueError: bad size';
  for (const message of ['import gave up', 'bad size']) {
    const result = await withRule(`match: { message: ${message} }`, [{ message: 'the import gave up', body }]);
    expect(result.report.failures).toMatchObject([{ rule: 'a' }]);
  }
});
