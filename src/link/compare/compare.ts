import { isSanitizerReport } from '../../fingerprint/fingerprint.js';
import type { Place } from '../../fingerprint/frames.js';
import type { Traits } from '../../fingerprint/traits.js';
import { isStock } from '../../fingerprint/vocabulary.js';
import { conflictBetween, isBareAbort, sameSource } from './conflicts.js';
import { comparePlaces, compareTests, inSameCall, type TestRelation, type Whereabouts } from './whereabouts.js';
import { compareWording, type Wording } from './wording.js';

export interface Likeness {
  /** Enough to link; otherwise it is only related. */
  strong: boolean;
  /** What the two share, to stand before "as the failure pasted in #12". */
  shares: string;
  /** What keeps them apart. */
  but?: string;
}

interface Evidence extends Whereabouts, Wording {
  a: Traits;
  b: Traits;
  test: TestRelation;
  sameStatement: boolean;
}

/** How many words of its own a message needs to be recognised by them alone. */
const WORDS_IN_ONE_TEST = 2;
const WORDS_IN_ONE_STACK = 3;
const WORDS_IN_ONE_FILE = 3;
const WORDS_WITHOUT_TEST = 3;
const WORDS_ACROSS_TESTS = 5;
/** One word that each side has alone may be a random name. */
const WORDS_OF_ANOTHER_CAUSE = 2;
const SMALL_LITERAL = 3;
const MESSAGE_OPTIONAL = /^(?:NullPointer|ArrayIndexOutOfBounds|ClassCast)Exception$/;
/** Unlike `test_helpers.cc` or `spec_helper.rb`, such a file holds tests and no helpers for other files. */
const OWN_TEST_FILE = /^test-|^test_(?!helper|util|base|common)\w+\.py$|(?:[_.](?:test|spec)|Spec|Suite|Tests?)\.\w+$/;
const HELPER_WORD =
  /^(?:await|helper|utils?|retry|verify|loop|spin|poll|repeat|do|true|body|main|that|all|impl|internal|eventual\w*|execute|case|new)$/;

/** `assertDrained` checks one thing; `waitForCondition` checks whatever its caller says. */
function checksOneThing({ name }: Place): boolean {
  const words = name.match(/[A-Z]?[a-z]+/g) ?? [];
  return words.some((word) => !isStock(word.toLowerCase()) && !HELPER_WORD.test(word.toLowerCase()));
}

/** Two assertions of one test expect other values. A count that the test works out only wavers, as does a parameter. */
function expectsAnother({ a, b, sameLine, sameStatement }: Evidence): boolean {
  if (!a.expected || !b.expected || a.expected === b.expected || sameLine || sameStatement) return false;
  if (a.ownWords.length > 0 && b.ownWords.length > 0) return false;
  const [low = 0, high = 0] = [a, b].map(({ expected }) => Math.abs(Number(expected))).sort((x, y) => x - y);
  return (high >= 2 * low || high <= SMALL_LITERAL) && !a.test?.parameters && !b.test?.parameters;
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
  if (expectsAnother(evidence)) return false;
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
  if (a.type !== b.type || expectsAnother(evidence)) return false;
  if (sameStatement) return a.type !== '' || agreement !== 'different';
  return (
    agreement === 'equal' &&
    a.gist !== '' &&
    (sameLine || shared > 0 || (a.waited && !a.test !== !b.test)) &&
    OWN_TEST_FILE.test(a.places[0].file)
  );
}

function matchesAcrossTests(evidence: Evidence): boolean {
  const { a, b, test, place, named, agreement, shared, sameFile, sameLine, sameCaller, sameStatement } = evidence;
  const [inner] = a.places;
  const silentCrash = a.kind === 'crash' && a.gist === '' && b.gist === '';
  if (!mayBeOneWait(evidence) || silentCrash || expectsAnother(evidence)) return false;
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

function describe({ a, b, test, place, named, agreement, sameCaller, sameStatement }: Evidence): string {
  const inner = a.places[0];
  const inOwnTest = test === 'same' && inner?.inTest && !a.caller;
  const where = named ? `${sameCaller ? 'stack' : 'function'} (${inner?.name})` : `file (${inner?.file})`;
  const shared = [
    test === 'same' ? 'test' : test === 'namesake' && 'test name',
    a.type !== '' && a.type === b.type && a.type,
    place === 'same' && !inOwnTest ? where : place === 'within' && 'outer frames',
    sameStatement && 'statement',
    agreement === 'equal' && a.gist !== '' && 'message',
    agreement === 'close' && 'nearly the same message',
    agreement === 'loose' && 'kind of message',
  ].filter((part) => typeof part === 'string');
  const last = shared.pop();
  return `same ${shared.length > 0 ? `${shared.join(', ')} and ` : ''}${last}`.replace(/^same nearly/, 'nearly');
}

/**
 * Compares a failure with a pasted one. Whatever both sides show must agree, and what they show must be enough.
 * `testNamed` says that the side which names no test has the other's test in its surrounding text.
 */
export function compare(a: Traits, b: Traits, testNamed: boolean): Likeness | null {
  const relation = compareTests(a, b);
  const test = relation === 'unknown' && testNamed ? 'same' : relation;
  const sameStatement = sameSource(a.statement, b.statement);
  const evidence: Evidence = { a, b, test, sameStatement, ...comparePlaces(a, b), ...compareWording(a, b) };
  const { place, named, agreement, shared, sameFile } = evidence;
  const conflict = conflictBetween(a, b, test === 'same');
  const oneTest = test === 'same' || (test === 'namesake' && (shared > 0 || (sameFile && a.kind !== 'timeout')));
  if (
    !conflict &&
    (matchesCrash(evidence) ||
      matchesAbort(evidence) ||
      (oneTest && matchesInOneTest(evidence)) ||
      matchesInOneFile(evidence) ||
      matchesAcrossTests(evidence))
  ) {
    return { strong: true, shares: describe(evidence) };
  }
  const alike =
    (place === 'same' && named && a.type === b.type && !a.places[0]?.guard) || (agreement === 'equal' && shared >= 2);
  if (test !== 'same' && !alike) return null;
  const but =
    conflict ??
    (agreement === 'different' || agreement === 'loose' ? 'another message' : undefined) ??
    (place === 'different' || evidence.sameCaller === false ? 'another stack' : undefined) ??
    (test === 'different' ? 'another test' : 'too little else to compare');
  return {
    strong: false,
    shares: describe({ ...evidence, agreement: agreement === 'equal' ? agreement : 'different' }),
    but,
  };
}
