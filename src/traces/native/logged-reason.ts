import type { Frame } from '../../model/frame.js';
import { frameAt } from '../trace.js';

export const NEXT_TEST =
  /^\s*(?:\[ +(?:RUN|OK|FAILED) +\]|=== RUN|--- (?:PASS|FAIL)|Start +\d+: |(?:not )?ok \d|(?:PASS|FAIL): )/;
const LOGGED_AS_FATAL = /(?:^|[\s[<])(?:FATAL|Fatal|PANIC)[\]>:][\s:]*(.*[a-z]{3}.*)/;
/** A check of the project's own, or a runtime's verdict, whatever stands before it. */
const FAILED_CHECK =
  /(?:\b(?:[Cc]heck|[Aa]ssert\w*|[Ii]nvariant|[A-Z_]*(?:VERIFY|CHECK|ASSERT))\b.{0,300}\b(?:failed|violated|broken)\b|fatal runtime error: |Fatal Python error: \w+: ).*/;
/** The form of glog, Abseil and gRPC. */
const LOGGED_AS_ERROR = /^\s*E\d{4,8} [\d:.]+ +\d+ ([^\s:]+):(\d+)\] +(.+)/;
const ANY_GLOG_LINE = /^\s*[DIW]\d{4,8} \d/;
/** What `perror` or a runtime prints with no logger, as the last thing before it aborts. */
const LAST_WORDS =
  /^\s*(?:[a-z][\w ()]{1,60}: (?:Invalid argument|Cannot allocate memory|Resource [a-z ]+|Operation not permitted|Bad file descriptor)|memory allocation of \d+ bytes failed)$/;
/** Blank lines, rules, and cargo's lines between a test binary's last words and its signal. */
const FILLER = /^\W*$|^error: test failed, to rerun|^Caused by:$|^\s*#\d+ /;
const [MAX_REASON_DISTANCE, MAX_FILLER] = [5, 40];

export interface LoggedReason {
  message: string;
  start: number;
  place?: Frame;
}

/** A program that aborts itself mostly logs why just before. */
export function loggedReason(lines: readonly string[], before: number): LoggedReason | null {
  let weaker: LoggedReason | null = null;
  let wentOn = false;
  const floor = Math.max(0, before - MAX_REASON_DISTANCE - MAX_FILLER);
  for (let start = before - 1, distance = 0; start >= floor && distance < MAX_REASON_DISTANCE; start--) {
    const line = lines[start] ?? '';
    if (FILLER.test(line)) continue;
    if (NEXT_TEST.test(line)) break;
    distance++;
    const message = LOGGED_AS_FATAL.exec(line)?.[1];
    if (message && !/^\w+: \W*$/.test(message) && !line.includes('Fatal Python')) return { message, start };
    const check = FAILED_CHECK.exec(line)?.[0].replace(/, aborting$/, '');
    if (check) return { message: check, start };
    // An error is not the reason if the program lived to log something else.
    wentOn ||= ANY_GLOG_LINE.test(line);
    const [, file, number, error] = LOGGED_AS_ERROR.exec(line) ?? [];
    if (error && !wentOn) weaker ??= { message: error, start, place: frameAt(null, file, number) };
    if (distance === 1 && LAST_WORDS.test(line)) weaker = { message: line.trim(), start };
  }
  return weaker;
}
