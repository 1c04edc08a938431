import { endOfBlock, findLine, frameAt, MAX_STACK_FRAMES, type Trace, type TraceFormat } from './trace.js';

const LEAK = /\bLEAK: \w+\.release\(\) was not called before it's garbage-collected\./;
const FRAME = /^\s*(?:[\w.@-]*\/){0,2}([\w.$<>]+)\((?:([\w$]+\.\w+):(\d+)|Native Method|Unknown Source)\)$/;
const ALLOCATOR = /Allocator(?:\$\w+)?\.\w+$/;
const REPORT_END = /^(?!\s|#\d+:$|Recent access records:|Created at:$|: \d+ leak records|[\w.$<>/]+\([\w$.: ]+\)$)/;
const MAX_REPORT_LINES = 2000;

/** Netty's leak detector. Which accesses it recorded is a matter of chance, so the frames are those that called the allocator. */
export const nettyLeak: TraceFormat = {
  clues: ['.release() was not called'],
  read(lines) {
    const traces: Trace[] = [];
    for (let start = 0; start < lines.length; start++) {
      const message = LEAK.exec(lines[start] ?? '')?.[0];
      if (!message) continue;
      const end = endOfBlock(lines, start + 1, MAX_REPORT_LINES, REPORT_END);
      const frames = lines
        .slice(Math.max(start, findLine(lines, start, end, /^Created at:$/)), end)
        .flatMap((line) => {
          const match = FRAME.exec(line);
          return match && !ALLOCATOR.test(match[1] ?? '') ? frameAt(match[1], match[2], match[3]) : [];
        })
        .slice(0, MAX_STACK_FRAMES);
      traces.push({ type: null, message, frames, start, end });
      start = end - 1;
    }
    return traces;
  },
};
