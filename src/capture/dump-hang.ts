import { availableParallelism } from 'node:os';
import { inParallel } from '../evidence/cores/in-parallel.js';
import { baseName, count } from '../model/text.js';
import { findBystanders } from './bystanders.js';
import { attachAndDump, type DumpSettings, endWithCore } from './dump-process.js';
import { executableOf, type LiveProcess, liveProcesses, processFile, sendSignal } from './processes.js';

/** For all the processes of one command. */
const HANG_BUDGET_MS = 2 * 60_000;

export interface HangDumps {
  hung: string[];
  waiting: string[];
  warnings: string[];
  /** Why no stack could be had from a process that we then made dump a core, in case that core is lost too. */
  triedCores: string | null;
}

/** The processes that run one of the binaries in `names` and began at `since` or later. */
export function findDaemons(names: readonly string[], since: number): LiveProcess[] {
  return liveProcesses().filter(({ pid, name, started }) => {
    const program = baseName(executableOf(pid) ?? processFile(pid, 'cmdline').split('\0')[0] ?? '');
    return started >= since && (names.includes(program) || names.includes(name));
  });
}

/**
 * Saves the stacks of a command's processes, which are left stopped, and of `daemons`, which are left running.
 * All stop first, so that none reacts to another's end and the stacks show one moment.
 */
export async function dumpHang(
  tree: readonly LiveProcess[],
  daemons: readonly LiveProcess[],
  settings: Omit<DumpSettings, 'deadline'>,
): Promise<HangDumps> {
  const bystanders = findBystanders(tree);
  for (const { pid } of tree) sendSignal(pid, 'SIGSTOP');
  const deadline = Date.now() + HANG_BUDGET_MS;
  const outside = daemons.filter((daemon) => !tree.some(({ pid }) => pid === daemon.pid));
  const suspects = tree.filter(({ pid }) => !bystanders.has(pid));
  const dumps: HangDumps = { hung: [], waiting: [], warnings: [], triedCores: null };
  let missed = 0;
  const queue = [...suspects, ...outside, ...tree.filter(({ pid }) => bystanders.has(pid))];
  await inParallel(queue, availableParallelism(), async (member) => {
    const waiting = bystanders.has(member.pid);
    if (Date.now() >= deadline) {
      missed += Number(!waiting);
      return;
    }
    const result = await attachAndDump(member, { ...settings, deadline });
    if ('file' in result) dumps[waiting ? 'waiting' : 'hung'].push(result.file);
    else if (suspects.includes(member) && (await endWithCore(member, deadline))) dumps.triedCores = result.problem;
    else if (!waiting) dumps.warnings.push(`No stacks of ${member.name} (process ${member.pid}): ${result.problem}`);
  });
  if (missed > 0)
    dumps.warnings.push(
      `No stacks of ${count(missed, 'process', 'processes')}: the ${HANG_BUDGET_MS / 1000} s for dumping ran out.`,
    );
  dumps.hung.sort();
  dumps.waiting.sort();
  return dumps;
}
