import type { Frame } from '../model/frame.js';
import { findLastLine, findLine, frameAt, MAX_STACK_FRAMES, type Trace, type TraceFormat, toMessage } from './trace.js';

// `(shop 1.2.0) lib/store.ex:9: Shop.Store.load/1`, `test/store_test.exs:7: (test)`.
const FRAME =
  /^\s*(?:\((\w+)(?: [\w.+-]+)?\) )?([^\s:()]+\.(?:exs?|erl)):(\d+): (\(\w+\)|\S.*\/\d+|[\w.:]+[?!]?\(.*\))$/;
/** A call of one of Erlang's built-in functions, which tops the stack. */
const PLACELESS = /^\s*(?:\(\w+(?: [\w.+-]+)?\) )?:[a-z_]\w*\.\w+(?:\(.*\)|\/\d+)$/;
const RAISED = /^\s*\*\* \(([A-Z][\w.]*|exit|throw)(?: from [^)]{1,100})?\) ?(.*)/;
const ASSERTION = /^\s*(?:Assertion (?:with \S+ )?failed|match \(=\) failed|Expected (?:truthy|false or nil), got)/;
const UNSPOKEN = /^\s*(?:stacktrace:|\.\.\.|\*\* \(EXIT[^)]{0,100}\) an exception was raised:)$/;
const MAX_HEADING_DISTANCE = 60;

/** Elixir's `** (KeyError) no lamp` as other runtimes put it, `KeyError: no lamp`. */
export function raisedInElixir(line: string): { type: string | null; text: string } | null {
  const [, name, said] = RAISED.exec(line) ?? [];
  if (!name) return null;
  return { type: /^(?:exit|throw|Mix)$/i.test(name) ? null : name, text: `${name}: ${said}` };
}

function toFrame([, application, file, line, call = '']: RegExpExecArray): Frame {
  const name = call.startsWith('(') ? null : /^(?:anonymous fn\/\d+ in )?:?([\w.]+[?!]?)/.exec(call)?.[1];
  // A test's own function is named by its quoted title.
  const frame = frameAt(name?.endsWith('.') ? null : name, file, line);
  return application ? { ...frame, module: application } : frame;
}

/** An exception's message may quote the one that caused it, further indented. */
function headingAbove(lines: readonly string[], floor: number, below: number): number {
  const top = Math.max(floor, below - MAX_HEADING_DISTANCE);
  let start = Math.max(findLastLine(lines, top, below, RAISED), findLastLine(lines, top, below, ASSERTION));
  while (start > top && RAISED.test(lines[start - 1] ?? '')) start--;
  return start;
}

/** What follows a blank line in an exception's message is advice. */
function readHeading(lines: readonly string[]): Pick<Trace, 'type' | 'message'> {
  const [first = '', ...rest] = lines.filter((line) => !UNSPOKEN.test(line) && !PLACELESS.test(line));
  const raised = raisedInElixir(first);
  const blank = raised && !first.endsWith(':') ? rest.indexOf('') : -1;
  return {
    type: raised?.type ?? null,
    message: toMessage([raised?.text ?? first, ...(blank < 0 ? rest : rest.slice(0, blank))]),
  };
}

/** What Elixir, its logger and ExUnit print. */
export const elixir: TraceFormat = {
  clues: ['.ex:', '.exs:', '.erl:', '** ('],
  read(lines, alone) {
    const traces: Trace[] = [];
    for (let at = 0; at < lines.length; at++) {
      const frames: Frame[] = [];
      let end = at;
      for (let match = FRAME.exec(lines[end] ?? ''); match; match = FRAME.exec(lines[++end] ?? ''))
        if (frames.length < MAX_STACK_FRAMES) frames.push(toFrame(match));
      if (end === at) continue;
      const floor = traces.at(-1)?.end ?? 0;
      const heading = headingAbove(lines, floor, at);
      const start = heading >= 0 ? heading : alone && floor === 0 ? 0 : at;
      traces.push({ ...readHeading(lines.slice(start, at)), frames, start, end });
      at = end - 1;
    }
    // A paste may end before the frames, and the exit of a linked process has none.
    const cut = alone && traces.length === 0 ? findLine(lines, 0, 2, RAISED) : -1;
    return cut < 0 ? traces : [{ ...readHeading(lines.slice(cut)), frames: [], start: cut, end: lines.length }];
  },
};
