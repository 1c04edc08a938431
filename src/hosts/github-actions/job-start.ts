import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** File times are coarser than the clock on some file systems. */
const SLACK_MS = 2000;

/**
 * No variable holds the job's start. But the runner empties its temp folder between jobs, and before each step puts
 * files in `_runner_file_commands` there, so the oldest of them dates the first step. Null under any other runner.
 */
export function findJobStart(temp: string): number | null {
  const folder = join(temp, '_runner_file_commands');
  try {
    const times = readdirSync(folder).map((name) => statSync(join(folder, name)).mtimeMs);
    // A start that is too late would hide evidence, so the earliest time wins. Zero means "not recorded".
    const known = [statSync(folder).birthtimeMs, ...times].filter((time) => time > 0);
    return known.length > 0 ? Math.floor(known.reduce((a, b) => Math.min(a, b))) - SLACK_MS : null;
  } catch {
    return null;
  }
}
