import type { Traits } from '../../fingerprint/traits.js';
import { checksOneThing, isAmongTests, showsEnough } from './agreement.js';
import { conflictIn, typesConflict } from './conflicts.js';
import { type Evidence, evidenceOf } from './evidence.js';
import type { Agreement } from './wording.js';

/** How two failures compare in what the readers give of them. */
export interface Likeness {
  /** Whatever both show agrees, and they show enough. */
  strong: boolean;
  /** It is strong, in one function with one message, which holds across tests whatever else their texts show. */
  oneCheck: boolean;
  /** They share enough to be shown as related. */
  akin: boolean;
  /** What the two share, to stand before "as the failure pasted in #12". */
  shares: string;
  /** What shows that they have two causes; null if nothing does. */
  conflict: string | null;
  /** What keeps them apart, unless it is strong. */
  but?: string;
  agreement: Agreement;
  sameStatement: boolean;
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

/** A paste that names no test, but shows the same line of a file of tests. A statement may recur in many of them. */
function standsInForTest({ a, test, named, sameLine }: Evidence): boolean {
  const [inner] = a.places;
  return test === 'unknown' && !named && sameLine && !!inner && isAmongTests(inner);
}

function whyApart({ test, place, agreement, sameCaller }: Evidence): string {
  if (agreement === 'different' || agreement === 'loose') return 'another message';
  if (place === 'different' || sameCaller === false) return 'another stack';
  return test === 'different' ? 'another test' : 'too little else to compare';
}

/** `testNamed` says that the side which names no test has the other's test in its surrounding text. */
export function compare(a: Traits, b: Traits, testNamed: boolean): Likeness {
  const evidence = evidenceOf(a, b, testNamed);
  const { test, place, named, agreement, shared, sameStatement } = evidence;
  const [inner] = a.places;
  const conflict = conflictIn(evidence);
  const types = typesConflict(a, b) ? `${b.type || 'an assertion'} there and ${a.type || 'an assertion'} here` : null;
  const strong = !conflict && !types && showsEnough(evidence);
  const oneFunction = place === 'same' && named && a.type === b.type;
  const facts = { strong, conflict, agreement, sameStatement };
  if (strong) {
    const onePlace = (oneFunction && inner !== undefined && checksOneThing(inner)) || standsInForTest(evidence);
    const oneCheck = onePlace && agreement === 'equal' && !a.waited;
    return { ...facts, oneCheck, akin: true, shares: describe(evidence) };
  }
  return {
    ...facts,
    oneCheck: false,
    akin: test === 'same' || (oneFunction && !inner?.guard) || (agreement === 'equal' && shared >= 2),
    shares: describe({ ...evidence, agreement: agreement === 'equal' ? agreement : 'different' }),
    but: types ?? conflict ?? whyApart(evidence),
  };
}
