import type { ProjectConfig } from '../model/config.js';
import type { Failure } from '../model/failure.js';
import { baseName } from '../model/text.js';
import { companionsIn } from './companions.js';
import { TEST_FUNCTION } from './frame-lists.js';
import { createPlaceFinder, type Place } from './frames.js';
import { createGistReader } from './gist.js';
import { expectedNumber, maskParameters, readMessage } from './message.js';
import { normaliseSource, printedStatement, quotedExpression } from './statement.js';
import { statusCodes } from './status-codes.js';
import { parseTestName, type TestName } from './test-name.js';

/** What a failure's evidence says of its cause. Fingerprints hash these traits; linking compares them. */
export interface Traits {
  kind: 'assertion' | 'timeout' | 'crash' | 'error';
  /** It says that something did not happen in time, with or without words of its own. */
  waited: boolean;
  /** The exception's class without its package, or the signal. Empty for assertions, whose class varies by runner. */
  type: string;
  /** The lines of the message that state the failure, as printed. */
  stated: string[];
  /** Those lines with their noise masked. */
  gist: string;
  /** The words of `gist` that are not a test framework's own. */
  ownWords: string[];
  codes: string[];
  /** What the other errors of a group say, masked and sorted. */
  companions: string[];
  /** The small number that a comparison expected. */
  expected: string;
  /** The failing statement's source, where the evidence prints it. */
  statement: string;
  /** The same for the call to the helper that failed. */
  callStatement: string;
  test: TestName | null;
  /** Innermost first. */
  places: Place[];
  /** Where the innermost frame is a helper: the frame that called it. */
  caller: Place | null;
  /** The name of the binary that crashed. */
  binary: string;
}

const MAX_PLACES = 8;
const ASSERTION_TYPE =
  /assert|ComparisonFailure|Expectation|TestFailed|FailTest|MultipleFailures|^(?:Equal|True|False|Null|Xunit)Exception$|^(?:failure|failed)$/i;
const ASSERTION_MESSAGE =
  /^(?:assert|expect|value of:|not equal|should |check failed)|\b(?:assertion|expected\b.*\b(?:but|got|actual|to)\b|got\b.*\bwant)|, want | is NOT correct!|\bcheck .+ has failed/i;
const TIMEOUT = /time[d ]{0,2}out|deadline exceeded/i;
/** These languages mark a test with an annotation, so its name may be anything. */
const ANNOTATED_TESTS = /\.(?:java|kt|cs)$/;
const TEST_CLASS = /[a-z0-9](?:Tests?|IT|ITCase)$/;
/** A build tool says this of whatever failed inside it, so the target's or command's name does not name a cause. */
const STEP_ONLY =
  /^The test step failed|^g?make(?:\[\d+\])?: \*\*\* \[|Execution failed for task '[^']*'\.?$|\bE?LIFECYCLE\b|Lifecycle script|There (?:are|were) (?:test failures|failing tests)|ninja: build stopped|\b(?:exit(?:ed)?|returned) (?:with )?(?:non-zero )?(?:exit )?(?:code|status):? '?\d+'?[.)]*$/;
/** A memory checker names only the kind of fault, which is the type. */
export const CHECKER_REPORT = /^(?:(?:Address|Leak|Thread|Memory)Sanitizer|Valgrind): /;
const WAITED =
  /time[d ]{0,2}out|deadline exceeded|\bwait(?:ed|ing) for\b|\bwithin #|\bin time\b|never (?:returned|satisfied)/i;
