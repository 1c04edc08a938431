import { isName } from '../names.js';
import { search } from '../patterns.js';
import type { Condition, Name, Pattern } from '../rule.js';

/** How much a condition tells of a failure's cause. */
export const TELLS = {
  nothing: 0,
  /** Where it happened, such as the test or the binary, but not what happened. */
  place: 1,
  cause: 2,
} as const;

/** They have little in common, so what matches them all matches anything. */
const UNRELATED = [
  'AssertionError: expected 1 to equal 2 in parse',
  'dial tcp: lookup failed after 30 tries',
  'Segmentation fault near line 7: get(index)',
];
const UNRELATED_NAMES = ['tests.store.TestLoad.test_empty', 'main', 'Parser/Reads[3]'];
const COMMON_WORDS =
  /^\W*(?:error|errors|fail|failed|failure|exception|assert|assertion|assertion ?error|assertionfailederror)\W*$/i;

function ofPattern(pattern: Pattern): number {
  if (pattern.uses) return TELLS.cause;
  if (UNRELATED.every((text) => search(pattern, text) !== -1)) return TELLS.nothing;
  return COMMON_WORDS.test(pattern.source) ? TELLS.place : TELLS.cause;
}

function ofName(name: Name): number {
  if (UNRELATED_NAMES.every((text) => isName(name, text))) return TELLS.nothing;
  return typeof name === 'string' && COMMON_WORDS.test(name) ? TELLS.place : TELLS.cause;
}

/** The least that a condition tells, over all the ways in which it can be true. */
export function tells(condition: Condition): number {
  switch (condition.kind) {
    case 'all':
      return Math.max(TELLS.nothing, ...condition.of.map(tells));
    case 'any':
      return Math.min(...condition.of.map(tells));
    case 'not':
      return condition.of.kind === 'not' ? tells(condition.of.of) : TELLS.nothing;
    case 'fact':
    case 'source':
      return TELLS.nothing;
    case 'crash':
      return tells(condition.of);
    case 'hang':
      return TELLS.place;
    case 'test':
    case 'binary':
    case 'signal':
    case 'library':
      return Math.min(TELLS.place, ...condition.names.map(ofName));
    case 'stack':
    case 'frames':
      return Math.max(...condition.names.map(ofName));
    case 'title':
      return Math.min(TELLS.place, ofPattern(condition.pattern));
    case 'order':
      return Math.max(...condition.patterns.map(ofPattern));
    case 'delay':
    case 'repeat':
      return TELLS.cause;
    case 'for-some':
    case 'for-all':
      return Math.max(ofPattern(condition.capture), tells(condition.where));
    default:
      return 'names' in condition ? Math.min(...condition.names.map(ofName)) : ofPattern(condition.pattern);
  }
}
