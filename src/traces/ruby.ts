import type { Frame } from '../model/frame.js';
import {
  dedent,
  findLastLine,
  findLine,
  frameAt,
  MAX_STACK_FRAMES,
  type Trace,
  type TraceFormat,
  toMessage,
} from './trace.js';

const FRAME =
  /^\s*(?:# |(?:\d+: )?from )?((?:\w:)?[^\s:][^:]*|<internal:[^>]*>[^:]*):(\d+):in [`']([^']*)'(?:: (.*))?$/;
const CLASS = /^\s*((?:[A-Z]\w*::)*[A-Z]\w*(?:Error|Exception|Timeout)|(?:[A-Z]\w*::)+[A-Z]\w*):(?: |$)/;
const UNCAUGHT = / \(((?:[A-Z]\w*::)*[A-Z]\w*)\)$/;
const MAX_HEADING_DISTANCE = 40;

/** Ruby 3.4 began to print `Store#load` for `load`. */
function toFrame([, file, line, label = '']: RegExpExecArray): Frame {
  return frameAt(label.replace(/(^| in )[A-Z][\w:]*[#.]/, '$1'), file?.replace(/^\.\//, ''), line);
}

/** RSpec quotes the failing source first, and puts an exception's class on a line of its own. */
function readHeading(lines: readonly string[]): Pick<Trace, 'type' | 'message'> {
  let text = dedent(lines).filter((line, at) => line.trim() || at > 0);
  const quoted = findLine(text, 0, 2, /^\s*Failure\/Error:/);
  if (quoted >= 0) {
    const blockEnd = /Error:$/.test(text[quoted] ?? '') ? findLine(text, quoted, text.length, /^\s*$/) : -1;
    if (toMessage(text.slice(Math.max(quoted, blockEnd) + 1))) text = text.slice(Math.max(quoted, blockEnd) + 1);
  }
  const message = toMessage(text);
  const type = CLASS.exec(message.split('\n', 1)[0] ?? '')?.[1] ?? null;
  return { type, message: type ? message.replace(`${type}:\n`, `${type}: `) : message };
}

export const ruby: TraceFormat = {
  clues: [':in `', ":in '"],
  read(lines, alone) {
    const traces: Trace[] = [];
    for (let at = 0; at < lines.length; at++) {
      const first = FRAME.exec(lines[at] ?? '');
      if (!first) continue;
      const frames = [toFrame(first)];
      let end = at + 1;
      for (; end < lines.length; end++) {
        const next = FRAME.exec(lines[end] ?? '');
        if (!next || next[4] !== undefined) break;
        if (frames.length < MAX_STACK_FRAMES) frames.push(toFrame(next));
      }
      const floor = traces.at(-1)?.end ?? 0;
      if (first[4] === undefined) {
        const top = Math.max(floor, at - MAX_HEADING_DISTANCE);
        const heading = Math.max(findLastLine(lines, top, at, /Failure\/Error:/), findLastLine(lines, top, at, CLASS));
        const start = alone && floor === 0 ? 0 : heading < 0 ? Math.max(floor, at - 1) : heading;
        traces.push({ ...readHeading(lines.slice(start, at)), frames, start, end });
      } else {
        const type = UNCAUGHT.exec(first[4])?.[1] ?? null;
        const message = type ? `${type}: ${first[4].replace(UNCAUGHT, '')}` : first[4];
        traces.push({ type, message, frames, start: at, end });
      }
      at = end - 1;
    }
    return traces;
  },
};
