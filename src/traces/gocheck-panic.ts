import type { Frame } from '../model/frame.js';
import { fromPanic } from './goroutines.js';
import { frameAt, MAX_STACK_FRAMES, type Trace, type TraceFormat } from './trace.js';

const PANIC = /^\.\.\. Panic: (.*?)(?: \(PC=0x\w+\))?$/;
const PLACE = /^(\S+\.(?:go|s)):(\d+)$/;
const CALL = /^ +in (\S+)$/;
/** It prints no package, and only the folder shows that a function is the runtime's. */
const PACKAGE = /\/src\/([a-z]+(?:\/[a-z]+)?)\/[^/]+$/;

function readPanic(lines: readonly string[], start: number, said: string): Trace {
  const frames: Frame[] = [];
  let end = start + 1;
  for (let at = start + 2; frames.length < MAX_STACK_FRAMES; at += 2) {
    const [, file, line] = PLACE.exec(lines[at] ?? '') ?? [];
    const name = CALL.exec(lines[at + 1] ?? '')?.[1];
    if (!file || !name) break;
    const owner = PACKAGE.exec(file)?.[1];
    frames.push(frameAt(owner ? `${owner}.${name}` : name, file, line));
    end = at + 2;
  }
  return { type: 'panic', message: `panic: ${said}`, frames: fromPanic(frames), start, end };
}

/** gocheck recovers from a test's panic, and prints the stack in a form of its own. */
export const gocheckPanic: TraceFormat = {
  clues: ['... Panic: '],
  read: (lines) =>
    lines.flatMap((line, at) => {
      const said = PANIC.exec(line)?.[1];
      return said === undefined ? [] : readPanic(lines, at, said);
    }),
};
