import type { Crash } from '../model/crash.js';
import type { Frame } from '../model/frame.js';
import { clip } from '../model/text.js';

/** The message of a test that is named as failed, with nothing more said. */
export const NO_DETAIL = 'Test failed';
export const MAX_MESSAGE_LINES = 40;
export const MAX_MESSAGE_LENGTH = 8000;
/** Frames kept of one stack, from the innermost. */
export const MAX_STACK_FRAMES = 256;
/** Characters of one line that the readers see: its start and its end. */
export const MAX_LINE_LENGTH = 4000;

/** One exception, panic, assertion or crash, found in a list of lines. */
export interface Trace {
  type: string | null;
  /** Empty when the text shows only frames. */
  message: string;
  frames: Frame[];
  /** The index of its first line, and of the line after its last. */
  start: number;
  end: number;
  crash?: Crash;
  /** The process died of it. Any other trace may have been caught and logged. */
  fatal?: boolean;
  /** The test that the trace itself names. */
  test?: string;
  /** Shown in place of the lines, where those hold the values of variables. */
  shown?: string;
}

export interface TraceFormat {
  /** Any text that holds such a trace holds one of these. They spare `read` most calls. */
  clues: readonly string[];
  /** `alone` says that the lines state one failure and nothing else, as a JUnit body does. */
  read(lines: readonly string[], alone: boolean): Trace[];
}

export function frameAt(name: string | null | undefined, file?: string | null, line?: string | null): Frame {
  return { function: name || null, file: file || null, line: Number(line) || null };
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** Without the indentation that all the lines share. */
export function dedent(lines: readonly string[]): string[] {
  const shared = lines.reduce((least, line) => (line.trim() ? Math.min(least, indentOf(line)) : least), Infinity);
  return lines.map((line) => line.slice(shared));
}

/** Indentation and blank lines are dropped, since every reporter has its own; accents are composed, as macOS does not. */
export function toMessage(lines: readonly string[]): string {
  const kept: string[] = [];
  for (const line of lines) {
    const text = line.trim();
    if (text && kept.push(text) === MAX_MESSAGE_LINES) break;
  }
  return clip(kept.join('\n').replaceAll('\0', '').normalize(), MAX_MESSAGE_LENGTH);
}

export function shortenLine(line: string): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  return clip(line, MAX_LINE_LENGTH * 0.75) + line.slice(-MAX_LINE_LENGTH * 0.25).replace(/^[\udc00-\udfff]/, '');
}

/** The index of the first line in `[from, to)` that passes `test`, or -1. */
export function findLine(lines: readonly string[], from: number, to: number, test: RegExp): number {
  for (let at = Math.max(from, 0); at < to && at < lines.length; at++) if (test.test(lines[at] ?? '')) return at;
  return -1;
}

/** The index of the last line in `[from, to)` that passes `test`, or -1. */
export function findLastLine(lines: readonly string[], from: number, to: number, test: RegExp): number {
  for (let at = Math.min(to, lines.length) - 1; at >= from && at >= 0; at--) if (test.test(lines[at] ?? '')) return at;
  return -1;
}

/** The index of the first line from `from` that passes `test`, looking at no more than `limit`; else where it stopped. */
export function endOfBlock(lines: readonly string[], from: number, limit: number, test: RegExp): number {
  const found = findLine(lines, from, from + limit, test);
  return found < 0 ? Math.min(from + limit, lines.length) : found;
}

export function printedCrash(fields: Partial<Crash> & Pick<Crash, 'threads' | 'privateText'>): Crash {
  return {
    binary: null,
    localBinary: null,
    title: null,
    signal: null,
    hang: false,
    libraries: [],
    time: null,
    ...fields,
  };
}
