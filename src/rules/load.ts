import { EMPTY_CONFIG } from '../model/config.js';
import type { RuleSet } from './rule.js';

export type { RuleSet };

export async function loadRules(_sources: readonly string[], _dir: string): Promise<RuleSet> {
  return { rules: [], config: EMPTY_CONFIG, digest: '', warnings: [] };
}
