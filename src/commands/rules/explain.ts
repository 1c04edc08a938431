import { UsageError } from '../../model/errors.js';
import { count } from '../../model/text.js';
import { createRedactor } from '../../redact/redactor.js';
import { type Explanation, explain } from '../../rules/explain.js';
import { evaluate } from '../../rules/match/evaluate.js';
import type { Scope } from '../../rules/match/scope.js';
import type { Rule } from '../../rules/rule.js';
import { gather } from '../../triage/gather.js';
import type { TriageOptions } from '../../triage/options.js';
import { isCrash } from '../../triage/rules/fallout.js';
import { applyRules, type RuleOutcome } from '../../triage/rules/rulings.js';
import { createReach } from '../../triage/rules/scopes.js';
import { standingOf } from '../../triage/rules/standing.js';
import { chooseFailures, nameOfFailure } from './choose-failures.js';
import { explanationLines } from './explanation-text.js';
import type { ToolOutcome } from './outcome.js';

const FAILURES_SHOWN = 20;
const NEAREST_SHOWN = 3;

function conditionsHeld({ truth, parts, condition }: Explanation): number {
  if (parts.length === 0 || condition === 'not') return Number(truth === true && condition !== 'not');
  return parts.reduce((sum, part) => sum + conditionsHeld(part), 0);
}

function headline(rule: Rule, scope: Scope, { ruling }: RuleOutcome): string {
  if (ruling?.rule === rule.id) return `${ruling.verdict}${ruling.blocking ? ', blocks' : ''}: ${ruling.reason}`;
  if (scope.failure.unreadable) return 'no rule matches what cannot be read';
  const finding = evaluate(rule.match, scope);
  if (finding.truth === false) return 'does not match';
  if (finding.truth === 'unknown') return 'does not match, because a condition is unknown';
  const standing = standingOf(rule, finding, scope.failure);
  if (standing.as === 'related')
    return `its conditions hold, but it does not explain this failure: ${standing.because}`;
  return `its conditions hold, but rule ${ruling?.rule} comes first`;
}

/** For failures in a folder, which conditions of a rule held. Without a rule: of the one that matched, or the nearest. */
export async function explainRules(
  options: TriageOptions,
  wanted: { rule?: string; failure?: string },
): Promise<ToolOutcome> {
  const { failures, ruleContext } = await gather(options);
  const { rules, config } = ruleContext.ruleSet;
  const named = rules.find(({ id }) => id === wanted.rule);
  if (wanted.rule && !named) {
    throw new UsageError(
      `--rule "${wanted.rule}": no rule has this id. The ids are ${rules.map(({ id }) => id).join(', ')}.`,
    );
  }
  const chosen = chooseFailures(failures, wanted.failure);
  const { outcomes, warnings } = await applyRules(failures, ruleContext);
  const crashes = failures.filter((failure, index) => isCrash(failure) && !outcomes[index]?.ignored);
  const reachOf = await createReach(ruleContext);

  const lines = warnings.map((warning) => `warning: ${warning}`);
  for (const failure of chosen.slice(0, FAILURES_SHOWN)) {
    const outcome = outcomes[failures.indexOf(failure)];
    if (!outcome) continue;
    const { scopeFor } = reachOf(failure, crashes);
    const only = named ?? rules.find(({ id }) => id === outcome.ruling?.rule);
    const shown = (only ? [only] : rules)
      .map((rule) => ({ rule, tree: explain(rule.match, scopeFor(rule)) }))
      .filter(({ tree }) => only || conditionsHeld(tree) > 0)
      .sort((a, b) => conditionsHeld(b.tree) - conditionsHeld(a.tree))
      .slice(0, NEAREST_SHOWN);
    lines.push(nameOfFailure(failure), `fingerprint ${failure.fingerprint}`);
    if (shown.length === 0)
      lines.push('No condition of any rule holds. Name a rule with --rule to see its conditions.');
    for (const { rule, tree } of shown) {
      lines.push(`rule ${rule.id}: ${headline(rule, scopeFor(rule), outcome)}`, ...explanationLines(tree));
    }
    lines.push('');
  }
  const hidden = chosen.length - FAILURES_SHOWN;
  if (hidden > 0) lines.push(`Not shown: ${count(hidden, 'more failure')}. Pick one with --failure.`);
  else lines.pop();
  return { lines: lines.map(createRedactor({ patterns: [...config.redact, ...(options.redact ?? [])] })), exitCode: 0 };
}
