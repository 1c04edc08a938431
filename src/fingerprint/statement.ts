import type { Frame } from '../model/frame.js';
import { baseName } from '../model/text.js';

// Line numbers move, so two failing statements in one function are told apart by their text.

/** The lines of the checked-out file that a frame is in, or null if there is none. */
export type SourceLines = (frame: Frame) => readonly string[] | null;

const MAX_STATEMENT_LENGTH = 300;
const NEVER_PRINTED = /\.(?:java|kt|scala|cs|rb)$/;
const MAX_CONTINUATION_LINES = 4;
const MAX_QUOTING_LENGTH = 2000;
/** Stands between the two expressions of an assertion that compares them. */
export const OPERAND_SEPARATOR = '≟';

const RSPEC_STATEMENT = /^ *Failure\/Error: (.+)/m;
/** Assertions that quote their own expression. */
const QUOTED_EXPRESSIONS: readonly RegExp[] = [
  /^Value of: (.+)/m,
  /^Expected equality of these values:\n *(.+)\n(?: *Which is:.*\n)? *(.+)/m,
  /^Expected: (\(.+\)), actual:/m,
  /\bAssertion [`'‘"](.+)['’"] failed/,
  /\bAssertion failed(?: '([^']+)'|: \((.+)\), function |: (.+), file )/,
  /\bcmd \{(assert.*?) ?\} proc /,
  /(?:^ *|ERROR: )((?:REQUIRE|CHECK)\w*\( .+ \))(?: is NOT correct!)?$/m,
  /\bcheck (.+) has failed/,
  RSPEC_STATEMENT,
  /evaluated to a falsy value:\s+(.+)/,
];

export function normaliseSource(source: string): string {
  return source
    .slice(0, MAX_STATEMENT_LENGTH * 4)
    .replace(/\s(?:\/\/|#) .*/, '')
    .replace(/\/\*[^*]*\*\/|\s+/g, '')
    .replaceAll('"', "'")
    .slice(0, MAX_STATEMENT_LENGTH);
}

/** Scala and others follow the same words with a message, not with the expression. */
const RUST_ASSERTION = /^assertion failed: (?!`\(left)(.+)/;

export function quotedExpression(message: string, file: string): string {
  const head = message.slice(0, MAX_QUOTING_LENGTH);
  if (!/[aA]ssert|Value of|Expected(?: eq|: \()|check |CHECK|REQUIRE|Failure\/|falsy/.test(head)) return '';
  for (const pattern of file.endsWith('.rs') ? [RUST_ASSERTION] : QUOTED_EXPRESSIONS) {
    const match = pattern.exec(head);
    if (match) return normaliseSource(match.slice(1).filter(Boolean).join(OPERAND_SEPARATOR));
  }
  return '';
}

function lineAfter(text: string, at: number): string {
  const start = text.indexOf('\n', at) + 1;
  const end = text.indexOf('\n', start);
  return start === 0 ? '' : text.slice(start, end < 0 ? undefined : end);
}

/** A logger that passes on a child's traceback puts its own columns before every line. */
function prefixWidth(trace: string, at: number): number {
  const start = trace.slice(trace.lastIndexOf('\n', at) + 1, at);
  return start.slice(0, Math.max(0, start.indexOf('File "'))).trimEnd().length;
}

function pythonStatement(trace: string, file: string, line: number): string {
  const above = Math.max(trace.lastIndexOf(`${file}", line ${line},`), trace.lastIndexOf(`${file}:${line}: in `));
  if (above >= 0) {
    const next = lineAfter(trace, above).slice(prefixWidth(trace, above));
    return /^\s*(?:File "|E |[\w.]+(?:Error|Exception)\b(?::|$)|\S+:\d+: in )/.test(next) ? '' : next;
  }
  // pytest's long style marks the statement, and names the place below it.
  const below = trace.lastIndexOf(`${file}:${line}:`);
  const marked = below < 0 ? -1 : `\n${trace}`.lastIndexOf('\n> ', below);
  return marked < 0 ? '' : lineAfter(`\n${trace}`, marked).slice(1);
}

/** The source of a frame as the trace prints it: Python, pytest, RSpec, the code frames of Jest and Vitest, and gdb. */
export function printedStatement(trace: string, { file, line }: Frame): string {
  if (file?.endsWith('_spec.rb')) return normaliseSource(RSPEC_STATEMENT.exec(trace)?.[1] ?? '');
  if (!file || !line || NEVER_PRINTED.test(file)) return '';
  if (file.endsWith('.py')) return normaliseSource(pythonStatement(trace, baseName(file), line));
  if (/\.[cm]?[jt]sx?$/.test(file)) {
    const at = Math.max(trace.indexOf(` ${line} | `), trace.indexOf(` ${line}| `));
    return at < 0 ? '' : normaliseSource(trace.slice(trace.indexOf('|', at) + 1).split('\n', 1)[0] ?? '');
  }
  const at = trace.indexOf(`${baseName(file)}:${line}\n${line}`);
  const source = at < 0 ? '' : lineAfter(trace, at).slice(String(line).length);
  return /^\s/.test(source) && !/No such file|^\s*in \S+$/.test(source) ? normaliseSource(source) : '';
}

/** The source of a frame in the checkout. A line that only opens a call says nothing, so the next ones join it. */
export function checkedOutStatement(frame: Frame, sourceLines: SourceLines): string {
  const lines = frame.line ? sourceLines(frame) : null;
  const first = (frame.line ?? 0) - 1;
  let statement = normaliseSource(lines?.[first] ?? '');
  if (/^(?:\/[/*]|#|\*\s*$)/.test(statement)) return '';
  for (let next = 1; next <= MAX_CONTINUATION_LINES && /[({]$/.test(statement); next++) {
    statement += normaliseSource(lines?.[first + next] ?? '');
  }
  return statement;
}
