import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { installGdb } from '../../../src/capture/install-gdb.js';
import { inspectCore } from '../../../src/evidence/cores/elf/core-file.js';
import { MAX_CORES } from '../../../src/evidence/cores/read-many.js';
import { SILENT } from '../../../src/model/logger.js';
import { triage } from '../../../src/triage/triage.js';
import { dumpCore, fakeSystem, NULL_READ, pathWith, standIn, useEnv } from '../../support/cores.js';
import { workspace } from '../../support/workspace.js';

function crashed() {
  const dir = workspace();
  return { dir, ...dumpCore({ dir, name: 'app', source: NULL_READ }) };
}
const byFile = ({ failures }) => Object.fromEntries(failures.map((failure) => [failure.evidence.path, failure]));
const blocked = (reason) => ({ blocking: true, frames: [], message: expect.stringMatching(reason) });

describe('a core that cannot be read', () => {
  it('blocks with its reason, and the others are still read', async () => {
    const { dir, core } = crashed();
    const bytes = readFileSync(core);
    writeFileSync(join(dir, 'short'), bytes.subarray(0, bytes.length / 2));
    writeFileSync(join(dir, 'short.gz'), gzipSync(bytes).subarray(0, 9000));
    writeFileSync(join(dir, 'core.77'), '');
    writeFileSync(join(dir, 'mainframe'), Buffer.from(bytes).fill(22, 18, 19));
    writeFileSync(join(dir, 'app.dmp'), Buffer.concat([Buffer.from('MDMP\x93\xa7', 'latin1'), Buffer.alloc(90)]));
    useEnv({ PATH: pathWith('gdb') });
    expect(byFile(await triage({ dir }))).toMatchObject({
      'app.core': { crash: { signal: 'SIGSEGV' } },
      short: blocked(/is cut off at [\d,]+ bytes of/),
      'short.gz': blocked(/unexpected end of file/),
      'core.77': blocked(/is empty/),
      mainframe: blocked(/another architecture \(s390x/),
      'app.dmp': blocked(/minidump/),
    });
  });

  it('is waived by no rule', async () => {
    const { dir, core } = crashed();
    truncateSync(core, 20_000);
    writeFileSync(join(dir, 'rules.yml'), "rules: [{ id: all, flaky: true, match: { message: 'cut off' } }]");
    expect(await triage({ dir, rules: ['rules.yml'] })).toMatchObject({ ok: false, failures: [{ rule: null }] });
  });

  it.each([
    ['hangs', 'exec sleep 600', /gdb did not finish in 0.2 s/],
    ['dies half way', 'echo "#0 main () at a.c:1"; kill -KILL $$', /no whole backtrace \(it died of SIGKILL/],
  ])('says that gdb %s', async (_, script, reason) => {
    const { dir } = crashed();
    const tools = pathWith('sleep');
    standIn(join(tools, 'gdb'), script);
    useEnv({ PATH: tools });
    const gdbTimeoutMs = script.includes('sleep') ? 200 : undefined;
    expect((await triage({ dir, coreOptions: { gdbTimeoutMs } })).failures).toMatchObject([blocked(reason)]);
  });

  it('is each of a crash loop that the budget leaves unread', async () => {
    const { dir, core } = crashed();
    for (let copy = 1; copy < 200; copy++) copyFileSync(core, join(dir, `core.${copy}`));
    const report = await triage({ dir, coreOptions: { budgetMs: 300 } });
    expect(report.failures).toHaveLength(200);
    const unread = report.failures.filter(({ crash }) => !crash);
    expect(unread.at(-1)).toMatchObject(blocked(/0.3 s for reading cores ran out/));
    expect(new Set(unread.map(({ cause }) => cause)).size).toBe(1);
  });

  it('is each one past the limit on their number', async () => {
    const dir = workspace(Object.fromEntries(Array.from({ length: MAX_CORES + 3 }, (_, at) => [`core.${at}`, ''])));
    expect((await triage({ dir })).incomplete).toMatchObject([
      { reason: expect.stringContaining('3 cores went unread') },
    ]);
  });

  it('is one that unpacks to too much, and leaves nothing behind', async () => {
    const [{ dir, core }, temp] = [crashed(), workspace()];
    writeFileSync(core, gzipSync(readFileSync(core)));
    useEnv({ TMPDIR: temp });
    const { failures } = await triage({ dir, coreOptions: { maxCoreBytes: 50_000 } });
    expect(failures).toMatchObject([blocked(/passed the limit of 50000 bytes/)]);
    expect(readdirSync(temp)).toEqual([]);
  });

  it('never makes the reader of its headers throw', () => {
    const { dir, core } = crashed();
    const bytes = readFileSync(core);
    const edits = fc.array(
      fc.tuple(fc.oneof(fc.nat(2000), fc.nat(8000), fc.nat(bytes.length - 8)), fc.nat(255), fc.nat(8)),
      { maxLength: 30 },
    );
    fc.assert(
      fc.property(edits, (changes) => {
        const damaged = Buffer.from(bytes);
        for (const [at, value, length] of changes) damaged.fill(value, at, at + length);
        writeFileSync(join(dir, 'damaged'), damaged);
        expect(inspectCore(join(dir, 'damaged'))?.size ?? bytes.length).toBe(bytes.length);
      }),
      { seed: 5, numRuns: 300 },
    );
  });
});

describe('without gdb', () => {
  function machineWithoutGdb(aptScript) {
    const system = fakeSystem();
    const [gdb, tools] = [join(pathWith('gdb'), 'gdb'), pathWith('env', 'ln')];
    standIn(
      join(system.root, 'usr/bin/apt-get'),
      `echo "$1" >> ${system.root}/apt.calls\n${aptScript(`ln -s ${gdb} ${tools}/gdb`)}`,
    );
    useEnv({ ...system.env, PATH: tools });
    const calls = () =>
      existsSync(`${system.root}/apt.calls`) ? readFileSync(`${system.root}/apt.calls`, 'utf8') : '';
    return { calls, coreOptions: { installGdb: () => installGdb(SILENT) } };
  }

  it('says how to install it', async () => {
    const { dir } = crashed();
    machineWithoutGdb((install) => install);
    expect((await triage({ dir })).failures).toMatchObject([blocked(/apt-get install gdb/)]);
  });

  it('installs it once, and only for a core', async () => {
    const { dir, core } = crashed();
    copyFileSync(core, join(dir, 'core.2'));
    const { calls, coreOptions } = machineWithoutGdb((install) => install);
    await triage({ dir: workspace(), coreOptions });
    expect(calls()).toBe('');
    const { failures } = await triage({ dir, coreOptions });
    expect(failures.map(({ frames }) => frames[0].function)).toEqual(['ring_pop', 'ring_pop']);
    expect(calls()).toBe('install\n');
  });

  it('refreshes the package lists, and then says why installing failed', async () => {
    const { dir } = crashed();
    const { calls, coreOptions } = machineWithoutGdb(() => 'echo "E: no mirror" >&2; exit 100');
    expect((await triage({ dir, coreOptions })).failures).toMatchObject([
      blocked(/Installing it failed: E: no mirror/),
    ]);
    expect(calls()).toBe('install\nupdate\ninstall\n');
  });
});

it('leaves a core as it was, unless asked to delete those that were read', async () => {
  const { dir, core } = crashed();
  writeFileSync(join(dir, 'short'), readFileSync(core).subarray(0, 9000));
  const before = statSync(core).ctimeMs;
  await triage({ dir });
  expect(statSync(core).ctimeMs).toBe(before);
  await triage({ dir, coreOptions: { deleteCores: true } });
  expect([core, join(dir, 'short')].map(existsSync)).toEqual([false, true]);
});
