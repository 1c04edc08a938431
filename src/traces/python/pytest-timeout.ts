import type { Thread } from '../../model/frame.js';
import { frameAt, MAX_STACK_FRAMES, printedCrash, type Trace, type TraceFormat } from '../trace.js';
import { PYTHON_FRAME } from './python.js';

const BANNER = /\+{5} Timeout \+{5}/;
const THREAD = /^~+ Stack of (.+) ~+$/;

function readDump(lines: readonly string[], first: number): Trace {
  const threads: Thread[] = [];
  let main: Thread | undefined;
  let end = first;
  for (; end < lines.length; end++) {
    const line = lines[end] ?? '';
    const [name, frame] = [THREAD.exec(line)?.[1], PYTHON_FRAME.exec(line)];
    if (name) threads.push({ frames: [] });
    else if (frame) threads.at(-1)?.frames.push(frameAt(frame[3], frame[1], frame[2]));
    else if (/^\S/.test(line)) break;
    if (name?.startsWith('MainThread')) main = threads.at(-1);
  }
  for (const thread of threads) thread.frames = thread.frames.reverse().slice(0, MAX_STACK_FRAMES);
  if (BANNER.test(lines[end] ?? '')) end++;
  const above = lines[first - 1] ? first - 1 : first - 2;
  const start = BANNER.test(lines[above] ?? '') ? above : first;
  // The signal method leaves out the test's own thread, and fails the test with that traceback instead.
  if (!main) return { type: null, message: '', frames: [], start, end };
  const crash = printedCrash({
    hang: true,
    threads: [main, ...threads.filter((thread) => thread !== main)],
    privateText: lines.slice(start, end).join('\n'),
  });
  return { type: null, message: 'Timeout', frames: main.frames, start, end, crash };
}

/** The stacks that pytest-timeout prints when a test's time is up. */
export const pytestTimeout: TraceFormat = {
  clues: ['~ Stack of '],
  read(lines) {
    const traces: Trace[] = [];
    for (let at = 0; at < lines.length; at++) {
      if (!THREAD.test(lines[at] ?? '')) continue;
      const trace = readDump(lines, at);
      traces.push(trace);
      at = trace.end - 1;
    }
    return traces;
  },
};
