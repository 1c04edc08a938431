import type { Frame } from '../model/frame.js';
import { firstLine } from '../model/text.js';
import { type Dialect, readAtStacks } from './at-stack.js';
import { joinChain, type Thrown } from './exception.js';
import { findLine, frameAt, MAX_STACK_FRAMES, type Trace, type TraceFormat, toMessage } from './trace.js';

// xUnit's own runner puts the place first: `D:\tests\A.cs(102,0): at A.Run()`.
const PLACE_FIRST = /^(\S.*?)\((\d+),\d+\): (?=at )/;
const CALL =
  /^at ([A-Za-z_<][^\s(]*)\(([^().:]*|[^():]* \w+)\)(?:\+\w+\(\))?(?: in (.+):line (\d+)| \[0x\w+\] in .*)?$/;
const HEADING = /(?:^|\s)((?:[A-Z]\w*[.+])+\w*Exception(?:`\d)?)(?: \((?:0x)?[\dA-F-]+\))?(?: ?: ?|$)/;
// Only a test runner puts a space before the colon.
const AS_REPORTED = /^(?:[A-Z]\w*[.+])+\w*Exception : /;
const FAILED_ASSERT = /^Assert\.\w+\(\) Failure/;
// What `Environment.FailFast` and a failed `Debug.Assert` print before the process aborts.
const FAIL_FAST = /^Process terminated\.(?: |$)/;
/** Lines of a message that may follow the stack which it quotes. */
const MAX_LINES_AFTER_QUOTE = 20;
const INNER = /(?:^| )-{3,40}>? (?:\(Inner Exception #\d+\) )?(?=(?:[A-Z]\w*\.)+\w*Exception)/m;

/** The compiler's names for async methods and lambdas change with any edit: `A.<>c.<<Run>b__1>d.MoveNext` is `A.Run`. */
function sourceName(name: string): string {
  const generated = /[.+]<+(\w+)>/.exec(name);
  const plain = generated ? `${name.slice(0, name.search(/[.+]</))}.${generated[1]}` : name;
  return plain.replace(/`\d+|\[[\w,]*\]/g, '');
}

function frame(text: string): Frame | null {
  const place = text.includes('): at ') ? PLACE_FIRST.exec(text) : null;
  const call = CALL.exec(place ? text.slice(place[0].length) : text);
  if (!call?.[1]?.includes('.') || /^(?:Native Method|Unknown Source|<\w+>)$/.test(call[2] ?? '')) return null;
  return frameAt(sourceName(call[1]), place?.[1] ?? call[3], place?.[2] ?? call[4]);
}

function heading(text: string): ReturnType<Dialect['heading']> {
  const match = HEADING.exec(text);
  if (!match) return FAILED_ASSERT.test(text) || FAIL_FAST.test(text) ? { type: null, text } : null;
  const [whole, type = ''] = match;
  const rest = text.slice(match.index + whole.length);
  return { type, text: rest ? `${type}: ${rest}` : type };
}

const DIALECT: Dialect = {
  frame,
  heading,
  opening: new RegExp(`${AS_REPORTED.source}|${FAILED_ASSERT.source}|${FAIL_FAST.source}`),
  // xUnit and NUnit print the outer frames first; the runtime prints the inner ones first, with filler between.
  cause: /^(?:-+ Inner Stack Trace.*|--\w+Exception)$/,
  filler: /^-+ End of (?:inner exception )?stack trace/,
  messageEnd: /^Stack ?Trace:?$/i,
};

/** The causes are all in the message: `Outer: text ---> Inner: text`. */
function withCauses(trace: Trace): Trace {
  const chain = trace.message.split(INNER).map((part): Thrown => {
    const [first = '', ...rest] = part.trim().split('\n');
    const found = heading(first);
    return { type: found?.type ?? null, message: [found?.text ?? first, ...rest].join('\n'), frames: [] };
  });
  return { ...trace, ...joinChain(chain), frames: trace.frames, ...(FAIL_FAST.test(trace.message) && { fatal: true }) };
}

/** An exception whose message quotes another with its stack has its own frames further down, under no heading. */
function withOwnFrames(traces: readonly Trace[]): Trace[] {
  const joined: Trace[] = [];
  for (const trace of traces) {
    const outer = joined.at(-1);
    const quotes = outer?.type && HEADING.test(firstLine(outer.message).slice(outer.type.length));
    if (quotes && !heading(firstLine(trace.message)) && trace.start - outer.end < MAX_LINES_AFTER_QUOTE)
      Object.assign(outer, { frames: [...outer.frames, ...trace.frames].slice(0, MAX_STACK_FRAMES), end: trace.end });
    else joined.push(trace);
  }
  return joined;
}

export const dotnet: TraceFormat = {
  clues: [
    ':line ',
    '): at ',
    'at System.',
    'at Microsoft.',
    'Stack Trace:',
    'Unhandled exception',
    '()\n',
    '\n   at ',
    'Exception : ',
  ],
  read(lines, alone) {
    const label = alone ? findLine(lines, 0, 3, /^\s*Error Message:$/) : -1;
    const unlabelled = label < 0 ? lines : lines.with(label, '');
    const traces = withOwnFrames(readAtStacks(unlabelled, alone, DIALECT));
    // A paste may end before the frames.
    const message = alone && traces.length === 0 ? toMessage(unlabelled) : '';
    if (AS_REPORTED.test(message)) traces.push({ type: null, message, frames: [], start: 0, end: lines.length });
    return traces.map(withCauses);
  },
};
