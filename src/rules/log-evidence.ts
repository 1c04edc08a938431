import type { LogWatcher } from '../model/log-watcher.js';
import type { RuleSet } from './rule.js';

export type LogEvidence = LogWatcher;

export function collectLogEvidence(_ruleSet: RuleSet): LogEvidence {
  return { watch: () => null };
}
