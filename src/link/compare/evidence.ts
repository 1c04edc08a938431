import { OPERAND_SEPARATOR } from '../../fingerprint/statement.js';
import type { Traits } from '../../fingerprint/traits.js';
import { comparePlaces, compareTests, type TestRelation, type Whereabouts } from './whereabouts.js';
import { compareWording, type Wording } from './wording.js';

/** Two failures side by side, trait by trait. */
export interface Evidence extends Whereabouts, Wording {
  a: Traits;
  b: Traits;
  test: TestRelation;
  sameStatement: boolean;
}

/** One release of a runner prints the first line of a long statement or one side of a comparison, and another all. */
function isPartOf(part: string, whole: string): boolean {
  return (/[({[,]$/.test(part) && whole.startsWith(part)) || whole.split(OPERAND_SEPARATOR).includes(part);
}

export function sameSource(a: string, b: string): boolean {
  return a !== '' && b !== '' && (a === b || isPartOf(a, b) || isPartOf(b, a));
}

export function evidenceOf(a: Traits, b: Traits, testNamed: boolean): Evidence {
  const relation = compareTests(a, b);
  const test = relation === 'unknown' && testNamed ? 'same' : relation;
  const sameStatement = sameSource(a.statement, b.statement);
  return { a, b, test, sameStatement, ...comparePlaces(a, b), ...compareWording(a, b) };
}
