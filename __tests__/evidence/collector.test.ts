import { execFileSync } from 'node:child_process';
import { chmodSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { CLI, triageDir } from '../support/cli.js';
import { junit } from '../support/junit.js';
import { workspace } from '../support/workspace.js';

const REPORT = junit([{}]);
/** Without these two capabilities, root too is bound by a file's mode. */
const BOUND_BY_MODES =
  process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search', '--inh-caps=-all'] : [];

function triageWithout(closed, args) {
  const dir = workspace({ 'a/junit.xml': REPORT, [closed.endsWith('/') ? `${closed}r.xml` : closed]: REPORT });
  const [command, ...rest] = [...BOUND_BY_MODES, process.execPath, CLI, 'triage', dir, '--json', '--fail-on=none'];
  chmodSync(join(dir, closed), 0);
  try {
    return JSON.parse(execFileSync(command, [...rest, ...args], { encoding: 'utf8' }));
  } finally {
    chmodSync(join(dir, closed), 0o700);
  }
}

it.each([
  ['results.xml', '--outcome=success', true],
  ['out.xml', '', true],
  ['out.xml', '--outcome=success', false],
  ['surefire-reports/', '', true],
  ['surefire-reports/', '--junit=a/*.xml', false],
  ['pgdata/', '', false],
  ['pgdata/', '--outcome=failure', true],
  ['shard2/', '--junit=*/*.xml', true],
  ['shard2/', '--junit=a/junit.xml --junit=shard2/r.xml', true],
  ['pgdata/', '--junit=**/*.xml --outcome=success', false],
  ['pgdata/', '--junit=**/*.xml --junit=!pgdata/** --outcome=failure', false],
])('names an unreadable %s once; with %j, a gap: %s', (closed, flags, isGap) => {
  const { warnings, incomplete } = triageWithout(closed, flags.split(' ').filter(Boolean));
  expect(warnings.filter((warning) => warning.startsWith(`${closed}: cannot be read: permission`))).toHaveLength(1);
  expect(incomplete).toHaveLength(isGap ? 1 : 0);
});

it('blocks on a report that is gone, but not on any link to nothing', async () => {
  const dir = workspace();
  for (const name of ['junit.xml', 'config.xml', 'latest.log']) symlinkSync('gone', join(dir, name));
  expect((await triageDir(dir)).report).toMatchObject({
    ok: false,
    warnings: [expect.stringMatching(/^junit.xml: .* gone/)],
  });
});

it.runIf(process.platform === 'linux')('blocks on a report whose name is not UTF-8', async () => {
  const dir = workspace();
  writeFileSync(Buffer.concat([Buffer.from(dir), Buffer.from('/café.xml', 'latin1')]), REPORT);
  expect((await triageDir(dir)).report).toMatchObject({ ok: false, warnings: [expect.stringMatching(/not UTF-8/)] });
});
