import { reportsChild } from '../../traces/child-failure.js';
import { exceptionNamedBy } from '../../traces/exception.js';
import { goTestLog } from '../../traces/go-test-log.js';
import type { Reading } from '../../traces/read-failure.js';
import { findLastLine, findLine, frameAt, indentOf, type Trace, toMessage } from '../../traces/trace.js';
import { diagnosticAt } from './diagnostics.js';
import { STEP_FAILED } from './endings.js';
import type { Span } from './runners/runner.js';
import { failedTestsCountedBy } from './totals.js';

/** Lines that may state a failure which no runner's marker shows. */
export interface Guess extends Reading, Span {
  score: number;
  timedOut?: boolean;
  test?: string;
}

/** A guess this good names a cause; a worse one may only be a complaint. */
export const TELLING = 60;
const [DIAGNOSTIC, TRACE, TIMEOUT, FLAGGED, SECOND_HAND, BARE_EXIT] = [95, 90, 76, 72, 25, 10];
/** What a guess loses for standing far from the end, or before a test that passed. */
const [LINES_PER_POINT, MAX_DISTANCE_PENALTY, SURVIVED_PENALTY] = [15, 25, 45];
const MAX_SCORED_LENGTH = 400;
const MAX_FURTHER_LINES = 6;

const SCORES: readonly (readonly [number, RegExp])[] = [
  // Commands that the shell echoed, settings, warnings, progress, and totals of no failures.
  [
    0,
    /^\s*(?:\++ |##\[(?:group|command|warning|debug|section)\]|\[command\]|::|[A-Z_]+[=:] ?\S*$|\[ *\d+(?:\/\d+|%)\] |(?:npm )?(?:WARN|[Ww]arning)\b|\[WARN|ok \d|[✓✔])|Warning: |\b(?:PASS(?:ED)?|SKIPPED|XFAIL)\b|\b0 (?:errors?|fail\w*)\b|(?:errors?|fail\w*) ?[:=] ?0\b|\(ignored\)|If (?:your|you|running)\b/,
  ],
  [
    BARE_EXIT,
    /^g?make(?:\[\d+\])?: \*\*\* (?:\[|Waiting)|^(?:Got )?exit (?:code|status) \d+$|^npm (?:ERR!|error) (?:code|errno|path|command|A complete|Exit status|Lifecycle|Test failed)|^ninja: build stopped|^Errors while running CTest|ELIFECYCLE|^(?:FAIL|FAILED|BUILD FAIL\w+.*|FAILURE: Build failed.*)$|^\[ERROR\] (?:-> )?\[Help \d\]|^\[ERROR\] (?:To see the full stack|Re-run Maven|For more information about|After correcting the| *mvn <\w+> -rf)|ld returned \d exit/,
  ],
  [
    92,
    /No space left on device|[Oo]ut of memory|Cannot allocate memory|Disk quota exceeded|Too many open files|OOMKilled/,
  ],
  [
    TIMEOUT,
    /\btimed out (?:after|in)\b|\bran (?:over|too long)\b|\btook (?:>|longer|too long)|returning 124\b|^\++ Timeout \+|\bexceeded (?:the |its )?(?:time|deadline)|\bTIMEOUT\b|timeout: sending signal/,
  ],
  [
    84,
    /\[(?:err|exception|FAIL(?:ED)?)\]|^\s*(?:[✗✘✖×✕] |(?:FAIL(?:ED|URE)?|Test [Ff]ailed|Failure)\b:? +\S)|: FAILED:$|\bassert(?:ion)?\b.{0,200}\bfail|ASSERT(?:ION)? FAIL|\bCheck failed\b|\bpanic(?:ked)?[: ]/,
  ],
  [80, /^\s*(?:[\w$]+[.:]{1,2})*[A-Z]\w*(?:Error|Exception)(?: \[\w+\])? ?: \S/],
  [
    74,
    /^\s*(?:(?:fatal|FATAL|Fatal)\b|(?:error|ERROR|Error)(?: ?:| response| from| while)|\[(?:ERROR|FATAL)\] +\S|E: |npm (?:ERR!|error) \S|curl: \(\d+\))|: (?:fatal |FATAL )?(?:error|ERROR):|: command not found$|\bKilled\b|Segmentation fault|^g?make(?:\[\d+\])?: \*\*\* /,
  ],
  [64, /^\s*[Ee]xpected\b|\b[Ee]xpected\b.{0,200}\b(?:but|got|actual|found|to)\b|\bgot\b.{0,200}\bwant/],
  [52, /\b(?:ERROR|FATAL|CRITICAL|FAIL(?:ED|URE)?)\b|^[EF]\d{4} |level=(?:error|fatal)/],
  // Of mere complaints, one that says what could not be done, or what was left behind, tells the most.
  [46, /\b(?:failed|unable) to \w|\bcould ?n[o']t \w|\bleaked\b/i],
  [
    40,
    /\b(?:errors?|fail(?:s|ed|ure)?|fatal|cannot|can't|could ?n[o']t|unable to|denied|refused|not found|no such|timed? ?out|abort(?:ed|ing)?|crash(?:ed)?|unexpected|mismatch|invalid|unavailable|too many requests|bad gateway|gateway time-?out|connection reset|forbidden|unauthorized)\b/i,
  ],
];
const SUMS_UP =
  /\btests?\b.{0,200}\bfail|\bfail\w*\b.{0,200}\btests?\b|failed!|xecution failed|\bbuild failed|^KeyboardInterrupt|^SystemExit/i;
const SAYS_ONLY_THAT =
  /(?:failed|exited|finished|returned) with (?:non-zero )?(?:exit |status )+(?:code|status|value)?:? ?'?\d+'?\.?$|exit status \d+$|(?:^|: )(?:FAILED|[Ff]ailed!?)$|\b\d+ (?:tests? )?(?:failed|failures?|errors?)\b/;
const WENT_ON = /\bPASSED\b|\[ +OK +\]|^\s*(?:--- PASS|PASS\b|ok\s|[✓✔] )|\.\.\. ok$|^OK\b|\d pass(?:ed|ing)\b/;
const GOES_ON = /^\s*(?:Caused by|Expected|Actual|Received|Got|Want|Reason|Details?|with expansion)\b/i;
const PLACE = /^\s*((?:\w:)?[^\s:(]+\.[a-z]{1,5})[:(](\d+)\)?(?::\d+)?:? +(?=\S)/;

/** An exception that only says that tests, a build or a child failed. */
export function isSecondHand(message: string): boolean {
  return reportsChild(message) || SUMS_UP.test(message.slice(0, MAX_SCORED_LENGTH).split('\n', 1)[0] ?? '');
}

function scoreOf(line: string, flagged: boolean): number {
  if (STEP_FAILED.test(line)) return BARE_EXIT;
  const text = line.slice(0, MAX_SCORED_LENGTH);
  const score = SCORES.find(([, pattern]) => pattern.test(text))?.[0];
  if (score === 0 || score === BARE_EXIT || !/\w/.test(text)) return score ?? 0;
  const best = Math.max(score ?? 0, flagged ? FLAGGED : 0);
  return best !== TIMEOUT && (SAYS_ONLY_THAT.test(text) || failedTestsCountedBy(text) > 0)
    ? Math.min(best, SECOND_HAND + 5)
    : best;
}

/** Whether the fallback could pick this line. */
export function complains(line: string): boolean {
  return scoreOf(line, false) > 0;
}

function fromLine(lines: readonly string[], start: number, score: number): Guess {
  const first = lines[start] ?? '';
  let end = start + 1;
  const goesOn = (line: string, previous: string): boolean =>
    line.trim() !== '' &&
    !STEP_FAILED.test(line) &&
    (indentOf(line) > indentOf(first) || GOES_ON.test(line) || previous.endsWith(':'));
  while (end <= start + MAX_FURTHER_LINES && goesOn(lines[end] ?? '', lines[end - 1] ?? '')) end++;
  const place = PLACE.exec(first);
  const message = toMessage([first.slice(place?.[0].length ?? 0), ...lines.slice(start + 1, end)]);
  const frames = place ? [frameAt(null, place[1], place[2])] : [];
  return {
    type: exceptionNamedBy(message),
    message,
    frames,
    crash: null,
    start,
    end,
    score,
    timedOut: score === TIMEOUT,
  };
}

export function fromTrace({ type, message, frames, crash, start, end, test }: Trace): Guess {
  const score = !message ? TELLING - 5 : isSecondHand(message) ? SECOND_HAND : TRACE;
  return { type, message, frames, crash: crash ?? null, start, end, score, ...(test && { test }) };
}

/** What a Go test logged last, where the text ends before its result. */
function goTestLine(lines: readonly string[], skip: (at: number) => boolean): Guess | null {
  const last = findLastLine(lines, 0, lines.length, /^\s*\w+_test\.go:\d+: /);
  if (last < 0 || skip(last)) return null;
  const begun = findLastLine(lines, 0, last, /^\s*(?:=== [A-Z]+|--- [A-Z]+:) /);
  const [entry] = goTestLog.read(lines.slice(begun + 1), true);
  const test = /=== [A-Z]+ +(\S+)/.exec(lines[begun] ?? '')?.[1];
  if (!entry) return null;
  return {
    ...entry,
    crash: null,
    start: begun + 1 + entry.start,
    end: begun + 1 + entry.end,
    score: TELLING + 6,
    ...(test && { test }),
  };
}

/**
 * The lines that most likely state why `lines` end in failure. Of equally good ones, an error that repeats or cascades
 * gives its first line, and otherwise the last one wins.
 */
export function likeliestIn(
  lines: readonly string[],
  traces: readonly Trace[],
  skip: (at: number) => boolean = () => false,
  flagged: (at: number) => boolean = () => false,
): Guess | null {
  const inTrace = new Uint8Array(lines.length);
  const lastPass = lines.findLastIndex((line) => WENT_ON.test(line) && !/fail|error/i.test(line));
  let best: { guess: () => Guess; worth: number } | undefined;
  const offer = (score: number, end: number, guess: () => Guess): void => {
    const distance = Math.min(MAX_DISTANCE_PENALTY, (lines.length - end) / LINES_PER_POINT);
    const worth = Math.max(score / 100, score - distance - (end <= lastPass ? SURVIVED_PENALTY : 0));
    if (!best || worth > best.worth) best = { guess, worth };
  };
  for (const trace of traces) {
    inTrace.fill(1, trace.start, trace.end);
    const guess = fromTrace(trace);
    if (!skip(trace.start)) offer(guess.score, trace.end, () => guess);
  }
  let run = { score: 0, start: 0, last: -Infinity };
  let firstDiagnostic: Guess | undefined;
  for (const [at, line] of lines.entries()) {
    if (skip(at)) continue;
    const diagnostic = diagnosticAt(lines, at);
    if (diagnostic) {
      const score = diagnostic.doubtful ? TELLING + 10 : DIAGNOSTIC;
      const cascades = firstDiagnostic?.score === score && at - firstDiagnostic.start < 10 * LINES_PER_POINT;
      const guess =
        cascades && firstDiagnostic
          ? firstDiagnostic
          : { type: null, ...diagnostic, crash: null, start: at, end: at + 1, score };
      firstDiagnostic = guess;
      offer(score, at + 1, () => guess);
      continue;
    }
    const score = inTrace[at] ? 0 : scoreOf(line, flagged(at));
    if (score === 0) continue;
    const start = score === run.score && at - run.last === 1 ? run.start : at;
    run = { score, start, last: at };
    offer(score, at + 1, () => fromLine(lines, start, score));
  }
  const logged = goTestLine(lines, skip);
  if (logged) offer(logged.score, logged.end, () => logged);
  const guess = best?.guess() ?? null;
  if (guess && !guess.message) guess.message = lines[findLine(lines, guess.start, guess.end, /\w/)]?.trim() ?? '';
  return guess;
}
