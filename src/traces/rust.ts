import type { Frame } from '../model/frame.js';
import {
  endOfBlock,
  findLastLine,
  frameAt,
  MAX_MESSAGE_LINES,
  MAX_STACK_FRAMES,
  printedCrash,
  type Trace,
  type TraceFormat,
  toMessage,
} from './trace.js';

/** A hook that prints the panic itself leaves out the thread. */
const PANIC = /(?:thread '([^']*)'(?: \(\d+\))? |^\s*)panicked at (.*)/;
const PLACE = /^(.+):(\d+):\d+:?$/;
const CALL = /^\s*\d+: +(?:0x[0-9a-f]+ - )?(\S.*)$/;
const CALL_PLACE = /^\s*at (.+?):(\d+)(?::\d+)?$/;
const CAUSES = /^\s*Caused by[^:]{0,60}:$/;
const NUMBERED_CAUSE = /^\s+\d+: /;
/** cargo lists the causes of its own error in the same way. */
const ABOUT_PROCESS = /^\s*process didn't exit successfully/;
const FIRST_CALL = /^\s*0: +(?:0x[0-9a-f]+ - )?[\w<]+(?:::|_)\S/;
/** A logger that keeps each record on one line escapes the line breaks of a backtrace. */
const LOGGED_BACKTRACE = /" *(0: (?:[^"\\]|\\.)*)/;
const QUOTED = /(?<!\\)"((?:[^"\\]|\\.)*)"/g;
const MESSAGE_END =
  /^\s*(?:$|0: +[\w<]+::|note: |[Ss]tack backtrace:|thread '|test \S+ \.\.\. |---- |failures:|thread (?:panicked|caused) |FAILED$|error: |Cancell?ing due to )/;
/** A program that has printed its error may panic only to unwind. */
const SAYS_NOTHING = /^(?:Box<(?:dyn )?Any>|explicit panic)$/;
const MAX_REASON_DISTANCE = 12;
const OVERFLOW = /thread '([^']*)'(?: \(\d+\))? has overflowed its stack/;
const ABORTING = /^\s*thread (?:panicked while p\w+(?: panic)?|caused non-unwinding panic)\. aborting/;
/** Before Rust 1.66, the harness failed a test that returned an error with an assertion of its own. */
export const RETURNED_ERROR = /the test returned a termination value/;
/** Where libtest and nextest name a test. */
const NAMES_A_TEST = /^\s*(?:test (\w+) \.\.\. |---- (\w+) stdout |.{0,40}(?:FAIL \[.{1,30}\]|STDERR:) +\S+ (\w+))/;
/** A path, or a sentence. The names that programs give their own threads are short, since Linux keeps 15 bytes. */
const LIKE_A_TEST = /^\w+(?:::\w+)+$|^test_\w+$|^(?=.{16})[a-z]\w*_[a-z]+$/;
const ESCAPES: Readonly<Record<string, string>> = { LT: '<', GT: '>', C: ',', RF: '&', BP: '*', LP: '(', RP: ')' };
const RUNTIME = /^<?(?:std|core|alloc|__rustc)::|^rust_begin_unwind|^__rust/;

/** A demangler for C++ leaves the escapes in a symbol of Rust. */
function unescaped(symbol: string): string {
  if (!symbol.includes('$')) return symbol;
  return symbol
    .replace(/(^|::)_\$/g, '$1$')
    .replaceAll('..', '::')
    .replace(/\$u([0-9a-f]{2})\$|\$([A-Z]{1,2})\$/g, (escaped, code, name) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[name] ?? escaped),
    );
}

