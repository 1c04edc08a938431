import type { Frame } from '../model/frame.js';
import { joinChain } from './exception.js';
import {
  dedent,
  endOfBlock,
  findLastLine,
  findLine,
  frameAt,
  indentOf,
  MAX_STACK_FRAMES,
  type Trace,
  type TraceFormat,
  toMessage,
} from './trace.js';

const FRAME =
  /^\s*(?:# |(?:\d+: )?from )?((?:\w:)?[^\s:][^:]*|<internal:[^>]*>[^:]*):(\d+):in [`']([^']*)'(?:: (.*))?$/;
const CLASS = /^\s*((?:[A-Z]\w*::)*[A-Z]\w*(?:Error|Exception|Timeout)|(?:[A-Z]\w*::)+[A-Z]\w*):(?: |$)/;
const UNCAUGHT = / \(((?:[A-Z]\w*::)*[A-Z]\w*)\)$/;
const SKIPPED_FRAMES = /^\s*\.\.\. \d+ levels\.\.\.$/;
const QUOTED_SOURCE = /^\s*(?:\d+\.\d+\) )?Failure\/Error:/;
// Rails' system tests say where they saved the page, Selenium adds the driver's stack, and RSpec names its operator.
const ASIDE = /^\s*(?:\[Screenshot(?: Image| HTML)?\]: |(?:# )?#\d+ 0x|\(compared using \S+\)$)/;
const MAX_HEADING_DISTANCE = 40;
const MAX_EXCERPT_LINES = 8;
const MAX_CAUSES = 20;

/** Ruby 3.4 began to print `Store#load` for `load`. */
function toFrame([, file, line, label = '']: RegExpExecArray): Frame {
  return frameAt(label.replace(/(^| in )[A-Z][\w:]*[#.]/, '$1'), file?.replace(/^\.\//, ''), line);
}

/** RSpec quotes the failing source first, and puts an exception's class on a line of its own. */
function readHeading(lines: readonly string[]): Pick<Trace, 'type' | 'message'> {
  let text = dedent(lines).filter((line, at) => (line.trim() || at > 0) && !ASIDE.test(line));
  const quoted = findLine(text, 0, 2, QUOTED_SOURCE);
  if (quoted >= 0) {
    const blockEnd = /Error:$/.test(text[quoted] ?? '') ? findLine(text, quoted, text.length, /^\s*$/) : -1;
    if (toMessage(text.slice(Math.max(quoted, blockEnd) + 1))) text = text.slice(Math.max(quoted, blockEnd) + 1);
  }
  const message = toMessage(text);
  const type = CLASS.exec(message.split('\n', 1)[0] ?? '')?.[1] ?? null;
  return { type, message: type ? message.replace(`${type}:\n`, `${type}: `) : message };
}

/** An uncaught exception's message may go on before its second frame, up to a blank line and an excerpt of the source. */
function readUncaught(said: string, below: readonly string[]): Pick<Trace, 'type' | 'message'> {
  const type = UNCAUGHT.exec(said)?.[1] ?? null;
  const rest = below.slice(0, endOfBlock(below, 0, below.length, /^\s*$|^Did you mean\?/));
  return { type, message: toMessage([type ? `${type}: ${said.replace(UNCAUGHT, '')}` : said, ...rest]) };
}

/** RSpec's failures that a paste shows without their frames. Each ends where its indentation does. */
function withoutFrames(lines: readonly string[], framed: readonly Trace[]): Trace[] {
  const taken = new Uint8Array(lines.length);
  for (const { start, end } of framed) taken.fill(1, start, end);
  return lines.flatMap((line, start) => {
    if (taken[start] || !QUOTED_SOURCE.test(line)) return [];
    const belongs = (next: string | undefined): boolean =>
      next !== undefined && !QUOTED_SOURCE.test(next) && (!next || indentOf(next) > indentOf(line) || CLASS.test(next));
    let end = start + 1;
    while (end < start + MAX_HEADING_DISTANCE && !taken[end] && belongs(lines[end])) end++;
    return { ...readHeading(lines.slice(start, end)), frames: [], start, end };
  });
}

export const ruby: TraceFormat = {
  clues: [':in `', ":in '", 'Failure/Error:'],
  read(lines, alone) {
    const traces: Trace[] = [];
    let chain: Trace[] = [];
    for (let at = 0; at < lines.length; at++) {
      const first = FRAME.exec(lines[at] ?? '');
      if (!first) continue;
      const frames = [toFrame(first)];
      const second = first[4] === undefined ? -1 : findLine(lines, at + 1, at + MAX_EXCERPT_LINES, FRAME);
      const stack = /^\s*from /.test(lines[second] ?? '') ? second : at + 1;
      let end = stack;
      for (; end < lines.length; end++) {
        if (SKIPPED_FRAMES.test(lines[end] ?? '')) continue;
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
        const thrown = { ...readUncaught(first[4], lines.slice(at + 1, stack)), frames, start: at, end };
        // Its causes follow it directly.
        const follows = thrown.type && floor === at && chain.at(-1)?.end === at;
        if (follows && chain.length < MAX_CAUSES) traces.pop();
        else chain = [];
        chain.push(thrown);
        traces.push({ ...joinChain(chain), start: chain[0]?.start ?? at, end });
      }
      at = end - 1;
    }
    if (!alone) return [...traces, ...withoutFrames(lines, traces)];
    // A paste may end before the frames.
    const cut = traces.length === 0 && QUOTED_SOURCE.test(lines[0] ?? '');
    return cut ? [{ ...readHeading(lines), frames: [], start: 0, end: lines.length }] : traces;
  },
};
