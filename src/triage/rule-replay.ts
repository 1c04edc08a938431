import type { ReportedFailure } from '../model/report.js';
import type { Ruling } from '../model/verdict.js';
import type { RuleSet } from '../rules/rule.js';

export interface Replay {
  ruling: Ruling | null;
  perRule: { id: string; truth: boolean | 'unknown'; unanswerable: string[] }[];
}

export async function replayRules(
  ruleSet: RuleSet,
  _failure: ReportedFailure,
  _run: { versions: Readonly<Record<string, string>>; facts: Readonly<Record<string, string>>; now: number },
): Promise<Replay> {
  return { ruling: null, perRule: ruleSet.rules.map(({ id }) => ({ id, truth: 'unknown', unanswerable: [] })) };
}
