import type { Frame } from '../../model/frame.js';
import { frameAt, MAX_STACK_FRAMES, type Trace, type TraceFormat } from '../trace.js';
import { plainSymbol } from './symbol.js';

const FRAME = /^[\s#]*==\d+== +(at|by) 0x[0-9A-F]+: (?:\?\?\?$|(.+) \((?:in (.+)|([^\s():]+):(\d+))\)$)/;
/** A harness may put its own words before the first line, and output without a line break runs into it. */
const STATEMENT = /==\d{1,10}== (\S.*)$/;
/** Sizes and record numbers change from run to run. */
const LEAK = / are ((?:definitely|possibly) lost) in loss record/;
const HARMLESS = / are (?:still reachable|indirectly lost) /;

function readStack(lines: readonly string[], from: number): { frames: Frame[]; end: number } {
  const frames: Frame[] = [];
  let end = from;
  for (; end < lines.length; end++) {
    const [, word, name = '???', module, file, line] = FRAME.exec(lines[end] ?? '') ?? [];
    if (!word || (word === 'at' && end > from)) break;
    if (/^vg_replace|vgpreload/.test(file ?? module ?? '') || frames.length === MAX_STACK_FRAMES) continue;
    frames.push({ ...frameAt(name === '???' ? null : plainSymbol(name), file, line), ...(module && { module }) });
  }
  return { frames, end };
}

/** Memcheck's errors and leaks. The process lives on after them. */
export const valgrind: TraceFormat = {
  clues: ['==    at 0x'],
  read(lines) {
    const traces: Trace[] = [];
    for (let start = 0; start < lines.length; start++) {
      const said = STATEMENT.exec(lines[start] ?? '')?.[1];
      if (!said || HARMLESS.test(said)) continue;
      const { frames, end } = readStack(lines, start + 1);
      if (frames.length === 0) continue;
      const leak = LEAK.exec(said)?.[1];
      const message = `Valgrind: ${leak ? `memory is ${leak}` : said}`;
      traces.push({ type: leak ? 'memory-leak' : 'memory-error', message, frames, start, end });
      start = end - 1;
    }
    return traces;
  },
};
