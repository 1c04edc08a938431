import { baseName } from '../model/text.js';
import { executableOf, type LiveProcess, processFile } from './processes.js';

/** Programs that start others and then relay their output or wait, in a way that the kernel does not show as waiting. */
const LAUNCHER =
  /^(?:(?:ba|da|a|z|k)?sh|busybox|g?make|ninja|ctest|meson|cargo(?:-nextest)?|go|timeout|sudo|su|xargs|parallel|script|expect|mpirun|mpiexec|orterun|prterun|strace|node|java|perl|ruby|python)[\d.]*$/;
/** The far end of a pipeline, or a pause in a script. */
const FILTER = /^(?:tee|cat|tail|head|[ef]?grep|sed|[gm]?awk|ts|sort|tr|cut|wc|sleep)$/;
const WAITING_FOR_CHILD = /^(?:do_wait|kernel_wait4)/;

/** The processes of a frozen tree that are stuck only because another is. At least one is left as the cause. */
export function findBystanders(tree: readonly LiveProcess[]): Set<number> {
  const parents = new Set(tree.map(({ parent }) => parent));
  const is = (pattern: RegExp, { pid, name }: LiveProcess): boolean =>
    pattern.test(name) || pattern.test(baseName(executableOf(pid) ?? ''));
  const waits = (member: LiveProcess): boolean =>
    parents.has(member.pid) && (is(LAUNCHER, member) || WAITING_FOR_CHILD.test(processFile(member.pid, 'wchan')));
  const waiting = tree.filter(waits);
  const filters = tree.filter((member) => !waiting.includes(member) && is(FILTER, member));
  const othersRemain = waiting.length + filters.length < tree.length;
  return new Set([...waiting, ...(othersRemain ? filters : [])].map(({ pid }) => pid));
}
