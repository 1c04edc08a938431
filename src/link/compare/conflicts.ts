import type { Traits } from '../../fingerprint/traits.js';
import { type Evidence, sameSource } from './evidence.js';
import { containsMessage, outcomesDiffer } from './wording.js';

/** Below the first, any two expected numbers are two literals. Above the second, both may have been worked out. */
const [SMALL_LITERAL, LARGE_LITERAL] = [3, 16];
/** Most quoted values vary from run to run. A name that the code uses does not. */
const MISSING_NAME =
  /(?:No module named|has no attribute|import name|\(reading|undefined method|find module) '([^']+)'/;

/** The fault is in the data, and not in who came to read it. */
const OF_ANY_CALLER = /^(?:data-race|use-of-uninitialized-value)$/;

/** Any abort looks like this in a core: a failed assertion, a sanitizer's report, an uncaught exception. */
export function isBareAbort({ type, gist }: Traits): boolean {
  return type === 'SIGABRT' && gist === '';
}

export function typesConflict(a: Traits, b: Traits): boolean {
  if (a.type === b.type || isBareAbort(a) || isBareAbort(b)) return false;
  // One paste may show a wrapper, and the other only its cause.
  if ((a.type && b.gist.includes(a.type)) || (b.type && a.gist.includes(b.type))) return false;
  if (a.type && b.type) return ![a.type, b.type].includes('SIGABRT') || a.gist !== b.gist;
  const [typed, untyped] = a.type ? [a, b] : [b, a];
  return untyped.kind === 'assertion' && typed.kind === 'error' && !containsMessage(typed, untyped);
}

function codesConflict(a: Traits, b: Traits): boolean {
  const [extraInA, extraInB] = [
    a.codes.some((code) => !b.codes.includes(code)),
    b.codes.some((code) => !a.codes.includes(code)),
  ];
  // In one and the same sentence, a status on one side is matched by some other number on the other.
  return a.gist === b.gist && a.statement === b.statement ? extraInA || extraInB : extraInA && extraInB;
}

function missingNamesConflict(a: Traits, b: Traits): boolean {
  const [ofA, ofB] = [a, b].map(({ gist }) => MISSING_NAME.exec(gist)?.[1]);
  return ofA !== undefined && ofB !== undefined && ofA !== ofB;
}

function sourcesConflict(a: string, b: string): boolean {
  return a !== '' && b !== '' && !sameSource(a, b);
}

/** Two assertions of one test expect other values. A count that the test works out only wavers, as does a parameter. */
function expectsAnother({ a, b, sameLine, sameStatement }: Evidence): boolean {
  if (!a.expected || !b.expected || a.expected === b.expected || sameLine || sameStatement) return false;
  if (a.ownWords.length > 0 && b.ownWords.length > 0) return false;
  const [low = 0, high = 0] = [a, b].map(({ expected }) => Math.abs(Number(expected))).sort((x, y) => x - y);
  return (
    ((high >= 2 * low && low <= LARGE_LITERAL) || high <= SMALL_LITERAL) && !a.test?.parameters && !b.test?.parameters
  );
}

/** Two assertions that say little differ only in the framework's words, which count for nothing elsewhere. */
function assertsAnother({ a, b, agreement, sameLine, sameStatement }: Evidence): boolean {
  const bare = [a, b].every(({ kind, ownWords, places }) => kind === 'assertion' && !ownWords.length && places.length);
  return bare && (agreement === 'different' || agreement === 'unknown') && !sameLine && !sameStatement;
}

/** Two tests have their own statements, and may both show one error of the product's. */
function inTwoTests({ a, b, test }: Evidence): boolean {
  return test === 'different' && [a, b].every(({ places, caller }) => places[0]?.inTest !== false && !caller);
}

/** A function crashes on whatever bad pointer its caller gives it. */
function crashesForAnother({ a, b, place, named, sameCaller, shared }: Evidence): boolean {
  if (OF_ANY_CALLER.test(a.type)) return false;
  return a.kind === 'crash' && b.kind === 'crash' && place === 'same' && named && sameCaller === false && shared === 0;
}

/** What shows that two failures have two causes, however alike the rest is; null if nothing does. */
export function conflictIn(evidence: Evidence): string | null {
  const { a, b, test } = evidence;
  if (codesConflict(a, b)) return 'another status code';
  if (outcomesDiffer(a, b) || missingNamesConflict(a, b)) return 'another error';
  if (sourcesConflict(a.statement, b.statement) && !inTwoTests(evidence)) return 'another statement';
  if ((test === 'same' || !a.caller?.inTest || !a.test) && sourcesConflict(a.callStatement, b.callStatement))
    return 'another call to the helper';
  if (expectsAnother(evidence) || assertsAnother(evidence)) return 'another assertion';
  return crashesForAnother(evidence) ? 'another caller' : null;
}
