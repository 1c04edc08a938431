import type { Frame } from '../model/frame.js';
import { type Dialect, readAtStacks } from './at-stack.js';
import { CARET } from './exception.js';
import { frameAt, type Trace, type TraceFormat } from './trace.js';

// Vitest writes `❯ load store.js:2:9` for `at load (store.js:2:9)`.
const FRAME = /^(?:at|❯) (?:async )?(.+):(\d+):\d+\)?(?: \{|,)?$/;
const PLACELESS = /^at (?:async )?([^(]+) \((?:<anonymous>|native|index \d+)\)(?: \{)?$/;
const HEADING = /^(?:Uncaught:? |Unhandled rejection |[⨯✖✗×] )?((?:[A-Z][\w$]*)?(?:Error|Exception))( \[\w+\])?(:.*|)$/;

/** What a logger, or Node's warning of a rejection, puts before an error. */
const LOGGED = /^.{0,80}?(?:\b(?:ERROR|WARN)\b.{0,60}?[:\]]|RejectionWarning:|^error:) (?=\w*Error: )/;

function frame(text: string): Frame | null {
  const match = FRAME.exec(text);
  if (!match) {
    const name = PLACELESS.exec(text)?.[1];
    return name ? frameAt(name) : null;
  }
  const call = match[1] ?? '';
  const split = text.startsWith('❯') ? call.lastIndexOf(' ') : call.indexOf(' (');
  const file = call.slice(split + 1).replace(/^\(?(?:file:\/\/(?:\/(?=\w:))?)?/, '');
  // A Rust backtrace gives its places in the same form, those in the C library included.
  if (split < 0 && /\.(?:rs|c|cc|cpp|h|S)$/.test(file)) return null;
  return frameAt(split < 0 ? null : call.slice(0, split).replace(/ \[as [^\]]{1,80}\]$/, ''), file, match[2]);
}

function heading(text: string): ReturnType<Dialect['heading']> {
  const match = HEADING.exec(text) ?? HEADING.exec(text.replace(LOGGED, ''));
  if (!match) return null;
  const [, type = '', code = '', rest] = match;
  return { type, text: type + (code === ' [Error]' ? '' : code) + rest };
}

const DIALECT: Dialect = {
  frame,
  heading,
  cause: /^(?:\[cause\]|Caused by): /,
  filler: /^\.\.\. \d+ lines matching cause|^(?:>? ?\d+ ?)?\|/,
  // An excerpt of the source, or the diff that Mocha adds.
  messageEnd: /^>? ?\d+ ?\||^\|\s+\^|^\+ expected - actual$/,
};

/** Jest leaves out the `Error: ` of a plain error on the console, and keeps it in its reports. */
function withType(trace: Trace): Trace {
  return trace.type || !trace.message ? trace : { ...trace, type: 'Error', message: `Error: ${trace.message}` };
}

/** Node and Deno quote the line that threw, above a caret. */
function withoutSource(lines: readonly string[]): string[] {
  return lines.map((line, at) => (CARET.test(line) || CARET.test(lines[at + 1] ?? '') ? '' : line));
}

export const node: TraceFormat = {
  clues: ['js:', 'ts:', 'sx:', '(node:', '.vue:', '.coffee:', '<anonymous>', ')\n    at '],
  read: (lines, alone) => readAtStacks(withoutSource(lines), alone, DIALECT).map(withType),
};
