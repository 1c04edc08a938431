import { reportsChild } from '../../traces/child-failure.js';
import { CARET, exceptionNamedBy, isExceptionName, unwrapped } from '../../traces/exception.js';
import { goTestLog } from '../../traces/go-test-log.js';
import type { Reading } from '../../traces/read-failure.js';
import { findLastLine, findLine, type Trace, toMessage } from '../../traces/trace.js';
import { diagnosticAt } from './diagnostics.js';
import { STEP_FAILED } from './endings.js';
import { splitPrefix } from './line-prefix.js';
import type { Span } from './runners/runner.js';
import { endOfStatement, exceptionOn } from './stated-lines.js';
import { isMarkedAsFailed, testMarkedLast, testThatThrew } from './test-heading.js';
import { failedTestsCountedBy } from './totals.js';

/** Lines that may state a failure which no runner's marker shows. */
export interface Guess extends Reading, Span {
  score: number;
  timedOut?: boolean;
  test?: string;
}

/** A guess this good names a cause; a worse one may only be a complaint. */
export const TELLING = 60;
const [DIAGNOSTIC, TRACE, FAILED_CHECK, EXCEPTION, TIMEOUT] = [95, 90, 84, 80, 76];
const [FLAGGED, SECOND_HAND, BARE_EXIT] = [72, 25, 10];
/** What a guess loses for standing far from the end, or before a test that passed. */
const [LINES_PER_POINT, MAX_DISTANCE_PENALTY, SURVIVED_PENALTY] = [15, 25, 45];
const MAX_SCORED_LENGTH = 400;
/** The most that a line gets which only names a test, or which its logger did not think an error. */
const MINOR = 45;
const MAX_HEADING_DISTANCE = 30;

