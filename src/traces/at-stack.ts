import type { Frame } from '../model/frame.js';
import { joinChain, type Thrown } from './exception.js';
import { indentOf, type Trace, toMessage } from './trace.js';

/** How far above its frames an exception's first line may stand. */
const MAX_HEADING_DISTANCE = 60;
/** Lines of other output that may interrupt a stack. */
const MAX_INTERRUPTION = 3;
const MAX_EXCERPT_LINES = 10;
/** How far into an exception's message another may be quoted. */
const MAX_QUOTING_DISTANCE = 12;
const INNER = /^-{3,}>? /;
/** Where the writer of a paste left lines out. */
const ELISION = /^(?:\.{3}|…|\[(?:\.{3}|…)\])$/;
const COMPARED = /^(?:expected|actual|received|but(?: was)?) ?:/i;

/** A runtime that prints an exception, then its frames as `at …` lines, then its causes. */
export interface Dialect {
  /** Each of these gets a trimmed line. */
  frame(text: string): Frame | null;
  /** `text` is the line from the exception's class onwards. */
  heading(text: string): { type: string | null; text: string } | null;
  /** A heading whose message goes on below, so that an exception named there is only quoted. */
  opening?: RegExp;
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
  const [first = '', ...rest] = lines.map((line) => line.trim()).filter((line) => line && !ELISION.test(line));
  const heading = dialect.heading(first);
  const end = rest.findIndex((line) => dialect.messageEnd?.test(line));
  const message = toMessage([heading?.text ?? first, ...(end < 0 ? rest : rest.slice(0, end))]);
  return { type: heading?.type ?? null, message, frames: [] };
}

function textAt(lines: readonly string[], at: number): string {
  return (lines[at] ?? '').trim();
}

/** Where the exception nearest above `below` begins; with none, the text that stands in for it. */
function nearestHeading(lines: readonly string[], floor: number, below: number, dialect: Dialect): number {
  let nearestText = below;
  for (let at = below - 1; at >= Math.max(floor, below - MAX_HEADING_DISTANCE); at--) {
    const text = textAt(lines, at);
    if (dialect.heading(text) && !INNER.test(text)) return at;
    // Jest leaves a blank line between the matcher and the values.
    const adjacent = nearestText === at + (text.startsWith('expect(') && !textAt(lines, at + 1) ? 2 : 1);
    const leadsIn = adjacent && COMPARED.test(textAt(lines, nearestText));
    if (text && (nearestText === below || leadsIn) && !dialect.messageEnd?.test(text)) nearestText = at;
  }
  return nearestText;
}

/** Like `nearestHeading`, but an exception gives way to one without frames that it caused, or that quotes it. */
function outermostHeading(lines: readonly string[], floor: number, below: number, dialect: Dialect): number {
  let start = nearestHeading(lines, floor, below, dialect);
  for (let at = start - 1; at >= Math.max(floor, start - MAX_QUOTING_DISTANCE, below - MAX_HEADING_DISTANCE); at--) {
    const text = textAt(lines, at);
    if (dialect.opening?.test(textAt(lines, start))) break;
    const caused = [start, start - 1].some((index) => index > at && dialect.cause.test(textAt(lines, index)));
    if (dialect.heading(text) && (caused || dialect.opening?.test(text))) start = at;
  }
  return start;
}

/** The index of the next frame within `limit` lines, unless another exception begins first. */
function nextFrame(lines: readonly string[], from: number, limit: number, dialect: Dialect): number {
  for (let at = from; at < Math.min(from + limit, lines.length); at++) {
    const text = textAt(lines, at);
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
      // Gradle puts the cause on the line below its label.
      const own = text.replace(dialect.cause, '');
      const below = !own && dialect.heading(textAt(lines, at + 1)) ? at + 2 : at + 1;
      const next = Math.max(below, nextFrame(lines, below, MAX_HEADING_DISTANCE / 3, dialect));
      const cause = toThrown([own, ...lines.slice(at + 1, next)], dialect);
      if (indentOf(line) < asideIndent) chain.push(cause);
      frames = cause.frames;
      at = next - 1;
    } else if (!dialect.filler.test(text)) {
      // Jest puts a blank line and an excerpt of the source below a frame that has no place.
      const excerpt = !text && dialect.filler.test(textAt(lines, at + 1));
      const next = nextFrame(lines, at, excerpt ? MAX_EXCERPT_LINES : MAX_INTERRUPTION + 1, dialect);
      if (next < 0) break;
      at = next - 1;
      continue;
    }
    end = at + 1;
  }
  return end;
}

/** Where the exception begins in the text of one failure. Some reporters put the test's name or output above it. */
function soleHeading(lines: readonly string[], firstFrame: number, dialect: Dialect): number {
  if (dialect.heading(textAt(lines, 0))) return 0;
  const start = outermostHeading(lines, 0, firstFrame, dialect);
  return dialect.heading(textAt(lines, start)) ? start : 0;
}

/** ScalaTest puts the message first, and leaves the exception's own line without it. */
function withMessageAbove(lines: readonly string[], firstFrame: number, dialect: Dialect): Thrown | null {
  const [first, last] = [textAt(lines, 0), textAt(lines, firstFrame - 1)];
  const heading = dialect.heading(last);
  if (!heading || heading.text !== `${heading.type}:` || dialect.heading(first)?.text === first) return null;
  const above = toMessage(lines.slice(0, firstFrame - 1));
  return above ? { type: heading.type, message: `${heading.text} ${above}`, frames: [] } : null;
}

/** The first cause above the frames, where the outer exceptions have none of their own; else the first frame. */
function stackStart(lines: readonly string[], heading: number, firstFrame: number, dialect: Dialect): number {
  const above = lines.slice(heading + 1, firstFrame + 1);
  const cause = above.findIndex((line) => dialect.cause.test(line.trim()));
  const leadsToFrames = cause >= 0 && readStack(above, cause, [], dialect) === above.length;
  return leadsToFrames ? heading + 1 + cause : firstFrame;
}

export function readAtStacks(lines: readonly string[], alone: boolean, dialect: Dialect): Trace[] {
  const traces: Trace[] = [];
  let floor = 0;
  for (let at = 0; at < lines.length; at++) {
    if (!dialect.frame(textAt(lines, at))) continue;
    const sole = alone && floor === 0;
    const start = sole ? soleHeading(lines, at, dialect) : outermostHeading(lines, floor, at, dialect);
    const stack = stackStart(lines, start, at, dialect);
    const chain = [(sole && withMessageAbove(lines, stack, dialect)) || toThrown(lines.slice(start, stack), dialect)];
    floor = readStack(lines, stack, chain, dialect);
    const { type, message, frames } = joinChain(chain);
    traces.push({ type, message, frames, start, end: floor });
    at = floor - 1;
  }
  return traces;
}
