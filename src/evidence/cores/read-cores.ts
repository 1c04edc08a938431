import type { Failure } from '../../model/failure.js';
import type { EvidenceFile, Findings } from '../../model/findings.js';
import type { Logger } from '../../model/logger.js';
import { withInterruption } from './interruption.js';
import type { CoreOptions } from './options.js';
import { readBacktrace } from './read-backtrace.js';
import { findSystemCores } from './system-cores.js';

export interface CoreRequest {
  dir: string;
  cores: readonly EvidenceFile[];
  backtraces: readonly EvidenceFile[];
  /** Absolute paths that the user named. */
  binaries: readonly string[];
  /** Absolute paths of everything that discovery walked. */
  workspaceFiles: () => readonly string[];
  /** File names of the binaries that the project's config calls daemons. */
  daemons?: readonly string[];
  since?: number | null | undefined;
  options?: CoreOptions | undefined;
  log: Logger;
}

/** `core.12.bt` beside `core.12` tells of the same crash, which counts once. */
function notYetRead(backtraces: readonly EvidenceFile[], failures: readonly Failure[]): EvidenceFile[] {
  const read = new Set(failures.flatMap(({ crash, evidence }) => (crash && evidence ? evidence.path : [])));
  return backtraces.filter(
    ({ name }) => !read.has(name.replace(/[._-](?:bt|backtrace|gdb)(?:\.txt|\.log)?$|\.txt$/, '')),
  );
}

/** One failure for each core and each saved backtrace of this job. One that cannot be read is `unreadable`. */
export async function readCores(request: CoreRequest): Promise<Findings> {
  const { since, options = {} } = request;
  const system = options.system && typeof since === 'number' ? await findSystemCores(since) : null;
  const inWorkspace = new Set(request.cores.map(({ path }) => path));
  const cores = [
    ...request.cores.map((core) => ({ ...core, foreign: false })),
    ...(system?.cores ?? []).flatMap((core) =>
      inWorkspace.has(core.path) ? [] : { ...core, foreign: options.sharedMachine ?? true },
    ),
  ];
  const { failures, warnings, gaps }: Findings =
    cores.length > 0
      ? await (await import('./read-many.js')).readMany(cores, request)
      : { failures: [], warnings: [], gaps: [] };
  if (options.ifNoCore && failures.length === 0) warnings.push(options.ifNoCore);
  if (options.death) {
    const stopped = `the command died of ${options.death}`;
    const fatal = failures.filter(({ crash }) => crash?.signal === options.death);
    for (const failure of fatal) failure.stoppedRun = stopped;
    if (fatal.length === 0) gaps.push(`Some tests may not have run, since ${stopped}.`);
  }

  const all = [...failures, ...notYetRead(request.backtraces, failures).flatMap(readBacktrace)];
  return {
    failures: options.interruption ? withInterruption(all, options.interruption) : all,
    warnings: [...(system?.warnings ?? []), ...warnings],
    gaps: [...(system?.gaps ?? []), ...gaps],
  };
}
