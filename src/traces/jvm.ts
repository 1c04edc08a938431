import type { Frame } from '../model/frame.js';
import { type Dialect, readAtStacks } from './at-stack.js';
import { unwrapped } from './exception.js';
import { frameAt, type TraceFormat } from './trace.js';

// The class loader and module come first: `at app//shop.Store.load(Store.java:16) ~[shop.jar:1.0]`.
// A thread dump puts the module before the file.
const FRAME =
  /^at (?:[\w.@-]*\/(?!0x|\d)){0,2}([^\s(][^(]*)\((?:[\w.@-]+\/)?(?:([\w$ .-]+\.[a-z]{2,7}|SourceFile)(?::(-?\d+))?|Native Method|Unknown Source(?::\d+)?|(?<! \()<\w+>)\)/;
const JAVA_FRAME = /^\s*at [^\s(]+\([\w$]+\.java:\d+\)$/;
const QUALIFIED = /^(?:[a-z_]\w*\.)+[A-Z][\w$]*(?=:|$)/;
const AFTER_PREFIX = /(?:^|\s)((?:[a-z_]\w*\.)+[\w$]*(?:Exception|Error|Throwable|Failure)(?:\$\w+)?)(?=:|$)/;
const THREAD = /^\s*"[^"]*" .*\b(?:prio|tid|Id)=\d/;
const THREAD_STATE = /^java\.lang\.Thread\.State: /;
const UNQUALIFIED = /^[A-Z][\w$]*(?:Exception|Error)(?=:|$)/;

function frame(text: string): Frame | null {
  const match = FRAME.exec(text);
  return match && frameAt(match[1], match[2], match[3]?.startsWith('-') ? null : match[3]);
}

function heading(text: string): ReturnType<Dialect['heading']> {
  const type = (QUALIFIED.exec(text) ?? UNQUALIFIED.exec(text))?.[0];
  if (type) return { type, text };
  const match = AFTER_PREFIX.exec(text);
  return match && { type: match[1] ?? '', text: text.slice(match.index).trimStart() };
}

const DIALECT: Dialect = {
  frame,
  heading,
  opening: /^(?:[a-z_]\w*\.)+[A-Z][\w$]*(?:: .*)?:$/,
  cause: /^(?:Caused by|Cause): ?/,
  messageEnd: /^at __randomizedtesting\./,
  aside: /^Suppressed: /,
  filler: /^\.\.\.(?: \d+ (?:more|common frames omitted|trimmed)|$)|^- (?:locked|waiting|parking) /,
};

/** Such lines make up most of what is read, and say nothing to any other reader, which can pass over them. */
export function isJavaFrame(line: string): boolean {
  return line.endsWith(')') && JAVA_FRAME.test(line);
}

/** A timeout's message may hold a dump of all threads, above the exception's own frames. */
function withoutQuotedThreads(lines: readonly string[]): readonly string[] {
  const first = lines.findIndex((line) => THREAD.test(line) || frame(line.trim()));
  if (!THREAD.test(lines[first] ?? '')) return lines;
  let inThread = false;
  const own = lines.filter((line) => {
    const text = line.trim();
    inThread = THREAD.test(line) || (inThread && (THREAD_STATE.test(text) || /^(?:at|-) /.test(text)));
    return !inThread;
  });
  return own.some((line) => frame(line.trim())) ? own : lines;
}

/** Java, Kotlin, Scala and Groovy. */
export const jvm: TraceFormat = {
  clues: ['at '],
  read: (lines, alone) => readAtStacks(alone ? withoutQuotedThreads(lines) : lines, alone, DIALECT).map(unwrapped),
};
