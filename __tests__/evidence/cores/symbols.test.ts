import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { triage } from '../../../src/triage/triage.js';
import { compile, crash, dumpCore, NULL_READ } from '../../support/cores.js';
import { workspace, writeFiles } from '../../support/workspace.js';

const OTHER_BUILD = 'int innocent(void) { return 1; }\nint main(void) { return innocent(); }';
const names = (failure) => failure.frames.map((frame) => frame.function);
const only = async (options) => {
  const { failures } = await triage(options);
  expect(failures).toHaveLength(1);
  return failures[0];
};

describe('the executable', () => {
  it('gives frames, a statement and a location, and no values', async () => {
    const dir = workspace();
    const { binary } = dumpCore({
      dir,
      name: 'build/app',
      file: 'src/ring.c',
      source: NULL_READ,
      args: ['hunter2-in-argv'],
    });
    const report = await triage({ dir });
    expect(report.failures).toMatchObject([
      {
        source: 'core',
        verdict: 'new',
        message: 'Segmentation fault at: return ring->head;',
        location: { path: 'src/ring.c', line: 3 },
        crash: { binary, signal: 'SIGSEGV', hang: false },
      },
    ]);
    expect(names(report.failures[0])).toEqual(['ring_pop', 'drain', 'main']);
    expect(JSON.stringify(report)).not.toContain('hunter2');
  });

  it('lets rules match values, source lines and libraries', async () => {
    const text = ['ring=0x0', 'hunter2-in-a-local', 'return ring->head', 'libc.so'];
    const rules = JSON.stringify({
      rules: [{ id: 'null-ring', blocking: false, match: { crash: { binary: 'app', text } } }],
    });
    const dir = workspace({ '.github/dejafail.yml': rules });
    dumpCore({ dir, name: 'app', source: NULL_READ });
    expect(await only({ dir })).toMatchObject({ rule: 'null-ring' });
  });

  it('is found when moved, renamed and not executable, with another build in its place', async () => {
    const dir = workspace();
    const { binary } = dumpCore({ dir, name: 'app', source: NULL_READ });
    mkdirSync(join(dir, 'old builds'));
    renameSync(binary, join(dir, 'old builds/v1'));
    chmodSync(join(dir, 'old builds/v1'), 0o644);
    compile({ dir, name: 'app', file: 'other.c', source: OTHER_BUILD });
    expect(names(await only({ dir }))).toEqual(['ring_pop', 'drain', 'main']);
  });

  it.each([[[]], [['-Wl,--build-id=none']]])('blocks once rebuilt, and shows no frame (%j)', async (flags) => {
    const dir = workspace();
    dumpCore({ dir, name: 'app', source: NULL_READ, flags });
    expect(names(await only({ dir }))).toContain('ring_pop');
    compile({ dir, name: 'app', source: NULL_READ.replaceAll('ring_pop', 'ring_top'), flags });
    const failure = await only({ dir });
    expect(failure).toMatchObject({ blocking: true, frames: [] });
    expect(failure.message).toMatch(/app .*build.id.* is missing or has been rebuilt/);
  });

  it('is told from another installed version that the user also names', async () => {
    const [dir, opt] = [workspace(), workspace()];
    const binary = compile({ dir: opt, name: 'current/sbin/ringd', source: NULL_READ });
    crash({ binary, core: join(dir, 'core') });
    renameSync(join(opt, 'current'), join(opt, 'previous'));
    compile({ dir: opt, name: 'current/sbin/ringd', source: OTHER_BUILD });
    expect(names(await only({ dir, binaries: [`${opt}/*/sbin/*`] }))).toEqual(['ring_pop', 'drain', 'main']);
  });

  it('gets its symbols from a separate debug file, and says so if there is none', async () => {
    const dir = workspace({ 'symbols/.keep': '' });
    const binary = compile({ dir, name: 'app', source: NULL_READ });
    execFileSync('objcopy', ['--only-keep-debug', binary, join(dir, 'symbols/1234')]);
    execFileSync('strip', [binary]);
    crash({ binary, core: join(dir, 'core') });
    expect((await only({ dir })).frames[0]).toMatchObject({ function: 'ring_pop', line: 3 });
    rmSync(join(dir, 'symbols/1234'));
    expect((await triage({ dir })).warnings.join()).toMatch(/app .* is stripped/);
  });

  it.each([['-static'], ['-no-pie']])('may be linked with %s', async (flag) => {
    const dir = workspace();
    dumpCore({ dir, name: 'app', source: NULL_READ, flags: [flag] });
    expect(names(await only({ dir }))).toEqual(['ring_pop', 'drain', 'main']);
  });

  it("is found from gdb's own core too", async () => {
    const dir = workspace();
    const { binary } = dumpCore({ dir, name: 'app', source: NULL_READ, byGdb: true });
    renameSync(binary, join(dir, 'moved'));
    expect(await only({ dir })).toMatchObject({ crash: { signal: 'SIGSEGV', hang: false }, location: { line: 3 } });
  });

  it('cannot have a script run, or a file outside the workspace quoted', async () => {
    const [dir, outside] = [workspace(), workspace({ 'private.c': 'the private line\n' })];
    dumpCore({ dir, name: 'app', source: `#line 1 "${outside}/private.c"\nint main(void) { return *(int *)0; }` });
    writeFiles(dir, { 'app-gdb.gdb': `shell touch ${dir}/ran.log`, '.gdbinit': `shell touch ${dir}/ran.log` });
    expect((await only({ dir })).message).toBe('Segmentation fault');
    expect(() => rmSync(join(dir, 'ran.log'))).toThrow('ENOENT');
  });
});

