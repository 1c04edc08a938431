import type { Frame } from '../model/frame.js';
import { findLine, frameAt, indentOf, type Trace, type TraceFormat, toMessage } from './trace.js';

const ENTRY = /^\s*((?:\w:)?[^\s:]+\.go):(\d+):(?: (.*))?$/;
const FROM_A_LOGGER =
  /^(?:\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|[IWE]\d{4} |\[?(?:DEBUG|INFO|WARN|TRACE)\b|(?:time|level|ts)=|\{")/;
const COMPARES = /\b(?:want(?:ed|s)?|expect(?:ed|ing|s)?|got|mismatch|unexpected(?:ly)?|should)\b/i;
const COMPLAINS = /\b(?:fail|err|timed? ?out|cannot|can't|could ?n[o']t|unable|did ?n[o']t|invalid|exit(?:ed)? )/i;
const LABEL = /^\s*(Error Trace|Error|Test|Messages):\s*(.*)/;

interface Entry {
  frame: Frame;
  text: string[];
  start: number;
}

function readEntries(lines: readonly string[]): Entry[] {
  const entries: Entry[] = [];
  let open: Entry | undefined;
  for (const [start, line] of lines.entries()) {
    const match = ENTRY.exec(line);
    const depth = open ? indentOf(lines[open.start] ?? '') : 0;
    // A paste may have lost the indentation that marks an entry's further lines.
    const flat = depth === 0 && !match && !/^(?:=== |--- |FAIL|PASS|ok\s|exit status)/.test(line);
    if (open && (indentOf(line) > depth || !line.trim() || flat)) open.text.push(line);
    else if (match) {
      open = { frame: frameAt(null, match[1], match[2]), text: [match[3] ?? ''], start };
      entries.push(open);
    } else open = undefined;
  }
  return entries;
}

function readTestify(lines: readonly string[]): Pick<Trace, 'message' | 'frames'> {
  const frames: Frame[] = [];
  const said: string[] = [];
  let label = '';
  for (const line of lines) {
    const match = LABEL.exec(line);
    label = match?.[1] ?? label;
    const text = match?.[2] ?? line.trim();
    const place = label === 'Error Trace' ? /^(.+):(\d+)$/.exec(text) : null;
    if (place) frames.push(frameAt(null, place[1], place[2]));
    else if (label === 'Error' || label === 'Messages') said.push(text);
  }
  return { message: toMessage(said), frames };
}

/** `t.Log` and `t.Error` print alike, so the entry that failed the test is told by its words and its place. */
function blamed(entries: readonly Entry[]): Entry | undefined {
  const own = entries.filter(
    ({ frame, text }) => !FROM_A_LOGGER.test(text[0] ?? '') && !/^(?:test_?)?log\w*\.go$/.test(frame.file ?? ''),
  );
  const says = (pattern: RegExp) => (entry: Entry) => pattern.test(toMessage(entry.text.slice(0, 3)));
  const complaints = own.filter(says(COMPLAINS));
  // Shared helpers log as they clean up, after the test has failed.
  const complaint = complaints.findLast(({ frame }) => frame.file?.endsWith('_test.go')) ?? complaints.at(-1);
  return own.find(says(COMPARES)) ?? complaint ?? own.at(-1) ?? entries.at(-1);
}

/** What one Go test logged, with or without testify. */
export const goTestLog: TraceFormat = {
  clues: ['.go:'],
  read(lines) {
    const entries = readEntries(lines);
    const testify = entries.find(({ text }) => findLine(text, 0, 3, /Error Trace:/) >= 0);
    const bare = findLine(lines, 0, lines.length, /^\s*Error Trace:/);
    if (bare >= 0) {
      return [
        {
          type: null,
          ...readTestify(testify?.text ?? lines.slice(bare)),
          start: testify?.start ?? bare,
          end: lines.length,
        },
      ];
    }
    const entry = blamed(entries);
    if (!entry) return [];
    const { frame, text, start } = entry;
    return [{ type: null, message: toMessage(text), frames: [frame], start, end: start + text.length }];
  },
};

/** Whether anything that a test logged reads as a failure. */
export function statesFailure(lines: readonly string[]): boolean {
  return readEntries(lines).some(({ text }) => text.some((line) => COMPARES.test(line) || COMPLAINS.test(line)));
}
