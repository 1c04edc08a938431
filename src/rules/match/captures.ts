import { bind, excerpt, matchesIn, TOO_SLOW, tooSlow, type Values } from '../patterns.js';
import type { CaptureCondition } from '../rule.js';
import { type Finding, proven } from './finding.js';
import { notFoundInText, textOf, tieOf } from './match-failure.js';
import { provenByLines } from './match-logs.js';
import type { Scope } from './scope.js';

export interface Captures {
  /** Each different set of values once, with where it was first seen. */
  found: { values: Values; origin: () => Finding }[];
  /** Why there may be more. */
  unseen: string[];
}

/** The values that a `for-some` or `for-all` ranges over. */
export function capture({ from, capture: unbound }: CaptureCondition, scope: Scope): Captures {
  const pattern = bind(unbound, scope.values);
  const found = new Map<string, Captures['found'][number]>();
  const unseen = new Set<string>();
  const collect = (text: string, originAt: (index: number) => Finding): void => {
    const matches = matchesIn(pattern, text);
    if (matches === TOO_SLOW) unseen.add(tooSlow(unbound));
    for (const { groups = {}, index } of matches === TOO_SLOW ? [] : matches) {
      const key = JSON.stringify(groups);
      // An empty value would be found everywhere.
      if (found.has(key) || Object.values(groups).some((value) => !value)) continue;
      found.set(key, { values: { ...scope.values, ...groups }, origin: () => originAt(index) });
    }
  };

  if (typeof from === 'string') {
    const text = textOf(scope.failure, from);
    collect(text, (index) => proven(tieOf(from), { where: from, text: excerpt(text, index) }));
    for (const reason of notFoundInText(scope, from).unseen ?? []) unseen.add(reason);
  } else {
    const files = scope.logs.choose(from);
    if (typeof files === 'string') return { found: [], unseen: [files] };
    for (const file of files) {
      const log = scope.logs.linesOf(file, unbound, scope.values);
      for (const line of log.lines) collect(line.text, () => provenByLines(pattern, line));
      if (log.unseen) unseen.add(log.unseen);
    }
  }
  return { found: [...found.values()], unseen: [...unseen] };
}
