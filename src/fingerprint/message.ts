import { escapeRegExp, firstLine } from '../model/text.js';
import { NOISE } from './noise.js';
import { isStock, wordsOf } from './vocabulary.js';

const MAX_MESSAGE_LENGTH = 8000;
const MAX_KEY_LINES = 6;

const CAUSED_BY = '\nCaused by: ';
const TYPE_PREFIX =
  /^((?:[\w$]+(?:\.|::))*[\w$]*(?:Error|Exception|Failure|Failed|Throwable)[\w$]*)(?: \[\w+\])?(?: ?: ?|$)/;
const LOCATION_PREFIX = /^(?:[A-Za-z]:)?[^\s:]+\.\w{1,5}(?::\d+){1,2}(?::\s*|$)(?:Failure$|error: )?/;
/** glibc puts the program, the place and the function's signature before an assertion. */
const BEFORE_C_ASSERTION = /^[^\s:]+: [^\s:]+:\d+: .*?: (?=Assertion )/;
/** Lines that explain or locate a failure, and differ with the runner's verbosity. */
const COMMENTARY =
  /^(?:[-+?] |[-+]{3}(?!>)|@@|\^|at |Error Trace:|Test:|Diff:|Full diff|Use -v|note: |Stack ?[Tt]race|Google Test trace|(?:Test f|F)ailed$|Failure\/Error:|\[signal |\S+:\d+$)/;
/** A heading, AssertJ's description, or a bare call whose result is on the next line. */
const LEADS_ON = /:$|^\[[^\]]+\]$|, not from Cypress\.$|^[\w:.>-]+\(.*\)$/;
const VALUE_LINE =
  /^(?:actual|expected|received|which is|left|right|got|want|but|messages?|error|reason|cause(?!: <))\b[\w ]{0,12}:/i;
const EXPECTED_NUMBER =
  /(?:\b(?:expected|want(?:ed)?)(?: ?:)? ?[<[(]?|\d !?== |to (?:deeply |strictly )?equal )(-?\d{1,3}(?:\.\d+)?)(?=[>\]),;]|$| but)/im;
/** ScalaTest, Mocha and others end a message with its place. */
const LOCATION_SUFFIX = / \((?:[\w-]+\.\w{1,5}:\d+|(?:[A-Z]:)?[/\\][^\s()]+\.[cm]?[jt]s)\)$/;
/** Go's panic names the test that happened to leave the goroutine, and quotes whatever that happened to log. */
const LATE_LOG = /(?<=^Log in goroutine after )\S{1,200} has completed.*/;
/** Awaitility begins with where the condition was written, in words that vary with its release and the JVM. */
const CONDITION_PLACE =
  /(?:Assertion condition defined as a|Condition with|Lambda expression in)(?: lambda expression in)? [\w.$]+\.[\w$]+(?: that uses [\w.$]+(?:, [\w.$]+){0,20})?:? /;
/** ScalaTest's words for any wait. */
const EVENTUALLY = /The code passed to eventually never returned normally\. .{0,80} Last failure message: /;
/** A logger's own columns, up to its level: time, host, thread and the like. */
const LOGGER_PREFIX =
  /^(?:.{0,80}\d\d:\d\d:\d\d.{0,100}?[ <[(](?:ERROR|FATAL|CRITICAL|FAIL|Fatal(?=>)|Error(?=>))[\]>) :-]+|\{ failed \[FAILED\] )/;
/** A rule across the page or a diff's heading ends the message, and a dump or advice follows. */
const BANNER = /^(?:={5}|-{5}|\*{3}|- Expected\b)/;
/** Gomega puts the test's own description above these, and the error below. */
const GOMEGA_ERROR = /^(?:Unexpected error|Expected success, but got an error):$/;
/** Gomega prints an error as a Go value around its text. The group is that text. */
const ERROR_DUMP = /^(?:<[\w*./]+(?: \| 0x[0-9a-f]+)?>: ?\{?|[{}],?|cause: <.*|occurred|(?:s|msg): "(.*)",)$/;

export interface MessageReading {
  /** The exception's class, if the message begins with one. */
  type: string | null;
  /** The lines that state the failure, as printed. */
  lines: string[];
}

/** Parameters are masked only where they stand as values, since the same word may be part of the sentence. */
export function maskParameters(text: string, parameters: string): string {
  if (!parameters) return text;
  const values = parameters
    .match(/[A-Za-z][\w.]+/g)
    ?.filter((value) => text.includes(value) && !isStock(value.toLowerCase()));
  if (!values?.length) return text;
  return text.replace(new RegExp(`(?<=['"<[=])(?:${values.map(escapeRegExp).join('|')})(?![\\w.])`, 'g'), NOISE);
}

/** Picks the lines that state a failure: the first, more until one says something of its own, and the root cause. */
export function readMessage(message: string, printedType: string | null): MessageReading {
  const lines: string[] = [];
  let type: string | null = null;
  let wantsMore = true;
  const causeAt = message.lastIndexOf(CAUSED_BY);
  const outer = message.slice(0, Math.min(causeAt < 0 ? message.length : causeAt, MAX_MESSAGE_LENGTH));
  for (const raw of outer.split('\n')) {
    let line = raw
      .trim()
      .replace(/^E {2,}/, '')
      .replace(LOCATION_SUFFIX, '')
      .replace(CONDITION_PLACE, '')
      .replace(EVENTUALLY, 'Timed out: ');
    if (lines.length === 0) {
      line = line
        .replace(LOGGER_PREFIX, '')
        .replace(BEFORE_C_ASSERTION, '')
        .replace(LOCATION_PREFIX, '')
        .replace(/^panic: | \[recovered.*\]$/g, '')
        .replace(LATE_LOG, 'a test has completed');
      const named = TYPE_PREFIX.exec(line);
      if (named && !type) {
        type = named[1] ?? null;
        // Some loggers print a missing message as `null`.
        line = line.slice(named[0].length).replace(/^null$/, '');
      } else if (printedType && line.startsWith(`${printedType}:`)) line = line.slice(printedType.length + 1).trim();
    }
    if (lines.length > 0 && BANNER.test(line)) break;
    if (lines.some((above) => GOMEGA_ERROR.test(above))) line = line.replace(ERROR_DUMP, '$1');
    if (line === lines.at(-1)) continue;
    if (!line || (COMMENTARY.test(line) && (lines.length > 0 || !/^[-+?] |^at /.test(line)))) continue;
    const previous = lines.at(-1);
    if (previous) wantsMore = LEADS_ON.test(previous) || (wantsMore && wordsOf(previous).every(isStock));
    if (!wantsMore && !VALUE_LINE.test(line) && !GOMEGA_ERROR.test(line)) break;
    if (lines.push(line) === MAX_KEY_LINES) break;
  }
  const cause = causeAt < 0 ? '' : firstLine(message.slice(causeAt + CAUSED_BY.length));
  // A paste may end before a cause that its wrapper only repeats.
  const repeated = cause.replace(TYPE_PREFIX, '');
  if (cause && !(repeated && lines.some((line) => line.includes(repeated)))) lines.push(cause);
  return { type, lines };
}

/** The literal that an assertion expected: unlike the value that it got, it is written in the source. */
export function expectedNumber(text: string): string {
  return EXPECTED_NUMBER.exec(text)?.[1] ?? '';
}
