import type { Traits } from '../../fingerprint/traits.js';
import type { Failure } from '../../model/failure.js';
import type { Likeness } from '../compare/compare.js';
import { compareTests } from '../compare/whereabouts.js';
import { namesTest } from '../mentions.js';
import type { Specimen } from '../specimen.js';
import { type Coverage, coverageOf } from './coverage.js';

/** One of two failures, and how much of it the other's text holds. */
export interface Side extends Coverage {
  traits: Traits;
  /** It has a test's name that the other's text lacks. */
  testLost: boolean;
}

export interface Comparison {
  sides: readonly [Side, Side];
  /** What the readers make of the two. */
  likeness: Likeness;
  /** By the readers or else by the texts. */
  test: 'same' | 'other' | 'unknown';
}

export function textOf({ message, trace, surroundings = '' }: Failure): string {
  return `${message}\n${trace}\n${surroundings}`;
}

function sideOf(own: Specimen, other: Specimen): Side {
  const { traits } = own;
  const testLost = traits.test !== null && !namesTest(`${other.failure.test}\n${textOf(other.failure)}`, traits.test);
  return { traits, testLost, ...coverageOf(traits, own.sketch(), other.sketch()) };
}

/** `testNamed` is as for `compare`. */
export function comparisonOf(a: Specimen, b: Specimen, likeness: Likeness, testNamed: boolean): Comparison {
  const sides = [sideOf(a, b), sideOf(b, a)] as const;
  const read = compareTests(a.traits, b.traits);
  const same = read === 'same' || testNamed || sides.some(({ traits, testLost }) => traits.test && !testLost);
  const other = read === 'different' || sides.every(({ tests, testLost }) => tests.lost > 0 || testLost);
  return { sides, likeness, test: same && read !== 'namesake' ? 'same' : other ? 'other' : 'unknown' };
}
