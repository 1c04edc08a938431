import { isSanitizerReport } from '../../fingerprint/fingerprint.js';
import type { Place } from '../../fingerprint/frames.js';
import { isStock } from '../../fingerprint/vocabulary.js';
import { isBareAbort } from './conflicts.js';
import type { Evidence } from './evidence.js';
import { inSameCall } from './whereabouts.js';

/** How many words of its own a message needs to be recognised by them alone. */
const WORDS_IN_ONE_TEST = 2;
const WORDS_IN_ONE_STACK = 3;
const WORDS_IN_ONE_FILE = 3;
const WORDS_WITHOUT_TEST = 3;
const WORDS_ACROSS_TESTS = 5;
/** One word that each side has alone may be a random name. */
const WORDS_OF_ANOTHER_CAUSE = 2;
const MESSAGE_OPTIONAL = /^(?:NullPointer|ArrayIndexOutOfBounds|ClassCast)Exception$/;
/** Unlike `test_helpers.cc` or `spec_helper.rb`, such a file holds tests and no helpers for other files. */
const OWN_TEST_FILE = /^test-|^test_(?!helper|util|base|common)\w+\.py$|(?:[_.](?:test|spec)|Spec|Suite|Tests?)\.\w+$/;
const HELPER_WORD =
  /^(?:await|helper|utils?|retry|verify|loop|spin|poll|repeat|do|true|body|main|that|all|impl|internal|eventual\w*|execute|case|new|must|get|read)$/;

/** `assertDrained` checks one thing; `waitForCondition` checks whatever its caller says. */
export function checksOneThing({ name }: Place): boolean {
  const words = name.match(/[A-Z]?[a-z]+/g) ?? [];
  return words.some((word) => !isStock(word.toLowerCase()) && !HELPER_WORD.test(word.toLowerCase()));
}

/** Mocha and node:test call a test on a context, whatever its file is named. */
export function isAmongTests({ file, frame }: Place): boolean {
  return OWN_TEST_FILE.test(file) || /^(?:Test)?Context\./.test(frame.function ?? '');
}

/** One side lacks the message: it was cut off with its type, or that JVM gives this exception none. */
function messageIsMissing({ a, b, agreement }: Evidence): boolean {
  const { type } = a.gist ? b : a;
  return agreement === 'unknown' && (!type || MESSAGE_OPTIONAL.test(type));
}

function sharesMostWords({ a, b, shared }: Evidence): boolean {
  return shared >= WORDS_IN_ONE_TEST || (shared > 0 && shared === Math.min(a.ownWords.length, b.ownWords.length));
}

function matchesCrash(evidence: Evidence): boolean {
  const { a, b, place, named, agreement, sameCaller, sameStatement, sameLine, test } = evidence;
  if (a.kind !== 'crash' && b.kind !== 'crash') return false;
  if (agreement !== 'equal' && !(agreement === 'unknown' && (a.type === b.type || isBareAbort(a) || isBareAbort(b))))
    return false;
  if (place === 'same') return sameCaller ?? (named || sameStatement || sameLine || test === 'same');
  // Without debug information, an inlined function is counted as its caller.
  const unsymbolised = [a, b].some(({ places }) => places.every(({ frame }) => frame.line === null));
  return place === 'within' && unsymbolised && sameCaller === true;
}

/** An assertion in the product is known by its expression, whatever it goes on to say of its input. */
function matchesAbort({ a, b, place, agreement, shared, sameStatement }: Evidence): boolean {
  if (a.kind !== 'crash' || b.kind !== 'crash' || !sameStatement || place !== 'unknown') return false;
  return agreement === 'loose' && shared >= WORDS_ACROSS_TESTS;
}

function matchesInOneTest(evidence: Evidence): boolean {
  const { a, b, place, agreement, shared, sameStatement, sameLine, sameCaller } = evidence;
  const bothInTests = a.places[0]?.inTest === true && b.places[0]?.inTest === true;
  if (a.kind === 'timeout' && b.kind === 'timeout' && agreement === 'equal' && inSameCall(a, b)) return true;
  if (place === 'different') return bothInTests && agreement === 'equal' && (shared >= 2 || sameStatement);
  if (place === 'within' && shared === 0 && !bothInTests) return false;
  if (a.kind === b.kind && a.kind === 'assertion' && sameStatement) return true;
  if (a.kind === b.kind && a.kind === 'timeout' && a.ownWords.join() === b.ownWords.join())
    return a.type === b.type || agreement !== 'different';
  switch (agreement) {
    case 'equal':
      return shared > 0 || (a.type === b.type && sameCaller !== false) || a.gist !== '';
    case 'close':
      return true;
    case 'loose':
      return sameStatement || sameLine || sharesMostWords(evidence) || (a.expected !== '' && a.expected === b.expected);
    case 'unknown':
      return (
        sameStatement ||
        sameLine ||
        (place === 'same' && (!bothInTests || a.type !== '') && sameCaller !== false && messageIsMissing(evidence))
      );
    case 'different':
      return false;
  }
}

