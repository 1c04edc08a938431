import type { Frame } from '../../model/frame.js';
import { findLastLine, frameAt, MAX_STACK_FRAMES, type Trace, toMessage } from '../trace.js';
import { plainSymbol } from './symbol.js';

const HEADING = /^\s*(?:Call [Tt]race|KDB: stack backtrace):$/;
// Linux: ` ring_pop+0x2d/0x870 [shop]`, with `? ` before a stale address. FreeBSD: `ring_pop() at ring_pop+0x2d/frame 0xfe`.
const FRAME = /^\s*(?:\[<[0-9a-f]+>\] )?(\? )?(?:\w+\(\) at )?([\w.]+)\+0x[0-9a-f]+\/(?:frame )?0x[0-9a-f]+\b/;
const CONTEXT_MARK = /^\s*<\/?(?:TASK|IRQ|NMI)>$/;
/** Every report has these on top, as it prints the stack or as its task waits. */
const REPORTING =
  /^(?:\w*(?:show|dump)_?(?:stack|backtrace)\w*|db_trace_self\w*|_*(?:io_)?schedule\w*|__switch_to|\w*panic)$/;
const REASON =
  /\bBUG\b|blocked for more than|^\s*(?:Kernel panic|panic:|PANIC|WARNING: CPU|general protection fault|Unable to handle kernel)|\) failed\b/;
/** The registers and the list of modules stand between a reason and its stack. */
const MAX_REASON_DISTANCE = 40;

function readStack(lines: readonly string[], from: number): { frames: Frame[]; end: number } {
  const frames: Frame[] = [];
  let end = from;
  for (; end < lines.length; end++) {
    const [, stale, symbol] = FRAME.exec(lines[end] ?? '') ?? [];
    if (!symbol && !CONTEXT_MARK.test(lines[end] ?? '')) break;
    if (!symbol || stale || frames.length === MAX_STACK_FRAMES) continue;
    if (frames.length > 0 || !REPORTING.test(symbol)) frames.push(frameAt(plainSymbol(symbol)));
  }
  return { frames, end };
}

/** The stacks in a kernel's log. None counts as a crash, since a job may print that log for what another one left in it. */
export function kernelTraces(lines: readonly string[]): Trace[] {
  const traces: Trace[] = [];
  for (const [at, line] of lines.entries()) {
    const stack = HEADING.test(line) ? readStack(lines, at + 1) : null;
    if (!stack?.frames.length) continue;
    const floor = Math.max(traces.at(-1)?.end ?? 0, at - MAX_REASON_DISTANCE);
    let reason = findLastLine(lines, floor, at, REASON);
    // A failed assertion is printed just above the panic that it causes.
    if (reason > floor && REASON.test(lines[reason - 1] ?? '')) reason--;
    const message = toMessage([lines[reason]?.replace(/^\s*(?:INFO|panic): /, '') ?? '']);
    traces.push({ type: null, message, start: reason < 0 ? at : reason, ...stack });
  }
  return traces;
}
