import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf, messageOf } from '../../model/errors.js';
import type { EvidenceFile, Findings } from '../../model/findings.js';
import type { Frame } from '../../model/frame.js';
import { baseName, count } from '../../model/text.js';
import { LONGEST_TIMER_MS } from '../../model/time.js';
import { backtraceCore, describeModule } from './backtrace-core.js';
import { dumpTime, timeInName } from './dump-time.js';
import { type CoreFile, inspectCore } from './elf/core-file.js';
import type { Module } from './elf/core-modules.js';
import { type GdbContext, runGdb } from './gdb/runner.js';
import { type MatchedModule, prepareSymbols } from './gdb/symbol-folder.js';
import { isNamedForDaemon, type JobTraits, ownerOf } from './neighbours.js';
import { ForbiddenCore, MAX_CORE_BYTES, NotACore, plainCore, UnreadableCore } from './plain-core.js';
import { unreadableFailure } from './read-backtrace.js';

/** What the reading of all cores shares. */
export interface CoreContext extends GdbContext {
  job: JobTraits;
  findGdb: (machine: number) => Promise<string>;
  statementAt: (frame: Frame) => string | null;
}

/** `foreign` cores lie outside the workspace on a shared machine, and may be another job's. */
export type FoundCore = EvidenceFile & { foreign: boolean };

type Reading = Omit<Findings, 'gaps'>;

function checkWhole(core: CoreFile | null): asserts core is CoreFile & { executable: Module } {
  const fix = 'Raise the core size limit ("ulimit -c unlimited") or free some disk.';
  if (!core) throw new UnreadableCore(`it is cut off in its header. ${fix}`);
  if (core.size < core.expectedSize) {
    const whose = core.executable ? `this core of ${baseName(core.executable.path)}` : 'it';
    throw new UnreadableCore(
      `${whose} is cut off at ${count(core.size, 'byte')} of ${count(core.expectedSize, 'byte')}. ${fix}`,
    );
  }
  if (!core.executable)
    throw new UnreadableCore('it does not say which files were mapped, so no binary can be matched to it.');
}

function remove(core: FoundCore): string[] {
  try {
    rmSync(core.path, { force: true });
    return [];
  } catch (error) {
    return [`${core.name}: cannot be deleted (${messageOf(error)}).`];
  }
}

async function symbolise(file: FoundCore, scratch: () => string, context: CoreContext): Promise<Reading> {
  const { options, job, statementAt } = context;
  const { sudo = false, maxCoreBytes: maxBytes = MAX_CORE_BYTES } = options;
  const signal = AbortSignal.timeout(Math.min(Math.max(0, Math.ceil(context.deadline - Date.now())), LONGEST_TIMER_MS));
  const plain = await plainCore(file.path, { scratch, sudo, maxBytes, signal });
  const core = inspectCore(plain.path);
  const owner = core && file.foreign ? ownerOf(core, job) : 'this job';
  if (owner === 'another job') {
    return { failures: [], warnings: [`${file.name}: this core seems to be another job's, so it was not read.`] };
  }
  checkWhole(core);
  const gdb = await context.findGdb(core.machine);

  const stats = statSync(file.path);
  const clues = { path: file.path, stats, stated: plain.time, byDebugger: core.byDebugger };
  // Files without a build id must be older than this. A download's own time is late, but the best there is.
  const latest = stats.mtimeMs || (timeInName(file.path) ?? null);
  const match = (module: Module): MatchedModule => ({ ...module, ...job.binaries.find(module, latest) });
  const executable = match(core.executable);
  if (!executable.code) {
    throw new UnreadableCore(
      `its binary ${describeModule(executable)} is missing or has been rebuilt. Keep that build in the workspace, or name it with "binaries".`,
    );
  }
  const libraries = core.libraries.map(match);
  const settings = prepareSymbols(scratch(), executable, libraries);
  const gdbOutput = await runGdb(
    { gdb, executable: executable.code, core: plain.path, settings, scratch: scratch() },
    context,
  );
  const time = dumpTime({ ...clues, ranHere: executable.code === executable.path });
  const { failure, warnings } = backtraceCore({
    name: file.name,
    core,
    executable,
    libraries,
    time,
    gdbOutput,
    statementAt,
  });
  if (options.deleteCores && owner === 'this job') warnings.push(...remove(file));
  return { failures: [failure], warnings };
}

function reasonFor(error: unknown, context: CoreContext): string {
  if (error instanceof UnreadableCore) return error.message;
  if (Date.now() >= context.deadline) return context.outOfTime;
  const full = codeOf(error) === 'ENOSPC' || codeOf(error) === 'EDQUOT';
  return full ? `the disk that holds ${tmpdir()} is full. Free some, or point TMPDIR at another.` : messageOf(error);
}

/** Never throws: a core that cannot be read is a failure that says why. */
export async function readCore(file: FoundCore, context: CoreContext): Promise<Reading> {
  let folder: string | undefined;
  const scratch = (): string => (folder ??= mkdtempSync(join(tmpdir(), 'dejafail-core-')));
  try {
    if (Date.now() >= context.deadline) throw new UnreadableCore(context.outOfTime);
    return await symbolise(file, scratch, context);
  } catch (error) {
    // Only its name suggested a core.
    if (error instanceof NotACore && !file.named) return { failures: [], warnings: [] };
    if (error instanceof ForbiddenCore && file.foreign && !isNamedForDaemon(file.path, context.job)) {
      return { failures: [], warnings: [`${file.name}: taken for another job's core, since ${error.message}`] };
    }
    const failure = unreadableFailure(file.name, reasonFor(error, context));
    // Without its file's name, each core that a crash loop leaves unread has the same cause.
    if (failure.unreadable === context.outOfTime) failure.message = `Cannot read every core: ${context.outOfTime}`;
    return { failures: [failure], warnings: [] };
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
