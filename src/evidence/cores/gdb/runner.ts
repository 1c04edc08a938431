import type { CoreOptions } from '../options.js';
import { UnreadableCore } from '../plain-core.js';
import { MAX_BACKTRACE_BYTES } from '../read-backtrace.js';
import { runProgram } from '../run-program.js';
import { GDB_TIMEOUT_MS, gdbArguments, gdbEnvironment, readGdbClues } from './command.js';

/** One core, ready for gdb. */
export interface GdbJob {
  gdb: string;
  executable: string;
  core: string;
  /** Commands that say where symbols are. */
  settings: readonly string[];
  scratch: string;
}

export interface GdbContext {
  options: CoreOptions;
  /** In epoch milliseconds. */
  deadline: number;
  /** The reason given for a core that the deadline cuts short. */
  outOfTime: string;
  /** A folder in which each gdb leaves its index of a binary's symbols for the next. Indexing is most of its work. */
  indexCache: string | null;
}

/** Gives every thread's backtrace, with values. */
export async function runGdb(job: GdbJob, context: GdbContext): Promise<string> {
  const { options, deadline, outOfTime, indexCache } = context;
  const { gdbTimeoutMs = GDB_TIMEOUT_MS, debuginfod = false } = options;
  const caching = indexCache ? [`set index-cache directory ${indexCache}`, 'set index-cache enabled on'] : [];
  const args = gdbArguments(
    [`--se=${job.executable}`, `--core=${job.core}`],
    [...job.settings, ...caching],
    debuginfod,
  );
  const timeoutMs = Math.min(gdbTimeoutMs, deadline - Date.now());
  const limits = { timeoutMs, maxBytes: MAX_BACKTRACE_BYTES, cwd: job.scratch, env: gdbEnvironment(debuginfod) };
  const { stdout, problem, exceeded } = await runProgram([job.gdb, ...args], limits);
  if (exceeded === 'time' && timeoutMs < gdbTimeoutMs) throw new UnreadableCore(outOfTime);
  if (exceeded) {
    const what =
      exceeded === 'time'
        ? `did not finish in ${gdbTimeoutMs / 1000} s`
        : `printed over ${MAX_BACKTRACE_BYTES / 2 ** 20} MiB`;
    throw new UnreadableCore(`gdb ${what}. Open the core by hand.`);
  }
  if (readGdbClues(stdout).finished) return stdout;
  // The cache only saves time, so it must never be what costs a backtrace.
  if (indexCache) return runGdb(job, { ...context, indexCache: null });
  throw new UnreadableCore(`gdb gave no whole backtrace (${problem ?? 'no reason given'}). Open the core by hand.`);
}
