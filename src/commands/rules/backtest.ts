import { backtest } from '../../history/backtest.js';
import { HistoryStore } from '../../history/store.js';
import { requireStore } from '../../history/store-files.js';
import { UsageError } from '../../model/errors.js';
import type { Logger } from '../../model/logger.js';
import { renderBacktest } from '../../render/history/backtest-text.js';
import { HISTORY_JSON_VERSION } from '../../render/history/causes-json.js';
import { inertJson, inertText } from '../../render/inert-text.js';
import { loadRules } from '../../rules/load.js';

export interface BacktestFlags {
  store: string;
  rules: readonly string[];
  /** The ids to show. All rules are tried whatever it holds, since the first match wins. */
  only: readonly string[];
  json: boolean;
  log: Logger;
}

/** Gives what to print. */
export async function backtestCommand({ store, rules, only, json, log }: BacktestFlags): Promise<string> {
  const ruleSet = await loadRules(rules, process.cwd());
  for (const warning of ruleSet.warnings) log.warning(warning);
  const missing = only.find((id) => !ruleSet.rules.some((rule) => rule.id === id));
  if (missing)
    throw new UsageError(`--rule: no rule has the id "${missing}". Check it, or name its file with --rules.`);

  // The pack that is always on is not the user's to prune, so it is shown only on request.
  const isShown = (id: string): boolean =>
    only.length ? only.includes(id) : !isAlwaysOn(id) || rules.includes('infra');
  if (!ruleSet.rules.some(({ id }) => isShown(id))) {
    throw new UsageError('There are no rules to try. Write some in .github/dejafail.yml, or name a file with --rules.');
  }
  requireStore(store);
  const all = await backtest(ruleSet, HistoryStore.open(store, log).records, Date.now());
  const result = { ...all, rules: all.rules.filter(({ id }) => isShown(id)) };
  return json
    ? `${inertJson({ schemaVersion: HISTORY_JSON_VERSION, ...result })}\n`
    : inertText(renderBacktest(result));
}

function isAlwaysOn(id: string): boolean {
  return id.startsWith('infra-');
}
