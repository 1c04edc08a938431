import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { Unpacker } from '../../src/evidence/archives/unpack.js';
import { CLI, dejafail, triageDir } from '../support/cli.js';
import { compile, crash, DEADLOCK, dumpCore, fakeSystem, NULL_READ, pathWith, standIn } from '../support/cores.js';
import { workspace } from '../support/workspace.js';

const PACKERS = { gzip: 'gz', zstd: 'zst', xz: 'xz', lz4: 'lz4' };
const pack = (packer, file) => execFileSync(packer, ['-c', file], { maxBuffer: 2 ** 28 });

/** Triages `dir` with the built CLI, started through `wrapper`. */
function triageUnder(wrapper, dir, args, env) {
  const [program, ...rest] = [...wrapper, process.execPath, CLI, 'triage', dir, '--json', ...args];
  return JSON.parse(spawnSync(program, rest, { env: { PATH: process.env.PATH, ...env }, encoding: 'utf8' }).stdout);
}

it('reads cores and tarballs in every compression', async () => {
  const [dir, other] = [workspace({ 'core-js.txt': 'no core' }), workspace()];
  const { core } = dumpCore({ dir, name: 'app', source: NULL_READ });
  execFileSync('tar', ['-cf', join(other, 'all.tar'), '-C', dir, 'app.core']);
  for (const [packer, suffix] of Object.entries(PACKERS)) {
    writeFileSync(`${core}.${suffix}`, pack(packer, core));
    writeFileSync(join(dir, `core-js.${suffix}`), pack(packer, join(dir, 'core-js.txt')));
    writeFileSync(join(other, suffix), pack(packer, join(other, 'all.tar')));
    await new Unpacker().unpack(join(other, suffix), join(other, `${suffix}.d`));
    expect(readFileSync(join(other, `${suffix}.d/app.core`)).equals(readFileSync(core))).toBe(true);
  }
  rmSync(core);
  const { report } = await triageDir(dir);
  expect(report.failures.map(({ frames }) => frames[0]?.function)).toEqual(Array(4).fill('ring_pop'));
});

it('finds a packed core whatever its name, and takes no other packed file for one', async () => {
  const dir = workspace({ 'words.md': 'no core' });
  const { core } = dumpCore({ dir, name: 'app', source: NULL_READ });
  for (const [packer, suffix] of Object.entries(PACKERS)) {
    writeFileSync(join(dir, `app-4711.${suffix}`), pack(packer, core));
    writeFileSync(join(dir, `words.${suffix}`), pack(packer, join(dir, 'words.md')));
    writeFileSync(join(dir, `damaged.${suffix}`), pack(packer, join(dir, 'words.md')).subarray(0, 8));
  }
  rmSync(core);
  const { report } = await triageDir(dir);
  expect(report.failures.map(({ frames }) => frames[0]?.function)).toEqual(Array(4).fill('ring_pop'));
  expect(report.warnings).toEqual([]);
});

it('does not lose a core that tar stored as a sparse file', async () => {
  const dir = workspace();
  execFileSync('truncate', ['-s', '1M', join(dir, 'core')]);
  for (const format of ['gnu', 'pax']) {
    execFileSync('tar', [`--format=${format}`, '-Scf', join(dir, format), '-C', dir, 'core']);
    const unpacker = new Unpacker();
    await unpacker.unpack(join(dir, format), join(dir, `${format}.d`));
    expect(unpacker.problems).toEqual([expect.stringContaining('without --sparse')]);
  }
});

it("reads another user's core only through sudo", () => {
  const [dir, vault, system] = [workspace(), workspace(), fakeSystem()];
  const { core } = dumpCore({ dir, name: 'app', source: NULL_READ });
  copyFileSync(core, join(vault, 'core'));
  chmodSync(core, 0);
  standIn(system.env.DEJAFAIL_SUDO, `[ "$*" = "-n cat -- ${core}" ] && cat ${vault}/core`);
  const unprivileged = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
  expect(triageUnder(unprivileged, dir, [], system.env).failures).toMatchObject([
    { blocking: true, message: expect.stringContaining('Allow sudo') },
  ]);
  expect(triageUnder(unprivileged, dir, ['--sudo'], system.env).failures).toMatchObject([{ location: { line: 3 } }]);
});

it('blocks, and says so, when the temporary disk is full', ({ skip }) => {
  skip(spawnSync('unshare', ['-rm', 'true']).status !== 0, 'this machine allows no private mounts');
  const [dir, temp] = [workspace(), workspace()];
  const { core } = dumpCore({ dir, name: 'app', source: NULL_READ });
  writeFileSync(`${core}.gz`, pack('gzip', core));
  const smallDisk = ['unshare', '-rm', 'sh', '-c', 'mount -t tmpfs -o size=16k tmpfs "$TMPDIR" && exec "$@"', 'sh'];
  expect(
    triageUnder(smallDisk, dir, [], { TMPDIR: temp })
      .failures.map(({ message }) => message)
      .sort(),
  ).toEqual([expect.stringMatching(/the disk that holds .* is full/), 'Segmentation fault at: return ring->head;']);
});

