import { expect, test } from 'vitest';
import { INPUTS, readInputs } from '../../../src/commands/ci/inputs.js';
import { publishSettings } from '../../../src/commands/ci/step.js';
import { DEFAULT_PUBLISH_SETTINGS } from '../../../src/publish/settings.js';
import { dejafail } from '../../support/cli.js';

const read = (values) => readInputs((name) => values[name] ?? '');

test('no input is needed, and the defaults are those of publishing', () => {
  expect(read({})).toMatchObject({ mode: 'triage', junit: [], failOn: undefined, apiTimeout: 300_000, problems: [] });
  expect(publishSettings(read({}))).toEqual(DEFAULT_PUBLISH_SETTINGS);
});

test('values are read as people write them', () => {
  const values = { mode: ' Collect ', junit: ' a.xml \r\n\r\nb/{c,d}.xml\n', 'dry-run': 'True', 'fail-on': 'None' };
  expect(read({ ...values, run: 'make\r\nmake check\r\n', timeout: '1h30m' })).toMatchObject({
    mode: 'collect',
    junit: ['a.xml', 'b/{c,d}.xml'],
    dryRun: true,
    failOn: [],
    run: 'make\nmake check',
    timeout: 5_400_000,
    problems: [],
  });
});

test.each([
  [{ mode: 'colect' }, 'mode: "colect" is not valid. Write one of: triage, setup, collect, publish, history.'],
  [{ 'dry-run': 'yes' }, 'dry-run: "yes" is not valid. Write true or false.'],
  [{ 'retention-days': '1.5' }, 'retention-days: "1.5" is not valid'],
  [{ 'api-timeout': '30' }, 'api-timeout: "30" is not a duration'],
  [{ 'fail-on': 'all' }, 'fail-on: "all" is not a verdict'],
  [{ 'run-id': 'latest' }, 'run-id: "latest" is not valid'],
  [{ mode: 'publish', run: 'make' }, 'run: mode publish runs no command'],
  [{ timeout: '5m' }, 'timeout: it limits the command in `run`'],
])('%o is a problem', (values, problem) => {
  expect(read(values).problems).toEqual([expect.stringContaining(problem)]);
});

test('every flag of `dejafail triage` that makes sense in a job is an input', async () => {
  const { stdout } = await dejafail(['triage', '--help']);
  const flags = [...stdout.matchAll(/^ {2}(?:-\w, )?--(?:no-)?([\w-]+)/gm)].map(([, name]) => name);
  expect(flags).toContain('tested-version');
  // A job knows when it began and where its cores go.
  const onlyForTheCli = ['since', 'system-cores', 'json', 'help'];
  expect(flags.filter((name) => !(name in INPUTS) && !onlyForTheCli.includes(name))).toEqual([]);
});
