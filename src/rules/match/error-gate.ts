import type { Failure } from '../../model/failure.js';
import { escapeRegExp } from '../../model/text.js';
import type { Condition, Rule } from '../rule.js';
import { candidateErrorText } from './error-lines.js';

/** Strings of which the error's lines hold one whenever the condition is true; null if there are none. */
function errorNeedles(condition: Condition): string[] | null {
  if (condition.kind === 'text') return condition.field === 'error' ? (condition.pattern.needles ?? null) : null;
  if (condition.kind !== 'all' && condition.kind !== 'any') return null;
  const each = condition.of.map(errorNeedles);
  if (condition.kind === 'all') return each.find((needles) => needles !== null) ?? null;
  return each.includes(null) ? null : each.flatMap((needles) => needles ?? []);
}

/**
 * Gives the rules worth trying on a failure. The `infra` pack is tried on every failure of every run, and one search
 * for its words rules all of it out for most of them.
 */
export function createErrorGate(rules: readonly Rule[]): (failure: Failure) => readonly Rule[] {
  const needles = rules.map(({ match }) => errorNeedles(match));
  const ungated = rules.filter((_, index) => needles[index] === null);
  const anyNeedle = new RegExp([...new Set(needles.flatMap((own) => own ?? []))].map(escapeRegExp).join('|'), 'i');
  return (failure) => (anyNeedle.test(candidateErrorText(failure)) ? rules : ungated);
}