function matchesInOneFunction(evidence: Evidence, inner: Place): boolean {
  const { a, agreement, shared, sameLine, sameCaller, sameStatement } = evidence;
  if (agreement === 'different') return false;
  if (agreement === 'unknown') return !inner.inTest && sameCaller === true && messageIsMissing(evidence);
  if (agreement === 'loose') {
    return inner.inTest
      ? sameLine && shared >= 2
      : sameCaller === true && (sameStatement || sameLine || shared >= WORDS_IN_ONE_STACK);
  }
  // The project's own `assertEqual` says the same for every test that calls it.
  if (inner.guard && a.kind === 'assertion' && evidence.test === 'different' && !checksOneThing(inner) && !sameCaller)
    return shared >= WORDS_ACROSS_TESTS;
  if (inner.inTest || (inner.guard && a.kind === 'assertion' && sameCaller !== true)) {
    return shared >= 2 || (checksOneThing(inner) && (agreement === 'equal' || shared > 0));
  }
  const ownMessage = shared > 0 && !isSanitizerReport(a);
  if (sameCaller === false) return agreement === 'equal' && ownMessage && !inner.guard;
  return shared > 0 || sameCaller === true || (agreement === 'equal' && (a.type !== '' || sameStatement));
}

/** Many tests wait in one helper, which words every wait alike. */
function mayBeOneWait({ a, b, test, place, agreement, shared, sameCaller }: Evidence): boolean {
  if (!a.waited && !b.waited) return true;
  if (a.kind === 'timeout' || b.kind === 'timeout') return false;
  if (agreement !== 'equal' && agreement !== 'close') return false;
  if (test !== 'different') return true;
  const inProduct = place === 'same' && sameCaller === true && a.places[0]?.inTest === false;
  return agreement === 'equal' && (inProduct || shared >= WORDS_IN_ONE_STACK);
}

/** A paste without the runner's header names no test, but its test file and statement or message can stand in. */
function matchesInOneFile(evidence: Evidence): boolean {
  const { a, b, test, place, named, sameFile, sameLine, sameStatement, agreement, shared } = evidence;
  if (test !== 'unknown' || place !== 'same' || named || !sameFile || !a.places[0]?.inTest) return false;
  if (a.type !== b.type) return false;
  if (sameStatement) return a.type !== '' || agreement !== 'different';
  return (
    agreement === 'equal' &&
    a.gist !== '' &&
    (sameLine || shared > 0 || (a.waited && !a.test !== !b.test)) &&
    isAmongTests(a.places[0])
  );
}

function matchesAcrossTests(evidence: Evidence): boolean {
  const { a, b, test, place, named, agreement, shared, sameFile, sameLine, sameCaller, sameStatement } = evidence;
  const [inner] = a.places;
  const silentCrash = a.kind === 'crash' && a.gist === '' && b.gist === '';
  if (!mayBeOneWait(evidence) || silentCrash) return false;
  // A client reports every failed request from one place, in one sentence.
  if (test === 'different' && Math.min(a.ownWords.length, b.ownWords.length) - shared >= WORDS_OF_ANOTHER_CAUSE)
    return false;
  if (place === 'same' && named && inner) return matchesInOneFunction(evidence, inner);
  if (agreement !== 'equal' && agreement !== 'close') return false;
  if (place === 'same') {
    if ((sameLine && (shared > 0 || sameStatement)) || (test === 'unknown' && sameStatement)) return true;
    return shared >= (test === 'unknown' || !inner?.inTest ? 2 : WORDS_IN_ONE_FILE);
  }
  if (place === 'within') return shared >= 2 && (sameCaller !== false || sameStatement);
  if (place === 'different') return sameFile && inner?.inTest === true && shared >= WORDS_ACROSS_TESTS;
  const typed = a.type !== '' && a.type === b.type ? 1 : 0;
  const needed = (test === 'unknown' ? WORDS_WITHOUT_TEST : WORDS_ACROSS_TESTS) + (agreement === 'equal' ? 0 : 1);
  return (
    (test === 'unknown' && shared > 1 ? evidence.weight : shared) + typed >= needed ||
    (sameStatement && shared >= (test === 'unknown' ? 2 : WORDS_IN_ONE_FILE))
  );
}

/** Whether two failures with no conflict show enough that agrees. */
export function showsEnough(evidence: Evidence): boolean {
  const { a, test, shared, sameFile } = evidence;
  const oneTest = test === 'same' || (test === 'namesake' && (shared > 0 || (sameFile && a.kind !== 'timeout')));
  return (
    matchesCrash(evidence) ||
    matchesAbort(evidence) ||
    (oneTest && matchesInOneTest(evidence)) ||
    matchesInOneFile(evidence) ||
    matchesAcrossTests(evidence)
  );
}