it('names the C++ function that threw, with and without debug information', async () => {
  const dir = workspace({
    'store.cc': `#include <functional>
#include <stdexcept>
namespace db { template <class T> struct Store { void load(int, const char *) { throw std::runtime_error("no"); } }; }
int main() { std::function<void()> task = [] { db::Store<int>().load(1, "hunter2"); }; task(); }`,
  });
  for (const flag of ['-g', '-g0']) {
    execFileSync('g++', [flag, '-o', `app${flag}`, 'store.cc'], { cwd: dir });
    crash({ binary: join(dir, `app${flag}`), core: join(dir, `core${flag}`) });
  }
  const { report, stdout } = await triageDir(dir);
  expect(report.failures.map(({ signature }) => signature)).toEqual(Array(2).fill(expect.stringContaining('in load')));
  expect(stdout).not.toContain('hunter2');
});

it('offers a rule for a death test, which then ignores its core', async () => {
  const dir = workspace({ 'junit.xml': '<testsuite><testcase name="dies_on_null"/></testsuite>' });
  dumpCore({ dir, name: 'app', source: NULL_READ });
  const { code, report } = await triageDir(dir, ['--outcome', 'success']);
  expect(code).toBe(1);
  const { suggestedRule } = report.failures[0];
  writeFileSync(join(dir, 'rules.yml'), suggestedRule.includes('rules:') ? suggestedRule : `rules:\n${suggestedRule}`);
  expect((await triageDir(dir, ['--outcome', 'success', '--rules', 'rules.yml'])).code).toBe(0);
});

it('needs no debug information for the C library', async () => {
  const [dir, tools, gdb] = [workspace(), workspace(), join(pathWith('gdb'), 'gdb')];
  standIn(
    join(tools, 'gdb'),
    `for a; do shift; set -- "$@" "\${a%:/usr/lib/debug}"; done; exec ${gdb} -iex 'set debug-file-directory' "$@"`,
  );
  dumpCore({ dir, name: 'checked', source: '#include <assert.h>\nint main(int argc) { assert(argc > 1); }' });
  compile({ dir, name: 'stuck', source: DEADLOCK });
  const env = { ...fakeSystem().env, TMPDIR: workspace(), PATH: `${tools}:${process.env.PATH}` };
  const { stdout } = await dejafail(['run', '--json', '--since', '1m', '--timeout', '1s', './stuck', 'idle'], {
    cwd: dir,
    env,
  });
  const { failures } = JSON.parse(stdout);
  expect(failures.map(({ message }) => message).sort()).toEqual([
    "Assertion `argc > 1' failed.",
    'Hung in flush, rotate',
  ]);
  expect(failures[0].trace).toContain('libc.so');
});

it('asks a debuginfod server only on request', async () => {
  let requests = 0;
  const server = createServer((_, response) => response.writeHead(404).end(String(++requests))).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const dir = workspace();
  dumpCore({ dir, name: 'app', source: NULL_READ, flags: ['-g0'] });
  const env = { DEBUGINFOD_URLS: `http://127.0.0.1:${server.address().port}`, DEBUGINFOD_CACHE_PATH: workspace() };
  await triageDir(dir, [], env);
  expect(requests).toBe(0);
  await triageDir(dir, ['--debuginfod'], env);
  expect(requests).toBeGreaterThan(0);
});

it('loses no output to a slow reader', () => {
  const script = '"$0" "$1" run seq 30000 | (sleep 3; grep -c "^[0-9][0-9]*$")';
  const options = { cwd: workspace(), env: { PATH: process.env.PATH, ...fakeSystem().env }, encoding: 'utf8' };
  expect(execFileSync('sh', ['-c', script, process.execPath, CLI], options)).toBe('30000\n');
});

it('lets the command finish when the reader of its output goes away', () => {
  const script = `"$@" run --timeout 1m -- sh -c 'seq 200000; seq 200000 >&2' 2>&1 | head -n 1; exit "$PIPESTATUS"`;
  const options = { cwd: workspace(), env: { PATH: process.env.PATH, ...fakeSystem().env }, encoding: 'utf8' };
  expect(spawnSync('bash', ['-c', script, 'bash', process.execPath, CLI], options)).toMatchObject({
    status: 0,
    stdout: '1\n',
  });
});

it('shows nothing that a hung process put in its own name', () => {
  const dir = workspace();
  const source = DEADLOCK.replace('pthread_barrier_init(', 'prctl(PR_SET_NAME, argv[1]); pthread_barrier_init(');
  const command = ['run', '--json', '--timeout', '2s', '--', compile({ dir, name: 'app', source }), 'hunter2'];
  const options = { cwd: dir, env: { PATH: process.env.PATH, TMPDIR: workspace(), ...fakeSystem().env } };
  const report = spawnSync(process.execPath, [CLI, ...command], options).stdout.toString();
  expect(JSON.parse(report).failures[0].evidence.path).toMatch(/^hang\.app\./);
  expect(report).not.toContain('hunter2');
});

it('kills a hung process that ignores SIGTERM', async () => {
  const dir = workspace();
  const command = ['sh', '-c', 'trap "" TERM; echo $$ > pid; exec sleep 600'];
  const { code } = await dejafail(['run', '--timeout', '1s', ...command], {
    cwd: dir,
    env: { ...fakeSystem().env, TMPDIR: workspace() },
  });
  expect(code).toBe(1);
  expect(() => process.kill(Number(readFileSync(join(dir, 'pid'), 'utf8')), 0)).toThrow('ESRCH');
});
