// `npm start`: builds and crashes a small daemon, then triages its core beside a JUnit report and a log.
// Arguments are passed on to `dejafail triage`: try `npm start -- --tested-version 1.5.0`.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const job = mkdtempSync(join(tmpdir(), 'dejafail-demo-'));
const succeeds = (command, ...args) => spawnSync(command, args, { cwd: job, stdio: 'ignore' }).status === 0;
const hasCore = () => readdirSync(job).some((name) => name.startsWith('core'));

/** Null once there is a core, else what was in the way. */
function crashDaemon() {
  const missing = ['gcc', 'gdb'].filter((tool) => !succeeds(tool, '--version'));
  if (missing.length > 0) return `Found no ${missing.join(' or ')}`;
  mkdirSync(join(job, 'sbin'));
  if (!succeeds('gcc', '-g', '-o', 'sbin/queued', 'src/queued.c')) return 'gcc could not compile the daemon';
  // gdb writes the core here, wherever this machine sends those of its own.
  succeeds(
    'gdb',
    '-nx',
    '-batch',
    '-iex',
    'set debuginfod enabled off',
    '-ex',
    'run > queued.log',
    '-ex',
    'gcore core',
    'sbin/queued',
  );
  if (!hasCore()) succeeds('sh', '-c', 'ulimit -c unlimited; sbin/queued > queued.log');
  return hasCore() ? null : 'This machine let no core be dumped';
}

try {
  for (const folder of ['project', 'evidence']) cpSync(here(folder), job, { recursive: true });
  const obstacle = crashDaemon();
  if (obstacle) cpSync(here('saved-backtrace.txt'), join(job, 'queued.bt'));
  console.error(
    obstacle
      ? `${obstacle}, so a saved backtrace stands in for the core.`
      : 'Compiled the daemon `queued`, crashed it and kept its core.',
  );

  const flags = ['--tested-version', '1.4.2', ...process.argv.slice(2)];
  console.error(`\n$ dejafail triage ${flags.join(' ')}\n`);
  const { status } = spawnSync(process.execPath, [here('../../dist/cli.js'), 'triage', job, ...flags], {
    stdio: 'inherit',
  });
  // The new failure is meant to block, so only a run that gave no verdict fails the demo.
  if (status === 0 || status === 1)
    console.error(
      `\nIn CI this step would ${status ? 'fail' : 'pass'}. The rules are in examples/demo/project/.github/dejafail.yml.`,
    );
  else process.exitCode = 1;
} finally {
  rmSync(job, { recursive: true, force: true });
}