/** Without the hash, the crate's disambiguator and the type arguments, which change with the compiler, or macOS's underscore. */
export function rustName(symbol: string): string {
  return unescaped(symbol)
    .replace(/^_(?=rust_begin_unwind)/, '')
    .replace(/::h[0-9a-f]{16}$|\[[0-9a-f]{8,16}\]/g, '')
    .replace(/::<(?!impl ).*/, '');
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

function withRootCause(said: string[]): string[] {
  const list = said.findIndex((line) => CAUSES.test(line));
  const causes = said.slice(list + 1);
  if (list < 0 || causes.length === 0) return said;
  const last = NUMBERED_CAUSE.test(causes[0] ?? '') ? causes.findLastIndex((line) => NUMBERED_CAUSE.test(line)) : 0;
  const [root = '', ...more] = causes.slice(last);
  const outer = said.slice(0, list).filter(Boolean);
  return [...outer, `Caused by: ${root.replace(NUMBERED_CAUSE, '').trim()}`, ...more];
}

function readPanic(lines: readonly string[], start: number, rest: string): Trace {
  // A message may begin with a line break.
  const from = rest.endsWith(':') && lines[start + 1]?.trim() === '' ? start + 2 : start + 1;
  let end = endOfBlock(lines, from, MAX_MESSAGE_LINES, MESSAGE_END);
  // An error of anyhow that was unwrapped lists its causes after a blank line.
  if (lines[end]?.trim() === '' && CAUSES.test(lines[end + 1] ?? '') && !ABOUT_PROCESS.test(lines[end + 2] ?? ''))
    end = endOfBlock(lines, end + 1, MAX_MESSAGE_LINES, MESSAGE_END);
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
  const first = FIRST_CALL.test(lines[end] ?? '') ? end : /backtrace:/.test(lines[heading] ?? '') ? heading + 1 : -1;
  const backtrace = first < 0 ? { frames: [], end } : readBacktrace(lines, first);
  const place = PLACE.exec(where.trim());
  const frames = place ? withPlace(backtrace.frames, frameAt(null, place[1], place[2])) : backtrace.frames;
  const own = toMessage(withRootCause(said)) || 'panicked';
  const explained = SAYS_NOTHING.test(own) || RETURNED_ERROR.test(own);
  const reason = explained ? findLastLine(lines, start - MAX_REASON_DISTANCE, start, /^(?:error\b|Error: )/) : -1;
  if (reason < 0) return { type: null, message: own, frames, start, end: backtrace.end };
  const message = toMessage([lines[reason] ?? '']);
  return { type: null, message, frames: RETURNED_ERROR.test(own) ? [] : frames, start: reason, end: backtrace.end };
}

/** An abort says why just above its backtrace; an error of anyhow lists its causes in between. */
function readCaptioned(lines: readonly string[], at: number, floor: number): Trace {
  const error = findLastLine(lines, Math.max(floor, at - MAX_REASON_DISTANCE), at, /^\s*Error: /);
  const chained = error >= 0 && lines.slice(error, at).some((line) => line.trim() === 'Caused by:');
  const above = chained ? error : findLastLine(lines, Math.max(floor, at - 2), at, /\S/);
  const start = above < 0 ? at : above;
  return { type: null, message: toMessage(lines.slice(start, at)), start, ...readBacktrace(lines, at + 1) };
}

/** The causes that anyhow lists below an error, the root cause last. */
function readCauses(lines: readonly string[], at: number, floor: number): Trace | null {
  const start = findLastLine(lines, Math.max(floor, at - 2), at, /\S/);
  const end = endOfBlock(lines, at + 1, MAX_MESSAGE_LINES, /^(?!\s+\S)/);
  const numbered = NUMBERED_CAUSE.test(lines[at + 1] ?? '');
  const backtrace = endOfBlock(lines, end, 2, /^\s*Stack backtrace:$/) < Math.min(end + 2, lines.length);
  if (start < 0 || lines[at - 1]?.trim() || backtrace || (!numbered && !/^\s*Error: /.test(lines[start] ?? '')))
    return null;
  return { type: null, message: toMessage(withRootCause(lines.slice(start, end))), frames: [], start, end };
}

/** A panic that a hook has logged, with its message in the last quoted sentence before the backtrace. */
function readLogged(line: string, start: number): Trace | null {
  const logged = LOGGED_BACKTRACE.exec(line);
  if (!logged) return null;
  const { frames } = readBacktrace(logged[1]?.split('\\n') ?? [], 0);
  const raised = frames.findIndex((frame) => /panicking::/.test(frame.function ?? ''));
  const quoted = [...line.slice(0, logged.index).matchAll(QUOTED)].map(([, text = '']) => text);
  const said = quoted.findLast((text) => text.includes(' '))?.replaceAll('\\"', '"');
  if (!said || raised < 0) return null;
  return { type: null, message: toMessage(said.split('\\n')), frames: frames.slice(raised), start, end: start + 1 };
}

function aborted(trace: Trace, lines: readonly string[], end: number): Trace {
  const threads = trace.frames.length > 0 ? [{ frames: trace.frames }] : [];
  const crash = printedCrash({ signal: 'SIGABRT', threads, privateText: lines.slice(trace.start, end).join('\n') });
  return { ...trace, end, crash, fatal: true };
}

export const rust: TraceFormat = {
  clues: ['panicked at ', 'panicking::', 'tack backtrace:', ' has overflowed its stack', 'Caused by:\n'],
  read(lines) {
    const traces: Trace[] = [];
    const threads: (string | undefined)[] = [];
    const tests = new Set(lines.flatMap((line) => NAMES_A_TEST.exec(line)?.slice(1) ?? []));
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] ?? '';
      const [, thread, rest] = PANIC.exec(line) ?? OVERFLOW.exec(line) ?? [];
      if (ABORTING.test(line) && threads.at(-1) !== undefined) {
        // The thread's later panics came of unwinding from its first.
        const first = threads.findLastIndex((other) => other !== threads.at(-1)) + 1;
        traces.splice(first, Infinity, aborted(traces[first] as Trace, lines, at + 1));
        threads.splice(first, Infinity, undefined);
        continue;
      }
      let trace: Trace | null = null;
      if (rest !== undefined) trace = readPanic(lines, at, rest);
      else if (thread !== undefined)
        trace = aborted({ type: null, message: 'stack overflow', frames: [], start: at, end: at }, lines, at + 1);
      else if (/^\s*stack backtrace:$/i.test(line) && CALL.test(lines[at + 1] ?? ''))
        trace = readCaptioned(lines, at, traces.at(-1)?.end ?? 0);
      else if (line.trim() === 'Caused by:') trace = readCauses(lines, at, traces.at(-1)?.end ?? 0);
      else if (line.includes('panicking::')) trace = readLogged(line, at);
      if (!trace) continue;
      // The test harness names each thread after its test.
      traces.push(thread && (tests.has(thread) || LIKE_A_TEST.test(thread)) ? { ...trace, test: thread } : trace);
      threads.push(thread);
      at = trace.end - 1;
    }
    return traces;
  },
};
