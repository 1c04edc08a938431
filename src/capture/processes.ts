import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { uptime } from 'node:os';

export interface LiveProcess {
  pid: number;
  parent: number;
  session: number;
  /** Cut to 15 characters by the kernel, and the process may have changed it. */
  name: string;
  /** In epoch milliseconds. */
  started: number;
}

const TICK_MS = 10;

/** A file of `/proc/PID`; empty if the process has gone or is not ours to read. */
export function processFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    return '';
  }
}

export function executableOf(pid: number): string | null {
  try {
    return readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, '');
  } catch {
    return null;
  }
}

/** Null for a process that has ended, reaped or not. */
export function liveProcess(pid: number): LiveProcess | null {
  const stat = processFile(pid, 'stat');
  // The name may hold spaces and parentheses.
  const close = stat.lastIndexOf(')');
  const fields = stat.slice(close + 2).split(' ');
  // A process whose first thread has left is shown as a zombie while the others run.
  if (close < 0 || (fields[0] === 'Z' && fields[17] === '1')) return null;
  return {
    pid,
    parent: Number(fields[1]),
    session: Number(fields[3]),
    name: stat.slice(stat.indexOf('(') + 1, close),
    started: Date.now() - uptime() * 1000 + Number(fields[19]) * TICK_MS,
  };
}

/** Empty where there is no `/proc`. */
export function liveProcesses(): LiveProcess[] {
  if (process.platform !== 'linux') return [];
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? (liveProcess(Number(name)) ?? []) : []));
}

/**
 * What a command started, parents first. The command leads a session; a daemon that left both that and its parent
 * is still known by `marker`, a `NAME=VALUE` that it inherited.
 */
export function processTree(leader: number, marker: string): LiveProcess[] {
  const all = liveProcesses();
  const marked = (pid: number): boolean => `\0${processFile(pid, 'environ')}`.includes(`\0${marker}\0`);
  const tree = new Set(all.filter(({ pid, session }) => session === leader || marked(pid)));
  for (const member of tree) {
    for (const other of all) if (other.parent === member.pid) tree.add(other);
  }
  return [...tree].sort((a, b) => a.pid - b.pid);
}

/** False if the process has gone or is not ours. A negative `pid` stands for a process group. */
export function sendSignal(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
