import { spawnSync } from 'node:child_process';
import type { Failure } from '../../model/failure.js';
import type { EvidenceFile, Findings } from '../../model/findings.js';
import type { Logger } from '../../model/logger.js';
import { parseGdbSession } from '../../traces/gdb.js';
import type { CoreOptions } from './options.js';
import { crashFailure, readBacktrace, unreadableFailure } from './read-backtrace.js';

export interface CoreRequest {
  dir: string;
  cores: readonly EvidenceFile[];
  backtraces: readonly EvidenceFile[];
  /** Absolute paths that the user named. */
  binaries: readonly string[];
  /** Absolute paths of everything that discovery walked. */
  workspaceFiles: () => readonly string[];
  since?: number | null | undefined;
  options?: CoreOptions | undefined;
  log: Logger;
}

function readCore(file: EvidenceFile): Failure {
  const gdb = (...args: string[]): string =>
    spawnSync('gdb', ['-nx', '-batch', '-iex', 'set auto-load off', '-iex', 'set debuginfod enabled off', ...args], {
      encoding: 'utf8',
    }).stdout ?? '';
  const binary = /0x0 +(\/.*)/.exec(gdb('-c', file.path, '-ex', 'info proc mappings'))?.[1];
  const session = binary && parseGdbSession(gdb('-ex', 'thread apply all bt full 256', binary, file.path));
  if (!session) return unreadableFailure(file.name, 'gdb gave no backtrace.');
  Object.assign(session.crash, { binary, localBinary: binary, time: file.modified });
  return crashFailure(file.name, session);
}

export async function readCores(request: CoreRequest): Promise<Findings> {
  return {
    failures: [...request.cores.map(readCore), ...request.backtraces.flatMap(readBacktrace)],
    warnings: [],
    gaps: [],
  };
}
