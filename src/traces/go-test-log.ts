import type { Frame } from '../model/frame.js';
import { CAUGHT_PANIC, GOROUTINE_LEAK, quotedStack } from './go-quoted-stack.js';
import { readGoroutines, startsGoFrame } from './goroutines.js';
import { findLastLine, findLine, frameAt, indentOf, type Trace, type TraceFormat, toMessage } from './trace.js';

const ENTRY = /^\s*((?:\w:)?[^\s:]+\.go):(\d+):(?: (.*))?$/;
const FROM_A_LOGGER =
  /^(?:\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|[IWE]\d{4} |\[?(?:DEBUG|INFO|WARN|TRACE)\b|(?:time|level|ts)=|\{")/;
const COMPARES = /\b(?:want(?:ed|s)?|expect(?:ed|ing|s)?|got|mismatch|unexpected(?:ly)?|should)\b/i;
const COMPLAINS =
  /\b(?:fail|err|timed? ?out|cannot|can't|could ?n[o']t|unable|did ?n[o']t|invalid|differ|never|missing|not found|too (?:few|many)|exit(?:ed)? )/i;
export const RACE = /^race detected during execution/;
/** The first line of testify's report that a paste may have kept. Its labels are padded to one width. */
export const TESTIFY = /^\s*(?:Error Trace:|Error: {6}(?:\t| {2,})[A-Z"[])/;
const NOT_A_TESTS_TEXT = /^(?:=== |--- (?!Expected)|FAIL|PASS|ok\s|exit status)/;
const SCRIPT_FAILED = /^\s*FAIL: (\S+\.txt(?:ar)?):(\d+): (.+)/;
const SCRIPT_COMMAND = /^\s*> /;
const LABEL = /^\s*(Error Trace|Error|Test|Messages):\s*(.*)/;

export interface Entry {
  frame: Frame;
  text: string[];
  start: number;
}

export function readEntries(lines: readonly string[]): Entry[] {
  const entries: Entry[] = [];
  let open: Entry | undefined;
  for (const [start, line] of lines.entries()) {
    const match = ENTRY.exec(line);
    const depth = open ? indentOf(lines[open.start] ?? '') : 0;
    // A paste may have lost the indentation that marks an entry's further lines.
    const flat = depth === 0 && !match && !NOT_A_TESTS_TEXT.test(line);
    if (open && (indentOf(line) > depth || !line.trim() || flat)) open.text.push(line);
    else if (match) {
      open = { frame: frameAt(null, match[1], match[2]), text: [match[3] ?? ''], start };
      entries.push(open);
    } else open = undefined;
  }
  return entries;
}

type Statement = Pick<Trace, 'type' | 'message' | 'frames'>;

/** A message may end with a stack: an error's own, or that of a goroutine which leaked. */
function withStack(text: readonly string[]): Statement {
  const first = text.findIndex((_, at) => startsGoFrame(text, at));
  if (first < 0) return { type: null, message: toMessage(text), frames: [] };
  return quotedStack(text.slice(0, first), readGoroutines(text, first).threads[0]?.frames ?? []);
}

/** A script test logs all its commands and their output as one entry, and the failure last. */
function failedScript(text: readonly string[]): Statement | null {
  const at = findLine(text, 1, text.length, SCRIPT_FAILED);
  const [, file, line, reason] = SCRIPT_FAILED.exec(text[at] ?? '') ?? [];
  if (!reason) return null;
  const command = findLastLine(text, 0, at, SCRIPT_COMMAND);
  const said = text.slice(command + 1, at).findLast((printed) => /^\s*[^\s[]/.test(printed));
  const detail =
    command >= 0 && reason.startsWith('unexpected') ? [text[command]?.replace(SCRIPT_COMMAND, ''), said] : [];
  const message = [reason, ...detail].flatMap((part) => part?.trim() ?? []).join(': ');
  return { type: null, message: toMessage([message]), frames: [frameAt(null, file, line)] };
}

function readTestify(lines: readonly string[]): Statement {
  const frames: Frame[] = [];
  const error: string[] = [];
  const remarks: string[] = [];
  let label = '';
  for (const line of lines) {
    const match = LABEL.exec(line);
    label = match?.[1] ?? label;
    const text = match?.[2] ?? line.trim();
    const place = label === 'Error Trace' ? /^(.+):(\d+)$/.exec(text) : null;
    if (place) frames.push(frameAt(null, place[1], place[2]));
    else if (label === 'Error') error.push(text);
    else if (label === 'Messages') remarks.push(text);
  }
  const stated = withStack(error);
  const message = toMessage([...stated.message.split('\n'), ...withStack(remarks).message.split('\n')]);
  return { type: stated.type, message, frames: [...stated.frames, ...frames] };
}

/** A helper that polls logs each attempt, and the test then fails with the last one's words. */
function restated(first: Entry | undefined, entries: readonly Entry[]): Entry | undefined {
  const isInTest = ({ frame }: Entry): boolean => frame.file?.endsWith('_test.go') === true;
  const words = first?.text[0]?.split(': ').at(-1);
  if (!first || !words || isInTest(first)) return first;
  return (
    entries.find((entry) => entry.start > first.start && isInTest(entry) && entry.text[0]?.endsWith(words)) ?? first
  );
}

/** The test wrote it, and not a logger that writes to the test's log. */
export function isOwn({ frame, text }: Pick<Entry, 'frame' | 'text'>): boolean {
  return !FROM_A_LOGGER.test(text[0] ?? '') && !/^(?:test_?)?log\w*\.go$/.test(frame.file ?? '');
}

/** `t.Log` and `t.Error` print alike, so the entry that failed the test is told by its words and its place. */
function blamed(entries: readonly Entry[]): Entry | undefined {
  const own = entries.filter(isOwn);
  const says = (pattern: RegExp) => (entry: Entry) => pattern.test(toMessage(entry.text).split('\n', 3).join('\n'));
  const opens = (pattern: RegExp) => (entry: Entry) => pattern.test(entry.text[0] ?? '');
  // A test that fails leaves goroutines behind, so a leak is the cause only if the test has no complaint of its own.
  const leak = own.filter(opens(GOROUTINE_LEAK)).find(({ text }) => withStack(text).frames.length > 0);
  const earlier = leak ? own.slice(0, own.indexOf(leak)) : own;
  const complaints = earlier.filter(says(COMPLAINS));
  return (
    restated(earlier.find(says(COMPARES)), earlier) ??
    own.find(opens(CAUGHT_PANIC)) ??
    own.find(opens(RACE)) ??
    // Shared helpers log as they clean up, after the test has failed.
    complaints.findLast(({ frame }) => frame.file?.endsWith('_test.go')) ??
    leak ??
    complaints.at(-1) ??
    own.at(-1) ??
    entries.at(-1)
  );
}

/** The entry that a failure's message is read from. */
export function statedEntry(lines: readonly string[], entries: readonly Entry[]): Entry | undefined {
  const report = findLine(lines, 0, lines.length, TESTIFY);
  return report < 0
    ? blamed(entries)
    : entries.find(({ start, text }) => start < report && report < start + text.length);
}

/** What one Go test logged, with or without testify. */
export const goTestLog: TraceFormat = {
  clues: ['.go:', 'Error:      '],
  read(lines) {
    const entry = statedEntry(lines, readEntries(lines));
    const bare = findLine(lines, 0, lines.length, TESTIFY);
    if (bare >= 0) {
      const stated = readTestify(entry?.text ?? lines.slice(bare));
      const frames = stated.frames.length === 0 && entry ? [entry.frame] : stated.frames;
      return [{ ...stated, frames, start: entry?.start ?? bare, end: lines.length }];
    }
    if (!entry) return [];
    const { frame, text, start } = entry;
    const stated = failedScript(text) ?? withStack(text);
    const frames = stated.frames.length > 0 ? stated.frames : [frame];
    return [{ ...stated, frames, start, end: start + text.length }];
  },
};

/** For each line, whether it is part of an entry of `t.Log` or `t.Error`. */
export function loggedByTest(lines: readonly string[]): Uint8Array {
  const marks = new Uint8Array(lines.length);
  for (const { start, text } of readEntries(lines)) marks.fill(1, start, start + text.length);
  return marks;
}

/** The lines of the entries that no logger wrote. */
export function ownEntries(lines: readonly string[]): string[] {
  return readEntries(lines)
    .filter(isOwn)
    .flatMap(({ start, text }) => lines.slice(start, start + text.length));
}

export function withoutLogPlace(line: string): string {
  return ENTRY.exec(line)?.[3] ?? line;
}

export function complains(text: readonly string[]): boolean {
  return text.some((line) => COMPARES.test(line) || COMPLAINS.test(line));
}

/** Whether anything that a test logged reads as a failure. */
export function statesFailure(lines: readonly string[]): boolean {
  return readEntries(lines).some(({ text }) => complains(text));
}

/** `TestA/b/c` gives `TestA` and `TestA/b`. */
export function parentsOf(test: string | null): string[] {
  const name = test ?? '';
  const parents: string[] = [];
  for (let slash = name.indexOf('/'); slash > 0; slash = name.indexOf('/', slash + 1))
    parents.push(name.slice(0, slash));
  return parents;
}
