import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { ROOT } from '../support/cli.js';
import { workspace } from '../support/workspace.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const filesIn = (folder, ending) =>
  (existsSync(join(ROOT, folder)) ? readdirSync(join(ROOT, folder)) : [])
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));

/** The docs also show steps, a job or jobs alone. */
function asWorkflow(text) {
  const shown = parse(text);
  if (shown.on) return text;
  const job = Array.isArray(shown) ? { steps: shown } : shown;
  const jobs = job.steps
    ? { jobs: { example: { 'runs-on': 'ubuntu-latest', ...job } } }
    : shown.jobs
      ? shown
      : { jobs: shown };
  return stringify({ on: 'push', ...jobs });
}

const examples = filesIn('examples', '.yml').map((path) => [path, read(path)]);
const own = filesIn('.github/workflows', '.yml').map((path) => [path, read(path)]);
const snippets = [...filesIn('.', 'README.md'), ...filesIn('docs', '.md')].flatMap((path) =>
  [...read(path).matchAll(/^ *```ya?ml\n([\s\S]*?)^ *```/gm)]
    .filter(([, text]) => text.includes('uses:'))
    .map(([, text], index) => [`${path}, snippet ${index + 1}`, asWorkflow(text)]),
);

/** With the action made local, actionlint also checks its inputs and outputs against action.yml. */
function actionlint(workflow) {
  const dir = workspace({
    '.git/HEAD': '',
    '.github/workflows/example.yml': workflow.replaceAll('dejafail/dejafail@v0', './'),
    'action.yml': read('action.yml'),
    'dist/action.js': '',
    'dist/action-post.js': '',
  });
  const { error, stdout, stderr, status } = spawnSync('actionlint', ['-no-color'], { cwd: dir, encoding: 'utf8' });
  if (error) throw new Error(`actionlint must be on PATH: ${error.message}`);
  return { status, findings: stdout + stderr };
}

test.each([...examples, ...own, ...snippets])('%s passes actionlint', (_, workflow) => {
  expect(actionlint(workflow)).toEqual({ status: 0, findings: '' });
});

test('actionlint would notice an input that the action lacks', () => {
  const { findings } = actionlint(asWorkflow('- uses: dejafail/dejafail@v0\n  with: { fail-in: none }'));
  expect(findings).toContain('input "fail-in" is not defined');
});

test.each(examples)('%s grants nothing but what each job lists', (_, workflow) => {
  const { permissions, jobs } = parse(workflow);
  expect(permissions).toEqual({});
  for (const job of Object.values(jobs)) {
    const collects = job.steps.some((step) => step.with?.mode === 'collect');
    const writes = Object.keys(job.permissions).filter((scope) => job.permissions[scope] === 'write');
    expect(writes).not.toContain('contents');
    if (collects) expect(writes).toEqual([]);
  }
});
