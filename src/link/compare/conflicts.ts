import { OPERAND_SEPARATOR } from '../../fingerprint/statement.js';
import type { Traits } from '../../fingerprint/traits.js';
import { containsMessage, outcomesDiffer } from './wording.js';

/** Any abort looks like this in a core: a failed assertion, a sanitizer's report, an uncaught exception. */
export function isBareAbort({ type, gist }: Traits): boolean {
  return type === 'SIGABRT' && gist === '';
}

function typesConflict(a: Traits, b: Traits): boolean {
  if (a.type === b.type || isBareAbort(a) || isBareAbort(b)) return false;
  // One paste may show a wrapper, and the other only its cause.
  if ((a.type && b.gist.includes(a.type)) || (b.type && a.gist.includes(b.type))) return false;
  if (a.type && b.type) return ![a.type, b.type].includes('SIGABRT') || a.gist !== b.gist;
  const [typed, untyped] = a.type ? [a, b] : [b, a];
  return untyped.kind === 'assertion' && typed.kind === 'error' && !containsMessage(typed, untyped);
}

/** One release of a runner prints the first line of a long statement or one side of a comparison, and another all. */
function isPartOf(part: string, whole: string): boolean {
  return (/[({[,]$/.test(part) && whole.startsWith(part)) || whole.split(OPERAND_SEPARATOR).includes(part);
}

export function sameSource(a: string, b: string): boolean {
  return a !== '' && b !== '' && (a === b || isPartOf(a, b) || isPartOf(b, a));
}

function codesConflict(a: Traits, b: Traits): boolean {
  const [extraInA, extraInB] = [
    a.codes.some((code) => !b.codes.includes(code)),
    b.codes.some((code) => !a.codes.includes(code)),
  ];
  // In one and the same sentence, a status on one side is matched by some other number on the other.
  return a.gist === b.gist && a.statement === b.statement ? extraInA || extraInB : extraInA && extraInB;
}

function sourcesConflict(a: string, b: string): boolean {
  return a !== '' && b !== '' && !sameSource(a, b);
}

/** What shows that two failures have two causes, however alike the rest is; null if nothing does. */
export function conflictBetween(a: Traits, b: Traits, sameTest: boolean): string | null {
  if (typesConflict(a, b)) return `${b.type || 'an assertion'} there and ${a.type || 'an assertion'} here`;
  if (codesConflict(a, b)) return 'another status code';
  if (outcomesDiffer(a, b)) return 'another error';
  if (sourcesConflict(a.statement, b.statement)) return 'another statement';
  if ((sameTest || !a.caller?.inTest || !a.test) && sourcesConflict(a.callStatement, b.callStatement))
    return 'another call to the helper';
  return null;
}
