import type { Verdict } from '../model/verdict.js';
import { isFromFork, type JobRecord, timeOf } from './record.js';

/** Every key that is given must hold; within a list, any entry. */
export interface HistoryFilter {
  /** Names in which `*` stands for anything. */
  branches?: readonly string[];
  jobs?: readonly string[];
  verdicts?: readonly Verdict[];
  /** In epoch milliseconds, both inclusive. */
  since?: number;
  until?: number;
}

/** Job names hold brackets and commas, `test (3.12, linux)`, so nothing but `*` is special. */
function matchesName(pattern: string, name: string): boolean {
  const [head = '', ...rest] = pattern.split('*');
  const tail = rest.pop();
  if (tail === undefined) return name === pattern;
  let at = name.startsWith(head) ? head.length : -1;
  for (const part of rest) {
    const found = at < 0 ? -1 : name.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && name.length - tail.length >= at && name.endsWith(tail);
}

function matchesAny(patterns: readonly string[], names: readonly string[]): boolean {
  return patterns.some((pattern) => names.some((name) => matchesName(pattern, name)));
}

/** A fork's `main` is not this repository's, so it is shown and filtered as `fork:main`. */
export function branchLabel(record: JobRecord): string | null {
  const branch = record.run?.branch ?? null;
  return isFromFork(record) ? `fork:${branch ?? ''}` : branch;
}

/** Applies all of the filter but its verdicts. `test` also finds the matrix leg `test (3.12)`. */
export function matchesRun(record: JobRecord, { branches, jobs, since, until }: HistoryFilter): boolean {
  const branch = branchLabel(record);
  const job = record.run?.job;
  if (branches?.length && !(branch && matchesAny(branches, [branch]))) return false;
  if (jobs?.length && !(job && matchesAny(jobs, [job, job.split(' (')[0] ?? job]))) return false;
  if (since === undefined && until === undefined) return true;
  const time = timeOf(record);
  return time !== null && time >= (since ?? time) && time <= (until ?? time);
}
