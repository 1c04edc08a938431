import { expect, it } from 'vitest';
import { dejafail } from '../../support/cli.js';
import { workspace } from '../../support/workspace.js';

const withRules = (keys) => ({
  cwd: workspace({ '.github/dejafail.yml': `rules:\n  - id: a\n    match: { message: boom }\n${keys}` }),
});

it.each([
  ['', 0, '1 rule, no problems.\n'],
  ['    expires: 2020-01-01', 1, '.github/dejafail.yml:4:5: warning: the rule expired on 2020-01-01'],
  ['    flakey: true', 2, '.github/dejafail.yml:4:5: unknown key "flakey": did you mean "flaky"?'],
])('checks the default file with %j', async (keys, code, text) => {
  expect(await dejafail(['rules', 'check'], withRules(keys))).toMatchObject({
    code,
    stdout: expect.stringContaining(text),
  });
});

it('does not call nothing fine', async () => {
  const result = await dejafail(['rules', 'check'], { cwd: workspace() });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('.github/dejafail.yml is not here') });
});

it('stops triage with the same error, and no report', async () => {
  const result = await dejafail(['triage', '--json'], withRules('    fixed-in: soon'));
  expect(result).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('dejafail.yml:4:5: "soon" is no release'),
  });
});
