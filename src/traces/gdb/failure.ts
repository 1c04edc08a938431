import type { Crash } from '../../model/crash.js';
import type { Failure } from '../../model/failure.js';
import type { Frame } from '../../model/frame.js';
import { clip } from '../../model/text.js';
import type { GdbSession } from './gdb.js';
import { describeSignal } from './signals.js';
import { blockedThreads, isProgramFrame, recursionCycle, withoutCrashHandler } from './stacks.js';

/** Without the fault's address, a segmentation fault this deep in a recursion is taken for a stack overflow. */
const OVERFLOW_DEPTH = 1000;
const MAX_DETAIL_LENGTH = 200;
const MAX_PLACES_NAMED = 8;
const GIVES_UP = /abort|fatal|panic|assert|(?:^|_|::)(?:die|bug|fail(?:ed|ure)?)(?:$|_)/i;

/** What a core adds to gdb's backtrace. */
export interface CrashClues {
  /** What the C library said as it aborted. */
  abortMessage?: string | null;
  overflowed?: boolean;
  statementAt?: (frame: Frame) => string | null;
}

type Description = Pick<Failure, 'type' | 'message' | 'frames'>;

function describeHang({ threads }: Crash, lastWords: string | null): Description {
  const stacks = blockedThreads(threads).map(({ frames }) => withoutCrashHandler(frames, true));
  const places = [...new Set(stacks.flatMap((frames) => frames.find(isProgramFrame)?.function ?? []))].sort();
  const where = places.length > 0 ? ` in ${places.slice(0, MAX_PLACES_NAMED).join(', ')}` : '';
  return { type: 'hang', message: `Hung${where}${lastWords ? ` after: ${lastWords}` : ''}`, frames: stacks[0] ?? [] };
}

/** The frame whose statement failed. All that a `fatal()` does is abort, so there it is the caller's. */
function failingFrame(frames: readonly Frame[], signal: string | null): Frame | undefined {
  const own = frames.filter(isProgramFrame);
  return (signal === 'SIGABRT' && own.find((frame) => !GIVES_UP.test(frame.function ?? ''))) || own[0];
}

/**
 * Names what went wrong with source text alone, never a value: "Assertion `n > 0' failed.",
 * "Segmentation fault at: return ring->head;", "Stack overflow", "Hung in flush, rotate".
 */
export function describeCrash(session: GdbSession, clues: CrashClues = {}): Description {
  const { crash, assertion, statement, depth } = session;
  const lastWords = clues.abortMessage ?? (assertion && `Assertion \`${assertion}' failed.`);
  const said = lastWords && clip(lastWords, 2 * MAX_DETAIL_LENGTH);
  if (crash.hang) return describeHang(crash, said);
  const type = crash.signal;
  const frames = withoutCrashHandler(crash.threads[0]?.frames ?? [], false);
  // Rust catches the fault, and aborts if it was the stack running out.
  const caught = crash.threads[0]?.frames.some((frame) => frame.function?.includes('stack_overflow::'));
  if (caught || (clues.overflowed ?? (type === 'SIGSEGV' && depth >= OVERFLOW_DEPTH))) {
    const cycle = recursionCycle(frames);
    if (cycle) return { type, message: 'Stack overflow', frames: cycle };
  }
  if (said) return { type, message: said, frames };

  const own = failingFrame(frames, type);
  const printed = own === crash.threads[0]?.frames[0] && !statement?.includes('No such file') ? statement : null;
  const source = own && (clues.statementAt ? clues.statementAt(own) : printed);
  const what = type ? describeSignal(type) : 'Crashed';
  return { type, message: source ? `${what} at: ${clip(source, MAX_DETAIL_LENGTH)}` : what, frames };
}
