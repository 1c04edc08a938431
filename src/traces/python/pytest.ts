import type { Frame } from '../../model/frame.js';
import { exceptionNamedBy, joinChain, type Thrown } from '../exception.js';
import { dedent, endOfBlock, findLine, frameAt, type Trace, type TraceFormat, toMessage } from '../trace.js';
import { chainPython, firstParagraph } from './chain.js';
import { PYTHON_FRAME, python } from './python.js';

// `store.py:9: in load` opens a short entry; `store.py:9: ` and `store.py:9: MissingItem` close a long one.
const PLACE = /^((?:\w:)?[^\s:][^:]*\.(?:py[xi]?|pxi)|<[^>]+>):(\d+):(?: in (\S+)| ([A-Za-z_]\w*))?\s*$/;
const DEFINITION = /^>?\s*(?:async )?def (\w+)\(/;
const EXPLANATION = /^E(?: |$)/;
const ENTRY_END = /^(?:_{3,} |={3,} |-{3,} |(?:_ ){5})/;
const RAISED = /^((?:[A-Za-z_][\w<>]*\.)*_?[A-Z]\w*|(?:\w+\.)+\w+)(?:: |:?$)/;
/** How a `unittest.TestCase` prints itself among a function's arguments. */
const TEST_CASE = /^self = <([\w.]+) testMethod=(\w+)>$/;
/** pytest's warnings for an exception in a finalizer or a thread, whose traceback they quote. */
const STANDS_IN = /\bPytest(?:Unraisable|UnhandledThread)ExceptionWarning$/;
const TASK_STACK = /^E\s+Stack for <Task /;
/** With --showlocals, the variables stand between the explanation and its place. */
const MAX_LOCALS = 60;

/** pytest leaves the class out of a rewritten assertion, except with --tb=native. */
export function withAssertionClass(message: string): string {
  return /^assert\b/.test(message) ? `AssertionError: ${message}` : message;
}

function readExplanation(lines: readonly string[]): Pick<Trace, 'type' | 'message'> {
  const text = dedent(lines.map((line) => line.slice(1)));
  // A syntax error shows its place, indented, before its class.
  const first = Math.max(0, findLine(text, 0, text.length, /^\S/));
  const message = withAssertionClass(toMessage(firstParagraph(text.slice(first))));
  return { type: RAISED.exec(message.split('\n', 1)[0] ?? '')?.[1] ?? exceptionNamedBy(message), message };
}

/** A timeout may quote the stack of the asyncio task that it gave up on, which is where the test hung. */
function quotedTask(explanation: readonly string[]): Frame[] {
  const heading = findLine(explanation, 0, explanation.length, TASK_STACK);
  if (heading < 0) return [];
  return explanation
    .slice(heading, endOfBlock(explanation, heading + 1, explanation.length, TASK_STACK))
    .flatMap((line) => {
      const frame = PYTHON_FRAME.exec(line);
      return frame ? frameAt(frame[3], frame[1], frame[2]) : [];
    });
}

function withQuotedCause(thrown: Thrown, explanation: readonly string[]): Thrown {
  if (!STANDS_IN.test(thrown.type ?? '')) return thrown;
  const [cause] = python.read(dedent(explanation.map((line) => line.slice(1))), true);
  return cause ? joinChain([thrown, cause]) : thrown;
}

/** pytest's own long, short and automatic tracebacks. */
export const pytest: TraceFormat = {
  clues: ['\nE '],
  read(lines, alone) {
    const traces: Trace[] = [];
    let frames: Frame[] = [];
    let name: string | null = null;
    let test: string | undefined;
    let start = -1;
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] ?? '';
      const place = PLACE.exec(line);
      if (place) {
        frames.push(frameAt(place[3] ?? name, place[1], place[2]));
        name = null;
      } else if (ENTRY_END.test(line)) {
        name = null;
        if (!line.startsWith('_ ')) [frames, start, test] = [[], -1, undefined];
      } else name ??= DEFINITION.exec(line)?.[1] ?? null;
      test ??= TEST_CASE.exec(line)?.slice(1).join('.');
      if (start < 0 && (place || name || line.startsWith('>   '))) start = at;
      if (!line.startsWith('E ')) continue;

      let end = at;
      while (EXPLANATION.test(lines[end] ?? '')) end++;
      const quoted = lines.slice(at, end);
      const explanation = readExplanation(quoted);
      const task = quotedTask(quoted);
      const closing = endOfBlock(lines, end, MAX_LOCALS, /^E |^[-=_]{3}|^The above|^During|\.\w+:\d+:/);
      const last = PLACE.exec(lines[closing] ?? '');
      if (last && !last[3]) {
        frames.push(frameAt(name, last[1], last[2]));
        end = closing + 1;
      }
      if (alone || frames.length > 0 || explanation.type) {
        traces.push({
          ...withQuotedCause({ ...explanation, frames: [...frames, ...task].reverse() }, quoted),
          start: start < 0 ? at : start,
          end,
          ...(test && { test }),
        });
      }
      [frames, name, start, test] = [[], null, -1, undefined];
      at = end - 1;
    }
    return chainPython(traces, lines);
  },
};
