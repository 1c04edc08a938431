import type { Frame } from '../../model/frame.js';
import { exceptionNamedBy } from '../exception.js';
import { dedent, endOfBlock, findLine, frameAt, type Trace, type TraceFormat, toMessage } from '../trace.js';
import { chainPython, firstParagraph } from './chain.js';

// `store.py:9: in load` opens a short entry; `store.py:9: ` and `store.py:9: MissingItem` close a long one.
const PLACE = /^((?:\w:)?[^\s:][^:]*\.(?:py[xi]?|pxi)|<[^>]+>):(\d+):(?: in (\S+)| ([A-Za-z_]\w*))?\s*$/;
const DEFINITION = /^>?\s*(?:async )?def (\w+)\(/;
const EXPLANATION = /^E(?: |$)/;
const ENTRY_END = /^(?:_{3,} |={3,} |-{3,} |(?:_ ){5})/;
const RAISED = /^((?:[A-Za-z_][\w<>]*\.)*_?[A-Z]\w*|(?:\w+\.)+\w+)(?:: |:?$)/;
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

/** pytest's own long, short and automatic tracebacks. */
export const pytest: TraceFormat = {
  clues: ['\nE '],
  read(lines, alone) {
    const traces: Trace[] = [];
    let frames: Frame[] = [];
    let name: string | null = null;
    let start = -1;
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] ?? '';
      const place = PLACE.exec(line);
      if (place) {
        frames.push(frameAt(place[3] ?? name, place[1], place[2]));
        name = null;
      } else if (ENTRY_END.test(line)) {
        name = null;
        if (!line.startsWith('_ ')) [frames, start] = [[], -1];
      } else name ??= DEFINITION.exec(line)?.[1] ?? null;
      if (start < 0 && (place || name || line.startsWith('>   '))) start = at;
      if (!line.startsWith('E ')) continue;

      let end = at;
      while (EXPLANATION.test(lines[end] ?? '')) end++;
      const explanation = readExplanation(lines.slice(at, end));
      const closing = endOfBlock(lines, end, MAX_LOCALS, /^E |^[-=_]{3}|^The above|^During|\.\w+:\d+:/);
      const last = PLACE.exec(lines[closing] ?? '');
      if (last && !last[3]) {
        frames.push(frameAt(name, last[1], last[2]));
        end = closing + 1;
      }
      if (alone || frames.length > 0 || explanation.type) {
        traces.push({ ...explanation, frames: frames.reverse(), start: start < 0 ? at : start, end });
      }
      [frames, name, start] = [[], null, -1];
      at = end - 1;
    }
    return chainPython(traces, lines);
  },
};
