import { shortHash } from '../model/hash.js';
import { type Place, placeKey, withoutFunction } from './frames.js';
import type { Traits } from './traits.js';

// Issues and rules store fingerprints, so nothing that feeds this hash may change without a new version.
const VERSION = 'v1';
const CALLERS_THAT_COUNT = 2;
/** With fewer words of its own, a message that has no stack could come from anywhere. */
const TELLING_WORDS = 3;
const COMMON_EXPECTATION = /^[01]?$/;
/** A runtime says the same of any statement. */
const RUNTIME_MESSAGE =
  /^(?:called '\w+::unwrap|runtime error: |attempt to |Object reference not set|(?:send on|close of) (?:closed|nil)|assignment to entry)/;

/** Where the failure is: the innermost function and its caller, not counting guards, and never the test that got there. */
export function origin({ places }: Traits): Place[] {
  if (places[0]?.inTest) return places.slice(0, 1);
  const chosen: Place[] = [];
  let counted = 0;
  for (const place of places) {
    if (place.inTest || counted === CALLERS_THAT_COUNT) break;
    chosen.push(place);
    if (!place.guard) counted++;
  }
  return chosen;
}

/** Whether the traits say too little of the cause to mean the same thing in another test. */
export function boundToTest(traits: Traits): boolean {
  const { kind, waited, type, places, ownWords, statement } = traits;
  const [innermost] = places;
  if (kind === 'timeout' || (waited && (innermost?.inTest !== false || ownWords.length <= TELLING_WORDS))) return true;
  if (!innermost) return kind === 'assertion' || !type || ownWords.length < TELLING_WORDS;
  if (kind === 'assertion') {
    // A helper of the tests may live anywhere, but it is seldom several calls away from them.
    const deep = origin(traits).filter((place) => !place.guard).length === CALLERS_THAT_COUNT;
    return !deep || (ownWords.length === 0 && !statement);
  }
  if (kind === 'crash') return false;
  return innermost.inTest ? !innermost.name || ownWords.length === 0 : !type && ownWords.length === 0;
}

/** Nothing tells this failure from others like it: a failed step with no output, a crash without symbols. */
export function isVague({ test, places, ownWords }: Traits): boolean {
  return !test && places.length === 0 && ownWords.length === 0;
}

/** A sanitizer says the same of any statement, whereas an abort or a panic has the program's own message. */
export function isSanitizerReport({ kind, type }: Traits): boolean {
  return kind === 'crash' && type !== '' && !type.startsWith('SIG');
}

/** Whether only a line number tells the failing statement from its neighbours. */
export function lacksStatement(traits: Traits): boolean {
  const { kind, statement, gist, ownWords, expected, places, type } = traits;
  if (statement || places.length === 0 || type === 'hang') return false;
  if (kind === 'assertion' && !COMMON_EXPECTATION.test(expected)) return false;
  if (kind === 'timeout') return places[0]?.inTest === true;
  return ownWords.length === 0 || isSanitizerReport(traits) || RUNTIME_MESSAGE.test(gist);
}

/** Whether Rust prints a backtrace is a setting of the machine, so only the place of the panic counts. */
function withoutRustBacktrace(traits: Traits): Traits {
  const [innermost] = traits.places;
  if (!innermost?.file.endsWith('.rs') || traits.type.startsWith('SIG')) return traits;
  return { ...traits, places: [withoutFunction(innermost)], caller: null, callStatement: '' };
}

function testKey({ test, places, ownWords }: Traits): string {
  if (test) return `${test.suite}.${test.name}/${ownWords.length > 0 ? '' : test.subtest}`;
  // A script has no test's name, and its outermost frame may be a framework's that every script shares.
  return places.some((place) => place.inTest) ? places.map(placeKey).join() : '';
}

export function fingerprintOf(read: Traits): string {
  const traits = withoutRustBacktrace(read);
  const { kind, type, gist, codes, expected, statement, callStatement, caller, binary } = traits;
  const places = origin(traits);
  const bound = boundToTest(traits);
  const parts = [
    type,
    gist,
    codes.join(),
    kind === 'assertion' && !statement ? expected : '',
    statement,
    places.length > 0 ? places.map(placeKey).join() : binary,
    bound ? testKey(traits) : '',
    bound || !caller?.inTest ? callStatement : '',
    ...traits.companions,
  ];
  return `${VERSION}:${shortHash(parts.join('\n'))}`;
}
