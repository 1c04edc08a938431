import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const CORE_PATTERN = '/proc/sys/kernel/core_pattern';

/** Where a path of the operating system really is. `DEJAFAIL_SYSTEM_ROOT` puts a folder in place of `/`. */
export function systemPath(path: string): string {
  return join(process.env.DEJAFAIL_SYSTEM_ROOT || '/', path);
}

/** One line of `/proc/sys`; null where the system has no such setting. */
export function kernelSetting(path: string): string | null {
  try {
    return readFileSync(systemPath(path), 'utf8').trim();
  } catch {
    return null;
  }
}

export function inContainer(): boolean {
  return ['/.dockerenv', '/run/.containerenv', '/run/secrets/kubernetes.io'].some((path) =>
    existsSync(systemPath(path)),
  );
}

/** `command`, run as root and never asking for a password. `DEJAFAIL_SUDO` names a program to use in place of sudo. */
export function asRoot(command: readonly string[]): string[] {
  const { DEJAFAIL_SUDO, DEJAFAIL_SYSTEM_ROOT } = process.env;
  if (DEJAFAIL_SUDO) return [DEJAFAIL_SUDO, '-n', ...command];
  return DEJAFAIL_SYSTEM_ROOT || process.getuid?.() === 0 ? [...command] : ['sudo', '-n', ...command];
}
