import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { CORE_PATTERN, inContainer, kernelSetting } from './machine.js';

export const OTHER_PLATFORM =
  'Cores are read on Linux only. Have the tests print their stack (a sanitizer does), and it is read from the log.';

/** This process's limits on the size of a core, in bytes or `unlimited`. */
export function coreLimits(): { soft: string; hard: string } | null {
  try {
    const [, soft, hard] = /^Max core file size +(\S+) +(\S+)/m.exec(readFileSync('/proc/self/limits', 'utf8')) ?? [];
    return soft && hard ? { soft, hard } : null;
  } catch {
    return null;
  }
}

function patternCause(pattern: string): string | null {
  if (pattern === '') return 'core_pattern is empty, which turns cores off.';
  if (pattern.startsWith('/')) {
    return `core_pattern is "${pattern}": the process must be able to write in ${dirname(pattern)}, which a container needs mounted.`;
  }
  if (!/^[|@]/.test(pattern)) {
    return `core_pattern is "${pattern}", so a core goes to the process's working folder, which may be read-only or outside the workspace.`;
  }
  const handler = pattern.slice(1).split(' ')[0];
  if (inContainer()) return `core_pattern hands cores to ${handler} on the container's host. Set it to a path there.`;
  const habit = pattern.includes('apport') ? ', which keeps one report a program and may skip unpackaged ones' : '';
  return `core_pattern hands cores to ${handler}${habit}. The set-up step (mode: setup) has them written to a folder.`;
}

/** What on this machine can keep a crash from leaving a core. `limit` is the one that the process ran under. */
export function whyNoCore(limit = coreLimits()?.soft): string {
  const pattern = kernelSetting(CORE_PATTERN);
  if (process.platform !== 'linux' || pattern === null) return OTHER_PLATFORM;
  if (limit === '0' && !/^[|@]/.test(pattern)) {
    return 'The core size limit is 0. Add the set-up step (mode: setup), use "dejafail run", or run "ulimit -c unlimited" before the tests. In a container, pass --ulimit core=-1.';
  }
  const setuid =
    kernelSetting('/proc/sys/fs/suid_dumpable') === '0' &&
    'fs.suid_dumpable is 0, so a process that changed its user leaves none: "sudo sysctl fs.suid_dumpable=2" allows it.';
  return [patternCause(pattern), setuid].filter(Boolean).join(' ');
}
