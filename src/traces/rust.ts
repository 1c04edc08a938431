import type { Frame } from '../model/frame.js';
import {
  endOfBlock,
  findLastLine,
  frameAt,
  MAX_MESSAGE_LINES,
  MAX_STACK_FRAMES,
  type Trace,
  type TraceFormat,
  toMessage,
} from './trace.js';

const PANIC = /thread '([^']*)'(?: \(\d+\))? panicked at (.*)/;
const PLACE = /^(.+):(\d+):\d+:?$/;
const CALL = /^\s*\d+: +(?:0x[0-9a-f]+ - )?(\S.*)$/;
const CALL_PLACE = /^\s*at (.+?):(\d+)(?::\d+)?$/;
const MESSAGE_END = /^\s*(?:$|note: |[Ss]tack backtrace:|thread '|test \S+ \.\.\. |---- |failures:|FAILED$|error: )/;
/** A program that has printed its error may panic only to unwind. */
const SAYS_NOTHING = /^(?:Box<(?:dyn )?Any>|explicit panic)$/;
const MAX_REASON_DISTANCE = 12;
const RUNTIME = /^<?(?:std|core|alloc|__rustc)::|^rust_begin_unwind|^__rust/;

/** Without the hash, the crate's disambiguator and the type arguments, which change with the compiler. */
export function rustName(symbol: string): string {
  return symbol.replace(/::h[0-9a-f]{16}$|\[[0-9a-f]{8,16}\]/g, '').replace(/::<(?!impl ).*/, '');
}

function readBacktrace(lines: readonly string[], from: number): { frames: Frame[]; end: number } {
  const frames: Frame[] = [];
  let end = from;
  for (; end < lines.length; end++) {
    const line = lines[end] ?? '';
    const [call, place, last] = [CALL.exec(line), CALL_PLACE.exec(line), frames.at(-1)];
    if (call) frames.push(frameAt(rustName(call[1] ?? '')));
    else if (!place) break;
    else if (last?.file === null)
      frames[frames.length - 1] = frameAt(last.function, place[1]?.replace(/^\.\//, ''), place[2]);
  }
  return { frames: frames.slice(0, MAX_STACK_FRAMES), end };
}

/** The panic's own place is exact, where the backtrace may have no files or be missing. */
function withPlace(frames: Frame[], place: Frame): Frame[] {
  if (frames.some((frame) => frame.line === place.line && frame.file?.endsWith(place.file ?? ''))) return frames;
  const own = frames.findIndex((frame) => !RUNTIME.test(frame.function ?? ''));
  const caller = frames[own];
  if (caller?.file === null) return frames.with(own, { ...place, function: caller.function });
  return caller ? frames : [...frames, place];
}

function readPanic(lines: readonly string[], start: number, thread: string, rest: string): Trace {
  let end = endOfBlock(lines, start + 1, MAX_MESSAGE_LINES, MESSAGE_END);
  let said = lines.slice(start + 1, end);
  let where = rest;
  // Before Rust 1.73: `panicked at 'message', src/lib.rs:2:18`.
  if (rest.startsWith("'")) {
    said = [rest.slice(1), ...said];
    const last = said.findIndex((line) => /', \S+:\d+:\d+$/.test(line));
    const cut = said[last]?.lastIndexOf("', ") ?? 0;
    where = said[last]?.slice(cut + 3) ?? '';
    if (last >= 0) [said, end] = [[...said.slice(0, last), said[last]?.slice(0, cut) ?? ''], start + last + 1];
  }
  const heading = endOfBlock(lines, end, 3, /^\s*(?:stack backtrace:|thread ')/i);
  const backtrace = /backtrace:/.test(lines[heading] ?? '') ? readBacktrace(lines, heading + 1) : { frames: [], end };
  const place = PLACE.exec(where.trim());
  const frames = place ? withPlace(backtrace.frames, frameAt(null, place[1], place[2])) : backtrace.frames;
  const own = toMessage(said) || 'panicked';
  const reason = SAYS_NOTHING.test(own) ? findLastLine(lines, start - MAX_REASON_DISTANCE, start, /^error\b/) : -1;
  const message = reason < 0 ? own : toMessage([lines[reason] ?? '']);
  const trace: Trace = { type: null, message, frames, start: reason < 0 ? start : reason, end: backtrace.end };
  // The test harness names each thread after its test.
  return /^\w+(?:::\w+)+$|^test_\w+$/.test(thread) ? { ...trace, test: thread } : trace;
}

export const rust: TraceFormat = {
  clues: [' panicked at ', 'tack backtrace:'],
  read(lines) {
    const traces: Trace[] = [];
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] ?? '';
      const panic = PANIC.exec(line);
      if (panic) traces.push(readPanic(lines, at, panic[1] ?? '', panic[2] ?? ''));
      else if (/^\s*stack backtrace:$/i.test(line) && CALL.test(lines[at + 1] ?? '')) {
        // An abort or an error of anyhow says why just above.
        const above = findLastLine(lines, Math.max(traces.at(-1)?.end ?? 0, at - 2), at, /\S/);
        const message = toMessage([lines[above] ?? '']);
        traces.push({ type: null, message, start: above < 0 ? at : above, ...readBacktrace(lines, at + 1) });
      } else continue;
      at = (traces.at(-1) as Trace).end - 1;
    }
    return traces;
  },
};
