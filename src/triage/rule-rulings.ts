import type { IdentifiedFailure } from '../model/failure.js';
import type { Ancestry, Related, Ruling } from '../model/verdict.js';
import type { LogEvidence } from '../rules/log-evidence.js';
import type { RuleSet } from '../rules/rule.js';

export interface RuleContext {
  ruleSet: RuleSet;
  logs: LogEvidence;
  versions: Readonly<Record<string, string>>;
  facts: Readonly<Record<string, string>>;
  versionCommand?: string | undefined;
  ancestry: Ancestry;
  dir: string;
  now: number;
}

export interface RuleOutcome {
  ruling: Ruling | null;
  falloutOf: number | null;
  acceptsIncomplete: boolean;
  pinned: string | null;
  related: Related[];
  notes: string[];
}

export async function applyRules(
  failures: readonly IdentifiedFailure[],
  context: RuleContext,
): Promise<{ outcomes: RuleOutcome[]; versions: Record<string, string>; warnings: string[] }> {
  const outcomes = failures.map(() => ({
    ruling: null,
    falloutOf: null,
    acceptsIncomplete: false,
    pinned: null,
    related: [],
    notes: [],
  }));
  return { outcomes, versions: { ...context.versions }, warnings: [] };
}
