import type { Stats } from 'node:fs';
import { baseName } from '../../model/text.js';

/** `%t` of `core_pattern` in seconds, or systemd's microseconds. A process id has at most seven digits. */
const TIME_IN_NAME = /[._-]([12]\d{9})(\d{6})?(?=$|[._-])/g;
const MAX_WRITING_MS = 2000;
const SAME_WRITE_MS = 5;
const READ_BY_OTHERS = 0o044;

export interface TimeClues {
  path: string;
  stats: Stats;
  /** The time that the file's own wrapping gives, as apport's report does. */
  stated: number | null;
  byDebugger: boolean;
  /** The executable is on this machine, at the path from which it ran. */
  ranHere: boolean;
}

export function timeInName(path: string): number | null {
  const match = [...baseName(path).matchAll(TIME_IN_NAME)].at(-1);
  return match ? Number(match[1]) * 1000 + Math.floor(Number(match[2] ?? 0) / 1000) : null;
}

/** A core holds no clock, and its file's time is that of the dump only if the file is no fresh copy. Null: unknown. */
export function dumpTime({ path, stats, stated, byDebugger, ranHere }: TimeClues): number | null {
  const { mtimeMs, ctimeMs, mode } = stats;
  const recorded = timeInName(path) ?? stated;
  if (recorded !== null) return mtimeMs >= recorded && mtimeMs < recorded + MAX_WRITING_MS ? mtimeMs : recorded;
  // Our own unpacking gives this time to a file whose archive has none to trust.
  if (mtimeMs === 0) return null;
  // Something set the time or the mode after the writing, as tar, gzip and chmod do; they keep the original time.
  if (Math.abs(ctimeMs - mtimeMs) > SAME_WRITE_MS) return mtimeMs;
  // The kernel makes a core private; a download is not.
  return (byDebugger ? ranHere : (mode & READ_BY_OTHERS) === 0) ? mtimeMs : null;
}
