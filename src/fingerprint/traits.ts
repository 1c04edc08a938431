import type { ProjectConfig } from '../model/config.js';
import type { Failure } from '../model/failure.js';
import { baseName } from '../model/text.js';
import { TEST_FUNCTION } from './frame-lists.js';
import { createPlaceFinder, type Place } from './frames.js';
import { expectedNumber, gistOf, maskParameters, readMessage } from './message.js';
import { printedStatement, quotedExpression } from './statement.js';
import { statusCodes } from './status-codes.js';
import { parseTestName, type TestName } from './test-name.js';
import { isStock, wordsOf } from './vocabulary.js';

/** What a failure's evidence says of its cause. Fingerprints hash these traits; linking compares them. */
export interface Traits {
  kind: 'assertion' | 'timeout' | 'crash' | 'error';
  /** The exception's class without its package, or the signal. Empty for assertions, whose class varies by runner. */
  type: string;
  /** The message with its noise masked. */
  gist: string;
  /** The words of `gist` that are not a test framework's own. */
  ownWords: string[];
  codes: string[];
  expected: string;
  /** The failing statement's source, where the evidence prints it. */
  statement: string;
  /** The same for the test's call to the helper that failed. */
  callStatement: string;
  test: TestName | null;
  /** Innermost first. */
  places: Place[];
  /** The test's own frame, if it is not the innermost. */
  caller: Place | null;
  /** The name of the binary that crashed. */
  binary: string;
}

const MAX_PLACES = 8;
const ASSERTION_TYPE =
  /assert|ComparisonFailure|Expectation|TestFailed|MultipleFailures|^(?:Equal|True|False|Null|Xunit)Exception$|^(?:failure|failed)$/i;
const ASSERTION_MESSAGE =
  /^(?:assert|expect|value of:|not equal|should |check failed)|\b(?:assertion|expected\b.*\b(?:but|got|actual|to)\b|got\b.*\bwant)|, want /i;
const TIMEOUT = /time[d ]{0,2}out|deadline exceeded/i;
/** What runners put in `type` when they have nothing to say. */
const EMPTY_TYPE = /^(?:error|exception|failure|failed|fail|panic|testCodeFailure|test failure|timeout)?$/i;
const MEMORY_FAULT = /^(?:SIG)?(?:SEGV|BUS)$/;

function simpleType(type: string): string {
  return (
    type
      .replace(/\$\d+$| \[\w+\]$/, '')
      .split(/\.|::|\$|: /)
      .at(-1)
      ?.trim() ?? ''
  );
}

/** A paste may lack the runner's header and still show the test's own frame. */
function testIn(places: readonly Place[]): TestName | null {
  const place = places.findLast(({ name, inTest }) => inTest && TEST_FUNCTION.test(name));
  if (!place) return null;
  const gtest = place.name === 'TestBody' && /^(\w+)_([^_]+)_Test$/.exec(place.scope);
  if (place.name === 'TestBody' && !gtest) return null;
  const suite = place.file.endsWith('.go') ? '' : place.scope;
  return {
    name: gtest ? (gtest[2] ?? '') : place.name,
    suite: gtest ? (gtest[1] ?? '') : suite,
    subtest: '',
    parameters: '',
  };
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

/** A signal's description, and a sanitizer's account of it, only repeat the signal: a core has neither. */
function onlyNamesSignal(text: string): boolean {
  return /^(?:\S+ )?(?:crashed|hung|was killed|dumped|received|Program (?:terminated|received)|Caught signal|Segmentation fault|SIG[A-Z]+\b|\w*Sanitizer: ?SEGV|SEGV on|Fatal Python error: (?:Segm|Abort|Bus))/.test(
    text,
  );
}

export function createTraitReader(config: ProjectConfig): (failure: Failure) => Traits {
  const findPlaces = createPlaceFinder(config);
  const masks = config.masks.map((pattern) => new RegExp(pattern, 'g'));
  return (failure) => {
    const { crash, trace } = failure;
    const places = distinct(findPlaces(failure.frames, MAX_PLACES));
    const test = failure.test ? parseTestName(failure.test) : testIn(places);
    const message = readMessage(failure.message, failure.type);
    const silent = crash !== null && (failure.source === 'core' || onlyNamesSignal(message.lines[0] ?? ''));
    const text = silent ? '' : maskParameters(message.lines.join('\n'), test?.parameters ?? '');
    const gist = gistOf(text.split('\n'), masks);
    const named = simpleType(failure.type && !EMPTY_TYPE.test(failure.type) ? failure.type : (message.type ?? ''));
    const ownWords = [...new Set(wordsOf(gist).filter((word) => !isStock(word)))];

    let kind: Traits['kind'] = 'error';
    let type = EMPTY_TYPE.test(named) ? '' : named;
    if (crash && !places[0]?.inTest) kind = 'crash';
    else if (ownWords.length === 0 && TIMEOUT.test(`${named} ${gist}`)) kind = 'timeout';
    else if (ASSERTION_TYPE.test(named) || (!type && ASSERTION_MESSAGE.test(gist))) kind = 'assertion';
    else if (crash) kind = 'crash';
    if (ASSERTION_TYPE.test(named)) type = '';
    if (crash && (silent || !type)) type = crash.hang && silent ? 'hang' : (crash.signal ?? type);
    if (MEMORY_FAULT.test(type)) type = 'SIGSEGV';

    const [innermost] = places;
    const own = innermost?.inTest ? places.find((place) => place.inTest && place.name === test?.name) : undefined;
    const caller = own && own !== innermost ? own : null;
    const printed = innermost ? printedStatement(trace, innermost.frame) : '';
    // A statement that raises a message of its own adds nothing to that message.
    const redundant = ownWords.length > 0 && /^(?:raise|throw)/.test(printed);
    const statement = quotedExpression(failure.message) || (redundant ? '' : printed);
    return {
      kind,
      type,
      gist,
      ownWords,
      codes: statusCodes(text, statement),
      expected: kind === 'assertion' && !statement ? expectedNumber(text) : '',
      statement,
      callStatement: caller ? printedStatement(trace, caller.frame) : '',
      test,
      places,
      caller,
      binary: baseName(crash?.binary ?? ''),
    };
  };
}
