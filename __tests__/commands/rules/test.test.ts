import { expect, it } from 'vitest';
import { dejafail } from '../../support/cli.js';
import { workspace } from '../../support/workspace.js';

const RULES = `rules:
  - id: wide
    match: { message: lease }
  - id: narrow
    match: { message: [lease, lost], not: { output: renewed } }
    examples:
      hits:
        - message: the lease was lost
  - id: slow
    fixed-in: 2.0
    match: { message: too slow }
    examples:
      hits:
        - { message: far too slow, version: 2.0, verdict: expected }
        - { name: a typo, message: to slow }
        - message: too slow
      misses:
        - message: much too slow
`;

it('names each example that fails, and why', async () => {
  const { code, stdout } = await dejafail(['rules', 'test', 'r.yml'], { cwd: workspace({ 'r.yml': RULES }) });
  expect(code).toBe(1);
  expect(stdout.split('\n')).toEqual([
    'note: wide has no hits or misses under "examples"',
    'r.yml:8: narrow: this hit should match, but rule wide comes first and matches too',
    'note: narrow has no misses under "examples"',
    'r.yml:14: slow: this hit should be expected, but is regression: matches rule slow; 2.0 has the fix made in 2.0',
    'r.yml:15: slow: "a typo" should match, but does not',
    '  missed  message has "too slow"',
    'r.yml:18: slow: this miss should not match, but does',
    '  held    message has "too slow"',
    '            (message: much too slow)',
    '1 example passed, 4 failed.',
    '',
  ]);
});

it('runs the examples of the packs from the built program', async () => {
  const result = await dejafail(['rules', 'test', '--rules', 'slurm', 'infra'], { cwd: workspace() });
  expect(result).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d{3} examples passed, 0 failed/) });
});
