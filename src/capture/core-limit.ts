import { asRoot } from '../evidence/cores/machine.js';
import { runProgram } from '../evidence/cores/run-program.js';
import { liveProcess } from './processes.js';

/** GitHub's and Azure's. Each lives for one job and starts its steps, which inherit its limits. */
const WORKERS = ['Runner.Worker', 'Agent.Worker'];
const TIMEOUT_MS = 10_000;

/** Null in a container, whose steps the worker starts from outside. */
export function findWorker(): number | null {
  for (let ancestor = liveProcess(process.ppid); ancestor; ancestor = liveProcess(ancestor.parent)) {
    if (WORKERS.includes(ancestor.name)) return ancestor.pid;
  }
  return null;
}

/** Lifts the core size limit of a process. Only root can raise a hard limit. Gives what went wrong, or null. */
export async function liftCoreLimit(pid: number, mayUseRoot: boolean): Promise<string | null> {
  const command = ['prlimit', `--pid=${pid}`, '--core=unlimited:unlimited'];
  const { problem } = await runProgram(command, { timeoutMs: TIMEOUT_MS });
  return problem && mayUseRoot ? (await runProgram(asRoot(command), { timeoutMs: TIMEOUT_MS })).problem : problem;
}
