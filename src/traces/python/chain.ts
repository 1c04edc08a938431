import { reportsChild } from '../child-failure.js';
import { joinChain, type Thrown } from '../exception.js';
import { findLine, type Trace } from '../trace.js';

export const PYTHON_CHAIN = /The above exception was the direct cause|During handling of the above exception/;
/** pytest prints a function's arguments and source between that line and the next frame. */
const MAX_CHAIN_DISTANCE = 400;

/** What follows a blank line in a Python message is advice, a diff or other output, unless a colon announced it. */
export function firstParagraph(lines: readonly string[]): readonly string[] {
  const end = lines.findIndex((line, at) => at > 0 && !line.trim() && !lines[at - 1]?.trimEnd().endsWith(':'));
  return end < 0 ? lines : lines.slice(0, end);
}

/** The colon after the class of an exception without a message does not count. */
export function endsInColon(message: string): boolean {
  return message.endsWith(':') && /: \S/.test(message);
}

/** Its message goes on with the traceback of its cause. A child's failure is not joined, but takes the parent's place. */
function announces({ message }: Thrown): boolean {
  return endsInColon(message) && !reportsChild(message);
}

/** Joins tracebacks that Python chained. It prints the cause first, but a group before its members. */
export function chainPython(traces: readonly Trace[], lines: readonly string[]): Trace[] {
  const chains: { links: Thrown[]; start: number; end: number; test: string | undefined }[] = [];
  for (const trace of traces) {
    const chain = chains.at(-1);
    const previous = chain?.links.at(-1);
    const near = chain && trace.start - chain.end < MAX_CHAIN_DISTANCE;
    const joint = near ? findLine(lines, chain.end, trace.start + 1, PYTHON_CHAIN) : -1;
    if (chain && joint >= 0) {
      // An exception that was merely being handled says what went before, but not where this one came from.
      if (lines[joint]?.includes('During handling')) chain.links = [{ ...(chain.links[0] as Thrown), frames: [] }];
      chain.links.push(trace);
      chain.test ??= trace.test;
      chain.end = trace.end;
    } else if (chain && previous?.type?.endsWith('ExceptionGroup') && trace.start - chain.end < 3) {
      if (chain.links.length === 1) chain.links.unshift(trace);
      chain.end = trace.end;
    } else if (chain && previous && announces(previous) && trace.type && trace.start - chain.end < 2) {
      chain.links.unshift(trace);
      chain.end = trace.end;
    } else chains.push({ links: [trace], start: trace.start, end: trace.end, test: trace.test });
  }
  return chains.map(({ links, start, end, test }) => ({
    ...joinChain(links.reverse()),
    start,
    end,
    ...(test && { test }),
  }));
}
