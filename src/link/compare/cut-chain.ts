import { readFailuresInText } from '../../evidence/logs/read-text.js';
import type { Traits } from '../../fingerprint/traits.js';
import type { Failure } from '../../model/failure.js';
import { compare, type Likeness } from './compare.js';
import { compareTests } from './whereabouts.js';

// A chain of exceptions is named by its root cause, which is printed last and so is the first thing that a paste loses.

const FIRST_CAUSE = /^.{0,200}\bCaused by: /m;
const NAMES_EXCEPTION = /\w(?:Exception|Error)\b/;
const TELLING_WORDS = 5;

export interface Chain {
  traits: Traits;
  /** The traits of the outermost exception alone; null if it has no cause. */
  wrapper: Traits | null;
}

export function wrapperOf({ trace, test }: Failure, readTraits: (failure: Failure) => Traits): Traits | null {
  const end = trace.includes('Caused by: ') ? trace.search(FIRST_CAUSE) : -1;
  const [outer] = end > 0 ? readFailuresInText(trace.slice(0, end)) : [];
  return outer?.frames.length ? readTraits({ ...outer, test }) : null;
}

/** One wrapper may hold any cause, so it links only within a test, or where its message repeats the cause or says enough itself. */
export function compareWithCutChain(a: Chain, b: Chain, testNamed: boolean): Likeness | null {
  if (!a.wrapper === !b.wrapper) return null;
  const [outerA, outerB] = [a.wrapper ?? a.traits, b.wrapper ?? b.traits];
  const oneTest = testNamed || compareTests(a.traits, b.traits) === 'same';
  if (!oneTest && !NAMES_EXCEPTION.test(outerA.gist) && outerA.ownWords.length < TELLING_WORDS) return null;
  const likeness = compare(outerA, outerB, testNamed);
  return likeness.strong ? likeness : null;
}
