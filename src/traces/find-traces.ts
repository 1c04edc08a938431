import { barePlaces } from './bare-places.js';
import { reportsChild } from './child-failure.js';
import { dotnet } from './dotnet.js';
import { elixir } from './elixir.js';
import { go } from './go.js';
import { goTestLog } from './go-test-log.js';
import { gocheckPanic } from './gocheck-panic.js';
import { gtestAssertion } from './gtest-assertion.js';
import { isJavaFrame, jvm } from './jvm.js';
import { native } from './native/native.js';
import { valgrind } from './native/valgrind.js';
import { nettyLeak } from './netty-leak.js';
import { node } from './node.js';
import { faulthandler } from './python/faulthandler.js';
import { pytest } from './python/pytest.js';
import { pytestTimeout } from './python/pytest-timeout.js';
import { python } from './python/python.js';
import { ruby } from './ruby.js';
import { rust } from './rust.js';
import type { Trace, TraceFormat } from './trace.js';

/** Of two traces that start on one line, the earlier format's comes first. */
const FORMATS = [
  gtestAssertion,
  pytest,
  pytestTimeout,
  python,
  faulthandler,
  jvm,
  nettyLeak,
  dotnet,
  node,
  go,
  gocheckPanic,
  rust,
  ruby,
  elixir,
  valgrind,
  native,
];
/** These fit too much to be looked for in a log, so they are tried only on the text of a known failure. */
const LAST_RESORTS = [goTestLog, barePlaces];
/** How far below a failed assertion its abort may be printed. */
const MAX_ABORT_DISTANCE = 10;

function readWith(formats: readonly TraceFormat[], lines: readonly string[], alone: boolean): Trace[] {
  const text = `\n${lines.map((line) => (isJavaFrame(line) ? 'at ' : line)).join('\n')}\n`;
  return formats.flatMap((format) =>
    format.clues.some((clue) => text.includes(clue)) ? format.read(lines, alone) : [],
  );
}

/** An assertion that throws or aborts is one failure with the crash that it causes. */
function fused(assertion: Trace, next: Trace): Trace | null {
  if (assertion.crash || !next.crash) return null;
  const [place] = assertion.frames;
  // The shell's "Aborted" after a Go or Python crash, or a Rust panic, adds only the signal.
  const caused = assertion.frames.length <= 1 && assertion.type === null && next.crash.signal === 'SIGABRT';
  const adjacent =
    next.start - assertion.end < MAX_ABORT_DISTANCE && /^(?:terminate called|Aborted)/.test(next.message);
  if (!caused || !adjacent) return null;
  const placed = !place || next.frames.some((frame) => frame.line === place.line || frame.file === place.file);
  return {
    ...next,
    message: assertion.message,
    frames: placed ? next.frames : [...next.frames, place],
    start: assertion.start,
    ...(assertion.test && { test: assertion.test }),
  };
}

/** The shell's "Segmentation fault" after a crash that the runtime has already described. */
function echoes(crash: Trace, next: Trace): boolean {
  return (
    crash.fatal === true &&
    next.crash?.threads.length === 0 &&
    next.start - crash.end < MAX_ABORT_DISTANCE &&
    (next.crash.signal === crash.crash?.signal || !crash.crash?.signal)
  );
}

/** A trace within another's lines is a part of it, unless it is a crash, or why a child failed. */
function quotes(outer: Trace, inner: Trace): boolean {
  const within = outer.start < inner.start && inner.end <= outer.end;
  return within && !inner.crash && !inner.fatal && !reportsChild(outer.message);
}

/** Every trace in the lines, in order. `alone` says that they state one failure and nothing else. */
export function findTraces(lines: readonly string[], alone: boolean): Trace[] {
  const traces: Trace[] = [];
  for (const trace of readWith(FORMATS, lines, alone).sort((a, b) => a.start - b.start)) {
    const previous = traces.at(-1);
    if (previous && !alone && quotes(previous, trace)) continue;
    const joined =
      previous &&
      (echoes(previous, trace) ? { ...previous, end: Math.max(previous.end, trace.end) } : fused(previous, trace));
    if (joined) traces[traces.length - 1] = joined;
    else traces.push(trace);
  }
  return traces;
}

export function lastResort(lines: readonly string[]): Trace | undefined {
  return readWith(LAST_RESORTS, lines, true)[0];
}
