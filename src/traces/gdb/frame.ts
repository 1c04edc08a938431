import type { Frame } from '../../model/frame.js';
import { withoutArguments } from '../native/symbol.js';

/** One `#3 0x… in name (arguments) at file:line` record. */
export interface GdbFrame {
  level: number;
  frame: Frame;
  /** The text between the parentheses. It holds values, so it must not be shown. */
  privateArguments: string;
}

export const SIGNAL_HANDLER = '<signal handler called>';

const START = /^\s{0,16}#(\d{1,9})\s{1,16}(?:0x[0-9a-f]{1,16} in\s{1,4})?(?=\S)/i;
// A C++ name has parentheses of its own: `std::function<void ()>::operator()(int) const (this=0x1) at a.h:3`.
const ARGUMENTS = / \((?: ?[\w#@$.:~\u0080-\uffff]{1,200}=|<error |\.\.\.\)|\)(?= at | from |$)|$)/;
const CLONE_SUFFIX = / \[clone [^\]]{1,80}\]|\[abi:\w{1,40}\]|\.(?:isra|constprop|part|cold|lto_priv)\b(?:\.\d+)?/g;
const MAX_NAME_LENGTH = 4096;

/** `ns::load(int) const` gives `ns::load`; gdb prints the types only where it has no debug information. */
function plainName(text: string): string | null {
  const name = text.slice(0, MAX_NAME_LENGTH).replace(CLONE_SUFFIX, '').trim();
  return name === '??' || name === '' ? null : withoutArguments(name);
}

/** Where the argument list closes. Strings are skipped, so that no value can pass for a file name. */
function closingParenthesis(text: string, open: number): number {
  let depth = 0;
  let quoted = false;
  for (let at = open; at < text.length; at++) {
    const character = text[at];
    if (quoted) {
      if (character === '\\') at++;
      else if (character === '"') quoted = false;
    } else if (character === "'" && text[at + 2] === "'") at += 2;
    else if (character === '"') quoted = true;
    else if (character === '(') depth++;
    else if (character === ')' && --depth === 0) return at;
  }
  return -1;
}

function withPlace(name: string | null, place: string): Frame {
  const source = /^ at ([^"]{1,4096}?):(\d{1,9})(?:\s|$)/.exec(place);
  if (source) return { function: name, file: source[1] ?? null, line: Number(source[2]) };
  const module = /^ from ([^"]{1,4096})$/.exec(place)?.[1];
  return { function: name, file: null, line: null, ...(module ? { module } : {}) };
}

export function startsGdbFrame(line: string): boolean {
  return START.test(line);
}

/** Null for anything else, the frames of sanitizers included. `text` is one record, with wrapped lines joined. */
export function parseGdbFrame(text: string): GdbFrame | null {
  const start = START.exec(text);
  if (!start) return null;
  const level = Number(start[1]);
  const rest = text.slice(start[0].length).trimEnd();
  if (rest.startsWith(SIGNAL_HANDLER)) return { level, frame: withPlace(SIGNAL_HANDLER, ''), privateArguments: '' };

  const open = rest.search(ARGUMENTS);
  if (open < 0) {
    // People delete the arguments before they paste.
    const bare = /^([\w:~.]{1,400})( at \S+:\d+| from \S+)$/.exec(rest);
    return bare && { level, frame: withPlace(plainName(bare[1] ?? ''), bare[2] ?? ''), privateArguments: '' };
  }
  const close = closingParenthesis(rest, open);
  const frame = withPlace(plainName(rest.slice(0, open)), close < 0 ? '' : rest.slice(close + 1));
  return { level, frame, privateArguments: rest.slice(open + 2, close < 0 ? undefined : close) };
}

/** Whether gdb wrapped this record, so that `next` belongs to it. Locals, which also follow, are `name = value`. */
export function continuesGdbFrame(previous: string, next: string): boolean {
  return (
    /^\s{0,16}(?:at \S.{0,4096}:\d+\s{0,4}$|from \S)/.test(next) ||
    (/[(,]\s{0,4}$/.test(previous.slice(-5)) && /^\s/.test(next))
  );
}
