import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../../model/errors.js';
import type { EvidenceFile } from '../../model/findings.js';
import { readHead } from '../chunks.js';
import { CORE_PATTERN, kernelSetting, systemPath } from './machine.js';
import { sniffCore } from './sniff.js';

/** Where set-up has the kernel write cores. Every user can reach it, which is not so for the runner's home. */
export const CORE_FOLDER = '/var/tmp/dejafail-cores';

const HANDLER_FOLDERS = ['/var/lib/systemd/coredump', '/var/lib/apport/coredump', '/var/crash'];
const HANDLER_NAME = /^(?:systemd-coredum|apport|\(sd-parse-elf\))/;
const HANDLER_WAIT_MS = 60_000;
const POLL_MS = 200;
/** File times come from a clock that lags by up to one tick. */
export const CLOCK_SLACK_MS = 10;

function handlerIsBusy(): boolean {
  const processes = systemPath('/proc');
  return readdirSync(processes).some((pid) => {
    try {
      return /^\d+$/.test(pid) && HANDLER_NAME.test(readFileSync(join(processes, pid, 'comm'), 'utf8'));
    } catch {
      return false;
    }
  });
}

/** A handler goes on compressing a core after the process has gone. False if it is still at it when we give up. */
async function handlersFinished(): Promise<boolean> {
  for (const end = Date.now() + HANDLER_WAIT_MS; handlerIsBusy(); await sleep(POLL_MS)) {
    if (Date.now() > end) return false;
  }
  return true;
}

/** The paths that `pattern` may have produced. A component with a `%` matches whatever starts as it does. */
function expand(pattern: string, list: (folder: string) => string[]): string[] {
  const components = pattern.split('/').filter(Boolean);
  return components.reduce(
    (folders, component, at) => {
      const [prefix = ''] = component.split('%');
      // The kernel may add a process id to the last one.
      if (prefix === component && at < components.length - 1) return folders.map((folder) => join(folder, component));
      return folders.flatMap((folder) =>
        list(folder)
          .filter((name) => name.startsWith(prefix))
          .map((name) => join(folder, name)),
      );
    },
    ['/'],
  );
}

function coreAt(path: string, since: number): EvidenceFile | null {
  let file: EvidenceFile | null = null;
  try {
    const stats = lstatSync(path);
    if (!stats.isFile() || stats.mtimeMs < since) return null;
    file = { path, name: path, size: stats.size, modified: stats.mtimeMs, named: false };
    return sniffCore(path, readHead(path, 4096)) === 'core' ? file : null;
  } catch (error) {
    return codeOf(error) === 'EACCES' && /core|\.crash$/.test(path) ? file : null;
  }
}

/** The cores that this machine has stored since `since`, whoever's they are. */
export async function findSystemCores(
  since: number,
): Promise<{ cores: EvidenceFile[]; warnings: string[]; gaps: string[] }> {
  const warnings: string[] = [];
  const gaps: string[] = [];
  const pattern = kernelSetting(CORE_PATTERN) ?? '';
  if (/^[|@]/.test(pattern) && !(await handlersFinished())) {
    gaps.push(
      `The machine's core handler was still writing after ${HANDLER_WAIT_MS / 1000} s. Add the set-up step, which bypasses it.`,
    );
  }
  const list = (folder: string): string[] => {
    try {
      return readdirSync(folder);
    } catch (error) {
      if (codeOf(error) === 'EACCES')
        warnings.push(`${folder}: cores there cannot be listed. Run "sudo chmod o+rx" on it.`);
      return [];
    }
  };
  const folders = [CORE_FOLDER, ...HANDLER_FOLDERS].map(systemPath);
  const paths = new Set([
    ...(pattern.startsWith('/') ? expand(pattern, list) : []),
    ...folders.flatMap((folder) => list(folder).map((name) => join(folder, name))),
  ]);
  return { cores: [...paths].sort().flatMap((path) => coreAt(path, since) ?? []), warnings, gaps };
}
