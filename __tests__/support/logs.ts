import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readLogs } from '../../src/evidence/logs/read-logs.js';
import { SILENT } from '../../src/model/logger.js';
import { baseName, firstLine } from '../../src/model/text.js';
import { workspace } from './workspace.js';

export const FIXTURES = fileURLToPath(new URL('../evidence/logs/fixtures', import.meta.url));

/** What real tools printed for the projects in `fixtures/projects`, with the folders renamed. */
export function captured(name) {
  return readFileSync(join(FIXTURES, 'captured', name), 'utf8');
}

export const CAPTURED_LOGS = readdirSync(join(FIXTURES, 'captured')).filter((name) => name.endsWith('.log'));

/** Made-up pastes in the shapes that people put into issues, by their titles. */
export const PASTES = new Map(
  readFileSync(join(FIXTURES, 'pastes.txt'), 'utf8')
    .split(/^%% /m)
    .slice(1)
    .map((entry) => [firstLine(entry), entry.slice(entry.indexOf('\n') + 1)]),
);

export function logFile(dir, name, named = true) {
  const path = join(dir, name);
  return { path, name, size: statSync(path, { throwIfNoEntry: false })?.size ?? 0, modified: 0, named };
}

/** Reads `content` as the named log of a failed step, unless `options` say otherwise. */
export function readLog(content, { named = true, name = 'job.log', ...options } = {}) {
  const dir = workspace({ [name]: content });
  return readLogs([logFile(dir, name, named)], { watcher: null, outcome: 'failure', log: SILENT, ...options });
}

/** What a job fails of if its log is an excerpt, apart from the runner's closing line that an excerpt lacks. */
export async function readExcerpt(text) {
  const { failures, likeliest } = await readLog(text);
  return (failures.length > 0 ? failures : [likeliest]).map((failure) =>
    failure.stoppedRun?.includes('no closing line') ? { ...failure, stoppedRun: null } : failure,
  );
}

/** `test | first line of the message | innermost place outside the runtime`, and `| stopped` if it ended the run. */
export function outline({ test, message, frames, stoppedRun }) {
  const runtime = /junit|rustc|\/go\/src\/|\/opt\/python|sanitizer|node:|node_modules|libc\b/;
  const own = frames.find((frame) => !runtime.test(`${frame.function} ${frame.file} ${frame.module}`));
  const place = own && [own.function, own.file && `${baseName(own.file)}:${own.line}`].filter(Boolean).join(' ');
  return [test ?? '-', firstLine(message), place ?? '-', ...(stoppedRun ? ['stopped'] : [])].join(' | ');
}

/** Lines of a busy program that say nothing of any test. */
export function noise(count) {
  return Array.from({ length: count }, (_, index) => `worker ${index % 7} handled request ${index}\n`).join('');
}
