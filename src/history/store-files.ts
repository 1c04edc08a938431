import { randomBytes } from 'node:crypto';
import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf, UsageError } from '../model/errors.js';

const SEGMENT_NAME = /^history(?:-[0-9a-z]+-[0-9a-f]{8})?\.jsonl$/;
const UNFINISHED_NAME = /^history-[0-9a-z]+-[0-9a-f]{8}\.jsonl\.part$/;
/** No write takes this long, so the process that began it is dead. */
const ABANDONED_AFTER_MS = 3_600_000;
const CHUNK_BYTES = 2 ** 18;

/** Oldest first. A folder that does not exist holds none. */
export function listSegments(dir: string): string[] {
  try {
    return readdirSync(dir)
      .filter((name) => SEGMENT_NAME.test(name))
      .sort()
      .map((name) => join(dir, name));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw new UsageError(`Cannot read the history store ${dir}: ${messageOf(error)}. Give --store a folder.`);
  }
}

/** The file, or the part of it before `stopAt`. Null if it is gone. */
export function readSegment(path: string, stopAt?: string): Buffer | null {
  try {
    return stopAt ? readUpTo(path, stopAt) : readFileSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw new UsageError(`Cannot read ${path} of the history store: ${messageOf(error)}. Mend or remove that file.`);
  }
}

function readUpTo(path: string, marker: string): Buffer {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(fstatSync(file).size);
    for (let filled = 0; ; ) {
      const read = readSync(file, bytes, filled, Math.min(CHUNK_BYTES, bytes.length - filled), filled);
      const found = bytes.subarray(0, filled + read).indexOf(marker, Math.max(0, filled - marker.length));
      if (found >= 0 || read === 0) return bytes.subarray(0, found >= 0 ? found : filled);
      filled += read;
    }
  } finally {
    closeSync(file);
  }
}

/** The file appears whole or not at all, under a name that no other writer takes, so that no lock is needed. */
export function writeSegment(dir: string, bytes: Buffer): string {
  const path = join(dir, `history-${Date.now().toString(36)}-${randomBytes(4).toString('hex')}.jsonl`);
  const unfinished = `${path}.part`;
  try {
    mkdirSync(dir, { recursive: true });
    writeFileSync(unfinished, bytes, { flush: true });
    renameSync(unfinished, path);
    return path;
  } catch (error) {
    if (codeOf(error) === 'ENOSPC') rmSync(unfinished, { force: true });
    throw new UsageError(
      `Cannot write to the history store ${dir}: ${messageOf(error)}. What it held is intact; make room or give --store another folder.`,
    );
  }
}

export function removeAbandonedWrites(dir: string): void {
  for (const name of readdirSync(dir).filter((entry) => UNFINISHED_NAME.test(entry))) {
    const written = statSync(join(dir, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - written > ABANDONED_AFTER_MS) rmSync(join(dir, name), { force: true });
  }
}

/** For commands that only read: a mistyped `--store` must not look like a history in which nothing failed. */
export function requireStore(dir: string): void {
  if (listSegments(dir).length) return;
  throw new UsageError(
    `There is no history in ${dir}. Fill it with \`dejafail history sync\` or \`history add\`, or give --store another folder.`,
  );
}