describe('a library', () => {
  /** Crashes inside a versioned library, in an installation that is then replaced, as a container's is. */
  function crashInLibrary() {
    const [dir, image] = [workspace(), workspace()];
    const library = {
      dir: image,
      name: 'libring.so.1.2',
      file: 'ring.c',
      flags: ['-shared', '-fPIC', '-Wl,-soname,libring.so.1'],
    };
    const built = compile({ ...library, source: NULL_READ.replace(/int main.*/, '') });
    execFileSync('ln', ['-s', 'libring.so.1.2', join(image, 'libring.so.1')]);
    const binary = compile({
      dir: image,
      name: 'app',
      source: 'int main(void) { return drain(); }',
      flags: [built, '-Wl,-rpath,$ORIGIN'],
    });
    crash({ binary, core: join(dir, 'core') });
    mkdirSync(join(dir, 'rootfs'));
    renameSync(binary, join(dir, 'rootfs/app'));
    copyFileSync(built, join(dir, 'rootfs/libring.so.1.2'));
    compile({ ...library, source: OTHER_BUILD });
    return dir;
  }

  it('is taken from a copy of the same build, not from its old path', async () => {
    expect(names(await only({ dir: crashInLibrary() }))).toEqual(['ring_pop', 'drain', 'main']);
  });

  it('blocks by name when the crash is inside it and no copy matches', async () => {
    const dir = crashInLibrary();
    rmSync(join(dir, 'rootfs/libring.so.1.2'));
    const failure = await only({ dir });
    expect(failure).toMatchObject({ blocking: true, frames: [] });
    expect(failure.message).toMatch(/app stopped inside .*libring.so.1.2 \(build id [0-9a-f]{40}\)/);
  });

  it('is told from a plugin of the same file name', async () => {
    const dir = workspace();
    const plugin = (name, source) => compile({ dir, name, source, flags: ['-shared', '-fPIC'] });
    plugin('a/plugin.so', 'int outer(int (*next)(void)) { return next() + 1; }');
    plugin('b/plugin.so', 'int inner(void) { return *(int *)0; }');
    const source = `#include <dlfcn.h>
int main(void) {
  int (*outer)(void *) = dlsym(dlopen("${dir}/a/plugin.so", RTLD_NOW), "outer");
  return outer(dlsym(dlopen("${dir}/b/plugin.so", RTLD_NOW), "inner"));
}`;
    dumpCore({ dir, name: 'app', source, flags: ['-ldl'] });
    expect(names(await only({ dir }))).toEqual(['inner', 'outer', 'main']);
  });
});