const WATCHDOG = /\btimed out\b|\bwatchdog\b|\btimeout (?:expired|exceeded|reached)/i;
/** What runners put in `type` when they have nothing to say. */
const EMPTY_TYPE = /^(?:error|exception|failure|failed|fail|panic|testCodeFailure|test failure|timeout)?$/i;
/** The same bad pointer gives either signal, depending on the system. */
const MEMORY_FAULT = /^(?:SIG)?(?:SEGV|BUS)$/;
/** A message that only repeats the signal, in the words of whoever saw it. The group is the crashing statement. */
const SIGNAL_ONLY =
  /^(?:\w+Sanitizer: ?|Fatal Python error: |Caught signal \d+ \(|SIG[A-Z]+: )?(?:Segmentation (?:fault|violation)|SEGV|Aborted|Bus error|Illegal instruction|Arithmetic exception|Floating point exception|Trace.breakpoint trap|Crashed|(?:Ended by )?SIG[A-Z]+)(?: at: (.+))?/;

function simpleType(type: string): string {
  const bare = type.replace(/\$\d+$| \[\w+\]$/, '');
  return bare.slice(Math.max(bare.lastIndexOf('.'), bare.lastIndexOf(':'), bare.lastIndexOf('$')) + 1).trim();
}

/** A paste may lack the runner's header and still show the test's own frame. */
function testIn(places: readonly Place[]): TestName | null {
  const place =
    places.findLast(({ name, inTest }) => inTest && TEST_FUNCTION.test(name)) ??
    places.findLast(
      ({ name, scope, file, guard }) => name && !guard && ANNOTATED_TESTS.test(file) && TEST_CLASS.test(scope),
    );
  if (!place) return null;
  const isBody = /^test_?body$/i.test(place.name);
  const gtest = isBody && /^(\w+)_([^_]+)_Test$/.exec(place.scope);
  if (isBody && !gtest) return null;
  const suite = place.file.endsWith('.go') ? '' : place.scope;
  return {
    name: gtest ? (gtest[2] ?? '') : place.name,
    suite: gtest ? (gtest[1] ?? '') : suite,
    subtest: '',
    parameters: '',
  };
}

/** Surefire 2 prints a test of JUnit 5 without its class, which its report has. */
function withClass(test: TestName, places: readonly Place[]): TestName {
  const own = test.suite
    ? undefined
    : places.find(({ name, file }) => name === test.name && ANNOTATED_TESTS.test(file));
  return own ? { ...test, suite: own.scope } : test;
}

/** Inlining and overloads change how often a function appears in a row, and a bare location often repeats a frame. */
function distinct(places: readonly Place[]): Place[] {
  return places.filter((place, i) => {
    const before = places[i - 1];
    const after = places[i + 1];
    if (!place.name && after?.name && after.file === place.file && after.frame.line === place.frame.line) return false;
    return !before || before.name !== place.name || before.scope !== place.scope;
  });
}

/** A helper fails on behalf of the statement that called it. */
function callerOfHelper(places: readonly Place[], test: TestName | null): Place | null {
  const innermost = places[0];
  if (!innermost?.inTest && !innermost?.guard) return null;
  const own = innermost.inTest ? places.find((place) => place.inTest && place.name === test?.name) : undefined;
  const caller = own ?? places.find((place) => !place.guard);
  return caller && caller !== innermost ? caller : null;
}

/** A watchdog aborts a test wherever it happens to be, so only the test's own frames say what hung. */
function whereItHung(places: Place[]): Place[] {
  return places.slice(
    Math.max(
      0,
      places.findIndex((place) => place.inTest),
    ),
  );
}

function kindOf(failure: Failure, type: string, gist: string, terse: boolean, inTest: boolean): Traits['kind'] {
  if (terse && !type.startsWith('SIG') && TIMEOUT.test(`${type} ${gist}`)) return 'timeout';
  if (failure.crash && !inTest) return 'crash';
  if (ASSERTION_TYPE.test(type) || (EMPTY_TYPE.test(type) && ASSERTION_MESSAGE.test(gist))) return 'assertion';
  return failure.crash ? 'crash' : 'error';
}

export function createTraitReader(config: ProjectConfig): (failure: Failure) => Traits {
  const findPlaces = createPlaceFinder(config);
  const readGist = createGistReader(config.masks);
  return (failure) => {
    const { crash, trace } = failure;
    const given = failure.test ? parseTestName(failure.test) : null;
    const stack = distinct(findPlaces(failure.frames, MAX_PLACES, given?.name));
    const test = given ? withClass(given, stack) : testIn(stack);
    const signalOnly = crash && SIGNAL_ONLY.exec(failure.message);
    const message = readMessage(signalOnly ? '' : failure.message, failure.type);
    const text = maskParameters(message.lines.join('\n'), test?.parameters ?? '');
    const { gist, ownWords: words } = readGist(text);
    const stock = CHECKER_REPORT.test(text) || (failure.source === 'job' && stack.length === 0 && STEP_ONLY.test(text));
    const ownWords = stock ? [] : words;
    const named = simpleType(
      (EMPTY_TYPE.test(failure.type ?? '') ? message.type : failure.type) ?? crash?.signal ?? '',
    );
    const byWatchdog = named === 'SIGABRT' && test !== null && WATCHDOG.test(gist) && !ASSERTION_MESSAGE.test(gist);
    const places = byWatchdog ? whereItHung(stack) : stack;
    const innermost = places[0];
    const kind = byWatchdog
      ? 'timeout'
      : kindOf(failure, named, gist, ownWords.length <= 1, innermost?.inTest ?? false);

    const caller = callerOfHelper(places, test);
    const printed = innermost ? printedStatement(trace, innermost.frame) : '';
    // A statement that raises a message of its own adds nothing to that message.
    const redundant = ownWords.length > 0 && /^(?:raise|throw|(?:pytest|self)\.fail\()/.test(printed);
    const statement = signalOnly?.[1]
      ? normaliseSource(signalOnly[1])
      : quotedExpression(failure.message, innermost?.file ?? '') || (redundant ? '' : printed);
    return {
      kind,
      waited: kind === 'timeout' || (kind !== 'crash' && WAITED.test(`${named} ${gist}`)),
      type: EMPTY_TYPE.test(named) || ASSERTION_TYPE.test(named) ? '' : named.replace(MEMORY_FAULT, 'SIGSEGV'),
      stated: message.lines,
      gist,
      ownWords,
      codes: statusCodes(text, statement),
      companions: [...new Set(companionsIn(trace).map((said) => readGist(said).gist))].sort(),
      expected: expectedNumber(text),
      statement,
      callStatement: caller ? printedStatement(trace, caller.frame) : '',
      test,
      places,
      caller,
      binary: baseName(crash?.binary ?? ''),
    };
  };
}
