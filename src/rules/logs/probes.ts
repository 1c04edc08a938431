import { conditionsIn, type LogChoice, type Pattern, type Rule } from '../rule.js';

/** One kind of line that rules want from logs. Patterns that ask for the same lines share a probe. */
export interface Probe {
  logs: LogChoice;
  /** Null: any line that it is offered. */
  filter: Pattern | null;
  needles: readonly string[] | null;
  /** `first`: one line of each log. `heads`: the start of every line. `lines`: every line, whole. */
  keep: 'first' | 'heads' | 'lines';
}

function* wanted(rule: Rule): Generator<[Pattern, LogChoice, Probe['keep']]> {
  for (const condition of conditionsIn(rule.match)) {
    if (condition.kind === 'line') yield [condition.pattern, condition.logs, rule.duringTest ? 'heads' : 'first'];
    else if (condition.kind === 'repeat') yield [condition.pattern, condition.logs, 'lines'];
    else if ('where' in condition && typeof condition.from !== 'string')
      yield [condition.capture, condition.from, 'lines'];
    else if (condition.kind === 'order' || condition.kind === 'delay') {
      const patterns = condition.kind === 'order' ? condition.patterns : [condition.from, condition.to];
      for (const pattern of patterns) yield [pattern, condition.logs, 'heads'];
    }
  }
}

/** The probe behind each log pattern of `rules`. */
export function probesOf(rules: readonly Rule[]): Map<Pattern, Probe> {
  const byPattern = new Map<Pattern, Probe>();
  const byKey = new Map<string, Probe>();
  for (const rule of rules) {
    for (const [pattern, logs, keep] of wanted(rule)) {
      const needles = pattern.needles ?? null;
      // Captured values are known only later, so every line that could match them is kept.
      const loose: Pattern | null = pattern.loose ? { source: pattern.loose, regex: true, ignoreCase: true } : null;
      const probe: Probe = pattern.uses
        ? { logs, filter: loose, needles, keep: 'lines' }
        : { logs, filter: pattern, needles, keep };
      const key = JSON.stringify(probe);
      if (!byKey.has(key)) byKey.set(key, probe);
      byPattern.set(pattern, byKey.get(key) ?? probe);
    }
  }
  return byPattern;
}
