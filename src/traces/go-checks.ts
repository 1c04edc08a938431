import type { Frame } from '../model/frame.js';
import { complains, type Entry, isOwn, RACE, readEntries, statedEntry, TESTIFY } from './go-test-log.js';
import { endOfBlock } from './trace.js';

// `t.Log` and `t.Error` print alike. The source tells them apart, and otherwise only the words can.

export type LinesOf = (frame: Frame) => readonly string[] | null;

/** An entry in a Go test's log. */
export interface LoggedCheck {
  frame: Frame;
  start: number;
  end: number;
  /** The failure's message is read from it. */
  stated: boolean;
  /** Whether it failed the test, if that can be told. */
  failed: boolean | undefined;
}

const RECEIVER = String.raw`(?:\b(?:tb?|tt|[bcf]|[a-z]\w*T)|\bT\(\))`;
const FAILS = new RegExp(String.raw`${RECEIVER}\.(?:(?:Error|Fatal)f?|Fail(?:Now)?)\(|\b(?:require|assert)\.\w+\(`);
const LOGS = new RegExp(String.raw`${RECEIVER}\.Logf?\(`);
/** After `t.Log(details)`, these fail the test and add no reason of their own. */
const FAILS_TERSELY = new RegExp(String.raw`^\s*${RECEIVER}\.(?:Fail(?:Now)?\(\)|(?:Error|Fatal)\((?:"\W*\w*\W*")?\))`);
const FORMAT_OPENING = /\("([^"%\\]{4,})/;
const CALLED = /(\w+)\(/g;
const STATES_BOTH_SIDES =
  /\b(?:want(?:ed)?|expected)\b.*\b(?:got|actual|but)\b|\bgot\b.*\b(?:want(?:ed)?|expected)\b|= .*[,;] want\b|\(-want/i;
const MAX_FIRST_LINE = 400;

/** With `t.Helper()`, an entry has the place of the helper's call. */
function bodyOfHelper(call: string, source: readonly string[]): string {
  for (const [, name] of call.matchAll(CALLED)) {
    const start = source.findIndex((line) => line.startsWith('func ') && line.includes(` ${name}(`));
    if (start >= 0)
      return source.slice(start, endOfBlock(source, start + 1, source.length, /^(?:\}|func )/)).join('\n');
  }
  return '';
}

/** Whether the entry begins as the format in this line of source does. */
function prints(call: string, [first = '']: readonly string[]): boolean {
  const opening = FORMAT_OPENING.exec(call)?.[1];
  return opening !== undefined && first.startsWith(opening);
}

function failedBySource({ frame, text }: Entry, source: readonly string[]): boolean | undefined {
  const [before = '', call = '', after = ''] = [-2, -1, 0].map((shift) => source[(frame.line ?? 0) + shift]);
  if (LOGS.test(call)) return FAILS_TERSELY.test(after) && !FAILS.test(before);
  if (FAILS.test(call)) return !(FAILS_TERSELY.test(call) && LOGS.test(before));
  const helper = bodyOfHelper(call, source);
  if (FAILS.test(helper) !== LOGS.test(helper)) return FAILS.test(helper);
  if (helper.split('\n').some((line) => LOGS.test(line) && prints(line, text))) return false;
  return (isOwn({ frame, text }) && complains(text)) || undefined;
}

function hasFailed(entry: Entry, source: readonly string[] | null): boolean | undefined {
  const first = entry.text[0]?.slice(0, MAX_FIRST_LINE) ?? '';
  if (RACE.test(first) || entry.text.some((line) => TESTIFY.test(line))) return true;
  if (source) return failedBySource(entry, source);
  return (isOwn(entry) && STATES_BOTH_SIDES.test(first)) || undefined;
}

/**
 * Something failed the test, so where nothing else is known to have, its last word did. A paste is taken that way
 * too, since its reader may have chosen another entry than the job's checkout shows.
 */
export function loggedChecks(lines: readonly string[], linesOf: LinesOf | 'pasted'): LoggedCheck[] {
  const entries = readEntries(lines);
  const stated = statedEntry(lines, entries);
  const failed = new Map(
    entries.map((entry) => [entry, hasFailed(entry, linesOf === 'pasted' ? null : linesOf(entry.frame))]),
  );
  const unexplained = stated && failed.get(stated) === false && ![...failed.values()].includes(true);
  const last = entries.findLast(
    (entry) =>
      failed.get(entry) !== false && isOwn(entry) && (unexplained || entry.frame.file?.endsWith('_test.go') === true),
  );
  if (last && (unexplained || linesOf === 'pasted')) failed.set(last, true);
  return entries.map((entry) => ({
    frame: entry.frame,
    start: entry.start,
    end: entry.start + entry.text.length,
    stated: entry === stated,
    failed: failed.get(entry),
  }));
}
