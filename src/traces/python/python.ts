import type { Frame } from '../../model/frame.js';
import { isExceptionName } from '../exception.js';
import {
  endOfBlock,
  findLastLine,
  frameAt,
  indentOf,
  MAX_MESSAGE_LINES,
  type Trace,
  type TraceFormat,
  toMessage,
} from '../trace.js';
import { chainPython, endsInColon, firstParagraph, PYTHON_CHAIN } from './chain.js';

export const PYTHON_FRAME = /File "([^"]+)", line (\d+)(?:, in (\S+)|\s*$)/;
const HEADER = /Traceback \(most recent call last\):/;
const RAISED = /^([A-Za-z_][\w.<>]*)(:(?: |$)|$)/;
const MESSAGE_END = new RegExp(`${HEADER.source}|${PYTHON_CHAIN.source}|^(?:={20}|-{20})|^\\s*File "`);
/** Source lines, carets and other threads' output between two frames. */
const MAX_LINES_BETWEEN_FRAMES = 12;

/** `flat` says that the paste lost its indentation, so that a line of source may stand where the exception does. */
function raisedBy(text: string, flat: boolean): string | null {
  const [, name, colon] = RAISED.exec(text) ?? [];
  if (!name) return null;
  if (isExceptionName(name)) return name;
  const capitalised = /(?:^|\.)_?[A-Z]\w*$/.test(name) && /[a-z]/.test(name);
  return (capitalised && (colon || !flat)) || (name.includes('.') && colon) ? name : null;
}

/** Among other output, only indentation or a colon shows that a line goes on with the message. */
function restOfMessage(first: string, below: readonly string[], alone: boolean): readonly string[] {
  const announced = endsInColon(first) && !MESSAGE_END.test(below[0] ?? '') ? 1 : 0;
  const end = endOfBlock(below, announced, below.length, alone ? MESSAGE_END : /^(?!(?: {2,}|\t+)(?!File ")\S)/);
  return firstParagraph([first, ...below.slice(0, end)]).slice(1);
}

/** A logger may put its own prefix before every line; the first frame shows how wide that is. */
function readTraceback(lines: readonly string[], first: number, column: number, alone: boolean): Trace {
  const prefix = (lines[first] ?? '').slice(0, Math.max(0, column - 2));
  const unprefixed = (line: string): string =>
    prefix.trim() && line[0] === prefix[0]
      ? line.slice(prefix.length)
      : line.slice(Math.min(prefix.length, indentOf(line)));
  const frames: Frame[] = [];
  let last = first;
  for (let at = first; at < lines.length && at <= last + MAX_LINES_BETWEEN_FRAMES; at++) {
    const line = lines[at] ?? '';
    const match = PYTHON_FRAME.exec(line);
    if (match) {
      frames.push(frameAt(match[3], match[1], match[2]));
      last = at;
      continue;
    }
    if (HEADER.test(line)) break;
    const text = column === 1 ? line.trimStart() : unprefixed(line);
    const type = raisedBy(text, column < 2);
    if (!type) continue;
    const below = prefix.trim() ? [] : lines.slice(at + 1, at + 1 + MAX_MESSAGE_LINES);
    const rest = restOfMessage(text, below.map(unprefixed), alone && !prefix);
    return {
      type,
      message: toMessage([text, ...rest]),
      frames: frames.reverse(),
      start: first,
      end: at + 1 + rest.length,
    };
  }
  return { type: null, message: '', frames: frames.reverse(), start: first, end: last + 1 };
}

/** What the interpreter, `traceback` and `logging` print. */
export const python: TraceFormat = {
  clues: ['File "'],
  read(lines, alone) {
    const traces: Trace[] = [];
    for (let at = 0; at < lines.length; at++) {
      const column = (lines[at] ?? '').search(PYTHON_FRAME);
      if (column < 0) continue;
      const trace = readTraceback(lines, at, column, alone);
      const header = findLastLine(lines, Math.max(traces.at(-1)?.end ?? 0, at - MAX_LINES_BETWEEN_FRAMES), at, HEADER);
      if (trace.type || header >= 0 || trace.frames.length > 1)
        traces.push(header < 0 ? trace : { ...trace, start: header });
      at = trace.end - 1;
    }
    return chainPython(traces, lines);
  },
};
