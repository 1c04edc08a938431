import type { Ancestry } from '../../model/verdict.js';
import type { LogEvidence } from '../../rules/log-evidence.js';
import type { RuleSet } from '../../rules/rule.js';

/** All that rules know of a job besides its failures. */
export interface RuleContext {
  ruleSet: RuleSet;
  logs: LogEvidence;
  /** By the file name of a binary; `*` stands for everything else. */
  versions: Readonly<Record<string, string>>;
  facts: Readonly<Record<string, string>>;
  versionCommand?: string | undefined;
  ancestry: Ancestry;
  dir: string;
  /** Epoch milliseconds. */
  now: number;
}