const SCORES: readonly (readonly [number, RegExp])[] = [
  // Commands that the shell echoed, settings, warnings, progress, and totals of no failures.
  [
    0,
    /^\s*(?:\++ |##\[(?:group|command|warning|debug|section)\]|\[command\]|::(?![Tt]est)|[A-Z_]+[=:] ?\S*$|\[ *\d+(?:\/\d+|%)\] |(?:npm )?(?:WARN|[Ww]arning)\b|\[WARN|ok \d|[✓✔])|Warning: |\b(?:PASS(?:ED)?|SKIPPED|XFAIL)\b|\b0 (?:errors?|fail\w*)\b|^\W*0 [a-z]+ [a-z]+\W*$|(?:errors?|fail\w*) ?[:=] ?0\b|\(ignored\)|If (?:your|you|running)\b/,
  ],
  [
    BARE_EXIT,
    /^g?make(?:\[\d+\])?: \*\*\* (?:\[|Waiting)|^(?:Got )?exit (?:code|status) \d+$|^npm (?:ERR!|error) (?:code|errno|path|command|A complete|Exit status|Lifecycle|Test failed)|^ninja: build stopped|^Errors while running CTest|ELIFECYCLE|^\W{0,4}FAIL(?:ED)?$|^(?:BUILD FAIL|FAILURE: Build failed|(?:FAILED|ERROR): Build did NOT complete)|^\[ERROR\] (?:-> )?\[Help \d\]|^\[ERROR\] (?:To see the full stack|Re-run Maven|For more information about|After correcting the| *mvn <\w+> -rf)|ld returned \d exit/,
  ],
  [
    92,
    /No space left on device|Out of memory|Cannot allocate memory|Disk quota exceeded|Too many open files|OOMKilled/i,
  ],
  [
    TIMEOUT,
    /\btimed out (?:after|in)\b|\bran (?:over|too long)\b|\btook (?:>|longer|too long)|returning 124\b|\bTest timed out\b|\bexceeded (?:the |its )?(?:time|deadline)|\bTIMEOUT\b|timeout: sending signal/,
  ],
  [
    FAILED_CHECK,
    /\[(?:err|exception|FAIL(?:ED)?)\]|^\s*(?:[✗✘✖×✕] |(?:FAIL(?:ED|URE)?|Test [Ff]ailed|Failure)\b:? +\S)|: FAILED:$|\b[Aa]ssert(?:ion)?\b.{0,200}\bfail|ASSERT(?:ION)? FAIL|\b[Cc]heck\b.{0,200}\bfailed\b|\b[A-Z_]*(?:VERIFY|CHECK)\(.{0,200}\) failed|\bBUG: |\bpanic(?:ked)?[: ]|\bPANIC[: ]/,
  ],
  [EXCEPTION, /^\s*(?:[\w$]+[.:]{1,2})*[A-Z]\w*(?:Error|Exception)(?: \[\w+\])? ?: \S/],
  [75, /^[\w.-]+: fatal: /],
  [
    74,
    /^\s*(?:(?:fatal|FATAL|Fatal)\b|(?:error|ERROR|Error)(?: ?:| response| from| while| in \w+:)|\[(?:ERROR|FATAL)\] +\S|E: |\*\* \(\w+\) |npm (?:ERR!|error) \S|curl: \(\d+\))|(?::|\.\.\.) (?:fatal |FATAL )?(?:error|ERROR):|: command not found$|\bKilled\b|Segmentation fault|^g?make(?:\[\d+\])?: \*\*\* /,
  ],
  [
    64,
    /^\s*[Ee]xpected\b|\b[Ee]xpected\b.{0,200}\b(?:but|got|actual|found|to)\b|\bgot\b.{0,200}\bwant|\bwant\b.{0,200}, got\b|\w, expected \w/,
  ],
  [56, /\b(?:FATAL|CRITICAL)\b|^F\d{4} |level=fatal/],
  [52, /\b(?:ERROR|FAIL(?:ED|URE)?)\b|^E\d{4} |level=error/],
  // The system's own reason is the cause of the complaints around it.
  [49, /Address already in use|Permission denied|Read-only file system|Text file busy|Device or resource busy/i],
  // Of mere complaints, one that says what could not be done, or what was left behind, tells the most.
  [46, /\b(?:failed|unable) to \w|\bcould ?n[o']t \w|\bleaked\b/i],
  [
    40,
    /\b(?:errors?|fail(?:s|ed|ure)?|fatal|cannot|can't|could ?n[o']t|unable to|denied|refused|not found|no such|timed? ?out|abort(?:ed|ing)?|crash(?:ed)?|unexpected|mismatch|invalid|unavailable|too many requests|bad gateway|gateway time-?out|connection reset|forbidden|unauthorized)\b/i,
  ],
];
const SUMS_UP =
  /\btests?\b.{0,200}\bfail|\bfail\w*\b.{0,200}\btests\b|\bfailed test\b|failed!|xecution failed|\bbuild failed|^KeyboardInterrupt|^SystemExit/i;
const SAYS_ONLY_THAT =
  /(?:failed|exited|finished|returned) with (?:non-zero )?(?:exit |status )+(?:code|status|value)?:? ?'?\d+'?\.?$|(?:exit status|, with exit code) \d+$|\bexit (?:code|status) (?:is|was) \d+[;,] expected \d+$|(?:^|: )(?:FAILED|FAILURE|[Ff]ailed!?)(?: =+)?$|^error: (?:test failed, to rerun|aborting due to)|(?<!failed \()\b\d+ (?:tests? )?(?:failed|failures?|errors?)\b/;
const TESTS_FAILED = /^\W*(?:\w+ ){0,2}tests? failed(?:[.!]| with (?:\w+ )?(?:code|signal))|; build aborted:?$/i;
const WENT_ON = /\bPASSED\b|\[ +OK +\]|^\s*(?:--- PASS|PASS\b|ok\s|[✓✔] )|\.\.\. ok$|^OK\b|\d pass(?:ed|ing)\b/;
/** Above a trace, this shows that the program caught it, or outlived it. */
export const HANDLED =
  /Exception ignored|\b(?:ERROR|WARN(?:ING)?|INFO|DEBUG|SEVERE)\b|Warning: |Exception in thread (?!"main")|console\.\w+$/;
const NAMES_ONLY =
  /^\s*FAIL(?:ED|URE)? ?: +[\w./-]+$|^\W{0,9}(?:FAIL(?:ED)?|TIMEOUT):? +[\w./-]+ \([^()]*\)$|\bFAILED: .{0,200} ={3}$|^\W+FAILED\W+$/;
const ROUTINE_LEVEL = /^.{0,80}?(?:\[(?:WARN(?:ING)?|INFO|DEBUG) ?\]|\blevel=(?:warn|info|debug))/;

/** An exception that only says that tests, a build or a child failed. */
export function isSecondHand(message: string): boolean {
  return reportsChild(message) || SUMS_UP.test(message.slice(0, MAX_SCORED_LENGTH).split('\n', 1)[0] ?? '');
}

/** A class whose name does not say that it is an exception may be a logger's. */
function scoreAsException(line: string): number {
  const type = exceptionNamedBy(exceptionOn(line) ?? '');
  return type ? (isExceptionName(type) ? EXCEPTION : TELLING) : 0;
}

function scoreOf(line: string, flagged: boolean): number {
  if (STEP_FAILED.test(line)) return BARE_EXIT;
  const text = line.slice(0, MAX_SCORED_LENGTH);
  const score = SCORES.find(([, pattern]) => pattern.test(text))?.[0];
  if (score === 0 || score === BARE_EXIT || !/\w/.test(text)) return score ?? 0;
  const best = Math.max(score ?? 0, flagged ? FLAGGED : 0, scoreAsException(text));
  if (score === TIMEOUT) return score;
  const sumsUp = SAYS_ONLY_THAT.test(text) || TESTS_FAILED.test(text) || failedTestsCountedBy(text) > 0;
  if (sumsUp) return Math.min(best, SECOND_HAND + 5);
  const minor = testMarkedLast(text) || NAMES_ONLY.test(text) || (best < FAILED_CHECK && ROUTINE_LEVEL.test(text));
  return minor ? Math.min(best, MINOR) : best;
}

/** Whether the line says that a test passed. */
export function wentOn(line: string): boolean {
  return WENT_ON.test(line) && !/fail|error/i.test(line);
}

/** Whether the line says that something went wrong, and not only that a step or some tests failed. */
export function namesProblem(line: string): boolean {
  return scoreOf(line, false) > SECOND_HAND + 5;
}

/** Whether the fallback could pick this line. */
export function complains(line: string): boolean {
  return scoreOf(line, false) > 0;
}

/** The test whose heading stands shortly above. Of several none is named, or its waiver would cover the others. */
function onlyFailedTest(lines: readonly string[], at: number): string | undefined {
  if (lines.filter(isMarkedAsFailed).length !== 1) return undefined;
  const above = lines.slice(Math.max(0, at - MAX_HEADING_DISTANCE), at + 1);
  return (
    testThatThrew(lines, at) ?? testMarkedLast(above.findLast((line) => testMarkedLast(line) || wentOn(line)) ?? '')
  );
}

function fromLine(lines: readonly string[], start: number, score: number): Guess {
  const first = lines[start] ?? '';
  const end = endOfStatement(lines, start);
  const { said, frames, test = onlyFailedTest(lines, start) } = splitPrefix(first);
  const message = toMessage([exceptionOn(said) ?? said, ...lines.slice(start + 1, end)]);
  return {
    ...unwrapped({ type: exceptionNamedBy(message), message }),
    frames,
    crash: null,
    start,
    end,
    score,
    timedOut: score === TIMEOUT,
    ...(test && { test }),
  };
}

function scoreOfTrace(message: string, hasFrames: boolean): number {
  if (!message) return hasFrames ? TELLING - 5 : 0;
  if (!isSecondHand(message)) return TRACE;
  // It may go on to quote what the child said.
  return reportsChild(message) && /\bstderr: \S/.test(message) ? TELLING : SECOND_HAND;
}

export function fromTrace({ type, message, frames, crash, start, end, test }: Trace): Guess {
  const score = scoreOfTrace(message, frames.length > 0);
  return {
    type,
    message,
    frames,
    crash: crash ?? null,
    start,
    end,
    score,
    timedOut: crash?.hang === true,
    ...(test && { test }),
  };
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
  const lastPass = lines.findLastIndex(wentOn);
  let best: { guess: () => Guess; worth: number } | undefined;
  const offer = (score: number, end: number, guess: () => Guess): void => {
    const distance = Math.min(MAX_DISTANCE_PENALTY, (lines.length - end) / LINES_PER_POINT);
    const worth = Math.max(score / 100, score - distance - (end <= lastPass ? SURVIVED_PENALTY : 0));
    if (!best || worth > best.worth) best = { guess, worth };
  };
  for (const trace of traces) {
    inTrace.fill(1, trace.start, trace.end);
    const guess = fromTrace(trace);
    if (guess.score > 0 && !skip(trace.start)) offer(guess.score, trace.end, () => guess);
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
    const isSource = CARET.test(lines[at + 1] ?? '');
    const own = inTrace[at] || isSource || testThatThrew(lines, at + 1) ? 0 : scoreOf(line, flagged(at));
    if (own === 0) continue;
    const score = own !== TIMEOUT && testThatThrew(lines, at) ? Math.max(own, FAILED_CHECK) : own;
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
