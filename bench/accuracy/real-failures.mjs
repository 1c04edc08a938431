import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fenced } from './labelled.mjs';

/** Each round has its own folder and line numbers, and its output is pasted in another way. */
const ROUNDS = [
  { folder: 'work/app', shift: 0, paste: fenced },
  {
    folder: 'agent-09/_work/3/s',
    shift: 17,
    paste: (log) => fenced(log.replace(/^/gm, '2026-03-01T10:00:01.1000000Z ')),
  },
  {
    folder: 'ci/pr-1017',
    shift: 140,
    paste: (log) => `It failed again\r\n\r\n${log.replace(/^\s*/gm, '> ').replaceAll('\n', '\r\n')}`,
  },
];

function shell(command, cwd, env = {}) {
  const { status, stdout } = spawnSync('sh', ['-c', `exec 2>&1; ${command}`], {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
  });
  return { status, output: stdout };
}

/** Builds a tool's fixtures and makes them fail in each of their ways, once a round. */
export function realFailures({ name, files, causes, build, run }) {
  const root = mkdtempSync(join(tmpdir(), 'dejafail-tools-'));
  try {
    const samples = ROUNDS.flatMap(({ folder, shift, paste }, round) => {
      const dir = join(root, folder);
      mkdirSync(dir, { recursive: true });
      const sources = Object.fromEntries(
        files.map((file) => [
          file,
          '\n'.repeat(shift) + readFileSync(new URL(`fixtures/${file}`, import.meta.url), 'utf8'),
        ]),
      );
      for (const [file, text] of Object.entries(sources)) writeFileSync(join(dir, file), text);
      const built = build && shell(build(round), dir);
      if (built && built.status !== 0)
        throw new Error(`${name}: ${build(round)} failed. Is it installed?\n${built.output}`);
      return causes.split(/[ ~]/).map((cause) => {
        const { status, output } = shell(run(round), dir, { CAUSE: cause });
        if (status === 0 || status === 127)
          throw new Error(`${name}: ${run(round)} did not fail with ${cause}\n${output}`);
        const lookAlike = causes.split(' ').some((group) => group !== cause && group.split('~').includes(cause));
        return { cause, lookAlike, log: output, paste: paste(output), sources };
      });
    });
    return { name, samples, eachTwin: true };
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
