import type { Thread } from '../../model/frame.js';
import { signalDescribedBy } from '../signals.js';
import { findLastLine, frameAt, MAX_STACK_FRAMES, printedCrash, type Trace, type TraceFormat } from '../trace.js';

const BANNER = /(?:Fatal Python error|Windows fatal exception): (.+)|\bTimeout \(\d+:\d\d:\d\d[.\d]*\)!/;
const THREAD = /^\s*(?:(Current thread)|Thread|Stack) .*\(most recent call first\):/;
const FRAME = /^\s*File "([^"]+)", line (\d+|\?+) in (\S+)/;
const FILLER = /^\s*(?:|\.\.\.|Garbage-collecting|<no Python frame>)$/;
const MAX_BANNER_DISTANCE = 6;

function readDump(lines: readonly string[], first: number, floor: number): Trace {
  const threads: Thread[] = [];
  let thread: Thread | undefined;
  let hasCurrent = false;
  let end = first;
  for (let at = first; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const [heading, frame] = [THREAD.exec(line), FRAME.exec(line)];
    if (!heading && !frame) {
      if (FILLER.test(line)) continue;
      break;
    }
    if (heading || !thread) {
      thread = { frames: [] };
      threads.push(thread);
      hasCurrent ||= heading?.[1] !== undefined;
      if (heading?.[1]) [threads[0], threads[threads.length - 1]] = [thread, threads[0] as Thread];
    }
    if (frame && thread.frames.length < MAX_STACK_FRAMES) thread.frames.push(frameAt(frame[3], frame[1], frame[2]));
    end = at + 1;
  }
  const banner = findLastLine(lines, Math.max(floor, first - MAX_BANNER_DISTANCE), first, BANNER);
  const [message = '', what] = BANNER.exec(lines[banner] ?? '') ?? [];
  const hang = banner >= 0 && !what;
  // A dump on a timer has no current thread; the main one, which runs the test, is printed last.
  if (!what && !hasCurrent) threads.reverse();
  const signal = what ? (signalDescribedBy(what) ?? 'SIGABRT') : null;
  const start = banner < 0 ? first : banner;
  const crash = printedCrash({ signal, hang, threads, privateText: lines.slice(start, end).join('\n') });
  // Windows reports exceptions that the program goes on to handle, by their code.
  const fatal = what !== undefined && !what.startsWith('code 0x');
  return { type: signal, message, frames: threads[0]?.frames ?? [], start, end, crash, fatal };
}

/** What Python prints as it dies of a signal, or on a timer. */
export const faulthandler: TraceFormat = {
  clues: ['most recent call first'],
  read(lines) {
    const traces: Trace[] = [];
    for (let at = 0; at < lines.length; at++) {
      if (!THREAD.test(lines[at] ?? '')) continue;
      const trace = readDump(lines, at, traces.at(-1)?.end ?? 0);
      traces.push(trace);
      at = trace.end - 1;
    }
    return traces;
  },
};
