import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { CLI, dejafail, triageDir } from '../support/cli.js';
import { dumpCore, NULL_READ } from '../support/cores.js';
import { commitAll } from '../support/git.js';
import { junit } from '../support/junit.js';
import { workspace, writeFiles } from '../support/workspace.js';

const TRACE = `Traceback (most recent call last):
  File "/builds/shop/src/jobs.py", line 12, in finish
    store.load(job)
  File "/builds/shop/src/store.py", line 88, in load
    return json.loads(row)
  File "/usr/lib/python3.11/json/__init__.py", line 346, in loads
    return _default_decoder.decode(s)
ValueError: bad row`;

it('prints the report and nothing else with --json', async () => {
  const dir = workspace({ '.gitignore': 'build', 'src/store.py': '', 'src/__init__.py': '' });
  commitAll(dir);
  writeFiles(dir, { 'build/r.xml': junit([{ message: 'ValueError: bad row', body: TRACE }, { name: 'ok' }]) });
  const { code, report, stderr } = await triageDir(dir, ['--tested-version', '25.05.7', '--fact', 'db=sqlite']);
  expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
  expect(report).toMatchObject({
    ...{ schemaVersion: 1, ok: false, run: null, warnings: [] },
    versions: { '*': '25.05.7' },
    facts: { os: 'linux', db: 'sqlite' },
    tests: { total: 2, failed: 1, skipped: 0, flaky: 0 },
    failures: [
      {
        ...{ source: 'junit', test: 'suite.test', message: 'ValueError: bad row' },
        fingerprint: expect.stringMatching(/^v1:[0-9a-f]{16}$/),
        location: { path: 'src/store.py', line: 88 },
        ...{ verdict: 'new', blocking: true, rule: null, issue: null, related: [] },
      },
    ],
  });
  expect(report.failures[0].frames.map((frame) => frame.function)).toEqual(['loads', 'load', 'finish']);
});

it('says so when it finds no evidence', async () => {
  const { code, stdout } = await dejafail(['triage', workspace()]);
  expect(code).toBe(0);
  expect(stdout).toContain('Found no JUnit report, log or core');
});

it.each([
  [['triage', '--juint', 'x'], /unknown option '--juint'[\s\S]*--junit/],
  [['triage', 'nowhere'], /nowhere: is not a folder/],
  [['triage', '--outcome', 'red'], /"red" is not an outcome/],
  [['triage', '--rules', 'bad.yml'], /bad\.yml:3:.*flakey/],
  [['triage', '--issues', 'missing.json'], /missing\.json/],
  [['trage'], /unknown command/],
  [[], /Usage: dejafail/],
])('exits 2 for %j', async (args, message) => {
  const cwd = workspace({ 'bad.yml': 'rules:\n  - id: a\n    flakey: true\n    match: { message: stale read }\n' });
  expect(await dejafail(args, { cwd })).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});

it("keeps the verdict's exit code when its reader goes away", () => {
  const cases = Array.from({ length: 500 }, (_, index) => ({ name: `t${index}`, message: 'boom', body: TRACE }));
  const script = '"$0" "$1" triage --json | head -c 1 > /dev/null; exit "$PIPESTATUS"';
  const result = spawnSync('bash', ['-c', script, process.execPath, CLI], {
    cwd: workspace({ 'r.xml': junit(cases) }),
    encoding: 'utf8',
  });
  expect(result).toMatchObject({ status: 1, stderr: '' });
});

it.runIf(process.platform === 'linux')('fails with one line when its output cannot be written', () => {
  const script = '"$0" "$1" triage > /dev/full';
  const result = spawnSync('sh', ['-c', script, process.execPath, CLI], { cwd: workspace(), encoding: 'utf8' });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/^dejafail: cannot write .*ENOSPC.*\n$/) });
});

it('offers a working rule to ignore a core, only when the step passed', async () => {
  const cwd = workspace();
  dumpCore({ dir: cwd, source: NULL_READ, name: 'ring' });
  const triage = (outcome, ...args) => dejafail(['triage', '--outcome', outcome, ...args], { cwd });
  expect((await triage('failure')).stdout).not.toContain('ignore: true');

  const [offered] = /^ +rules:\n(?: {12}.*\n)+/m.exec((await triage('success')).stdout);
  writeFileSync(join(cwd, 'offered.yml'), offered);
  expect((await triage('success', '--rules', 'offered.yml')).code).toBe(0);
});
