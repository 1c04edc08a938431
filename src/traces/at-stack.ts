import type { Frame } from '../model/frame.js';
import { joinChain, type Thrown } from './exception.js';
import { indentOf, type Trace, toMessage } from './trace.js';

/** How far above its frames an exception's first line may stand. */
const MAX_HEADING_DISTANCE = 60;
/** Lines of other output that may interrupt a stack. */
const MAX_INTERRUPTION = 3;

/** A runtime that prints an exception, then its frames as `at …` lines, then its causes. */
export interface Dialect {
  /** Each of these gets a trimmed line. */
  frame(text: string): Frame | null;
  /** `text` is the line from the exception's class onwards. */
  heading(text: string): { type: string | null; text: string } | null;
  /** Starts a cause; what follows the match is its heading. */
  cause: RegExp;
  /** Belongs to the stack and says nothing. */
  filler: RegExp;
  /** Starts an exception that is attached to this one but did not cause it. */
  aside?: RegExp;
  /** The message ends before such a line. */
  messageEnd?: RegExp;
}

function toThrown(lines: readonly string[], dialect: Dialect): Thrown {
  const [first = '', ...rest] = lines.map((line) => line.trim()).filter(Boolean);
  const heading = dialect.heading(first);
  const end = rest.findIndex((line) => dialect.messageEnd?.test(line));
  const message = toMessage([heading?.text ?? first, ...(end < 0 ? rest : rest.slice(0, end))]);
  return { type: heading?.type ?? null, message, frames: [] };
}

/** Where the exception above the frame at `firstFrame` begins. */
function headingIndex(lines: readonly string[], floor: number, firstFrame: number, dialect: Dialect): number {
  let nearestText = firstFrame;
  for (let at = firstFrame - 1; at >= Math.max(floor, firstFrame - MAX_HEADING_DISTANCE); at--) {
    const text = (lines[at] ?? '').trim();
    if (dialect.heading(text) && !/^-{3,4}>? /.test(text)) return at;
    if (text && nearestText === firstFrame && !dialect.messageEnd?.test(text)) nearestText = at;
  }
  return nearestText;
}

/** The index of the next frame within `limit` lines, unless another exception begins first. */
function nextFrame(lines: readonly string[], from: number, limit: number, dialect: Dialect): number {
  for (let at = from; at < Math.min(from + limit, lines.length); at++) {
    const text = (lines[at] ?? '').trim();
    if (dialect.frame(text)) return at;
    if (dialect.cause.test(text)) return at;
    if (dialect.heading(text)) return -1;
  }
  return -1;
}

/** Reads frames and causes into `chain`, and returns the index after the last line that was theirs. */
function readStack(lines: readonly string[], from: number, chain: Thrown[], dialect: Dialect): number {
  let frames = chain[0]?.frames ?? [];
  let asideIndent = Infinity;
  let end = from;
  for (let at = from; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const text = line.trim();
    const frame = dialect.frame(text);
    if (frame) frames.push(frame);
    else if (dialect.aside?.test(text)) {
      asideIndent = Math.min(asideIndent, Math.max(1, indentOf(line)));
      frames = [];
    } else if (dialect.cause.test(text)) {
      const next = Math.max(at + 1, nextFrame(lines, at + 1, MAX_HEADING_DISTANCE / 3, dialect));
      const cause = toThrown([text.replace(dialect.cause, ''), ...lines.slice(at + 1, next)], dialect);
      if (indentOf(line) < asideIndent) chain.push(cause);
      frames = cause.frames;
      at = next - 1;
    } else if (!dialect.filler.test(text)) {
      const next = nextFrame(lines, at, MAX_INTERRUPTION + 1, dialect);
      if (next < 0) break;
      at = next - 1;
      continue;
    }
    end = at + 1;
  }
  return end;
}

export function readAtStacks(lines: readonly string[], alone: boolean, dialect: Dialect): Trace[] {
  const traces: Trace[] = [];
  let floor = 0;
  for (let at = 0; at < lines.length; at++) {
    if (!dialect.frame((lines[at] ?? '').trim())) continue;
    let start = alone && floor === 0 ? 0 : headingIndex(lines, floor, at, dialect);
    let above = '';
    // Some reporters put the test's name, or what it printed, above the exception.
    if (start === 0 && at > 1 && !dialect.heading((lines[0] ?? '').trim())) {
      const nearest = headingIndex(lines, 0, at, dialect);
      const heading = dialect.heading((lines[nearest] ?? '').trim());
      if (heading) start = nearest;
      // ScalaTest puts the message there, and leaves the exception's own line without it.
      if (heading?.text === `${heading?.type}:` && nearest === at - 1) above = toMessage(lines.slice(0, nearest));
    }
    const thrown = toThrown(lines.slice(start, at), dialect);
    const chain = [above ? { ...thrown, message: `${thrown.message} ${above}` } : thrown];
    floor = readStack(lines, at, chain, dialect);
    const { type, message, frames } = joinChain(chain);
    traces.push({ type, message, frames, start, end: floor });
    at = floor - 1;
  }
  return traces;
}
