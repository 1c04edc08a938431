import type { Failure } from '../model/failure.js';
import type { Frame } from '../model/frame.js';
import { clip } from '../model/text.js';
import type { GdbSession } from './gdb.js';
import { describeSignal } from './gdb-signals.js';
import { blockedThreads, isProgramFrame, recursionCycle } from './gdb-stacks.js';

/** Without the fault's address, a segmentation fault this deep in a recursion is taken for a stack overflow. */
const OVERFLOW_DEPTH = 1000;
const MAX_DETAIL_LENGTH = 200;
const MAX_PLACES_NAMED = 8;

/** What a core adds to gdb's backtrace. */
export interface CrashClues {
  /** What the C library said as it aborted. */
  abortMessage?: string | null;
  overflowed?: boolean;
  statementAt?: (frame: Frame) => string | null;
}

type Description = Pick<Failure, 'type' | 'message' | 'frames'>;

function describeHang({ crash, assertion }: GdbSession): Description {
  const blocked = blockedThreads(crash.threads);
  const places = [...new Set(blocked.flatMap(({ frames }) => frames.find(isProgramFrame)?.function ?? []))].sort();
  const where = places.length > 0 ? ` in ${places.slice(0, MAX_PLACES_NAMED).join(', ')}` : '';
  const after = assertion ? ` after: Assertion \`${assertion}' failed.` : '';
  return { type: 'hang', message: `Hung${where}${after}`, frames: blocked[0]?.frames ?? [] };
}

/**
 * Names what went wrong with source text alone, never a value: "Assertion `n > 0' failed.",
 * "Segmentation fault at: return ring->head;", "Stack overflow", "Hung in flush, rotate".
 */
export function describeCrash(session: GdbSession, clues: CrashClues = {}): Description {
  const { crash, assertion, statement, depth } = session;
  if (crash.hang) return describeHang(session);
  const type = crash.signal;
  const frames = crash.threads[0]?.frames ?? [];
  if (clues.overflowed ?? (type === 'SIGSEGV' && depth >= OVERFLOW_DEPTH)) {
    const cycle = recursionCycle(frames);
    if (cycle) return { type, message: 'Stack overflow', frames: cycle };
  }
  const said = clues.abortMessage ?? (assertion && `Assertion \`${assertion}' failed.`);
  if (said) return { type, message: clip(said, 2 * MAX_DETAIL_LENGTH), frames };

  const own = frames.find(isProgramFrame);
  const printed = own === frames[0] && !statement?.includes('No such file or directory') ? statement : null;
  const source = own && (clues.statementAt ? clues.statementAt(own) : printed);
  const what = type ? describeSignal(type) : 'Crashed';
  return { type, message: source ? `${what} at: ${clip(source, MAX_DETAIL_LENGTH)}` : what, frames };
}
