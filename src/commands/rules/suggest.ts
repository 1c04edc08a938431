import type { IdentifiedFailure } from '../../model/failure.js';
import { createRedactor } from '../../redact/redactor.js';
import { suggestRule } from '../../rules/suggest.js';
import { gather } from '../../triage/gather.js';
import type { TriageOptions } from '../../triage/options.js';
import { applyRules } from '../../triage/rules/rulings.js';
import { chooseFailures } from './choose-failures.js';
import type { ToolOutcome } from './outcome.js';

/** A rule file for the causes in a folder that no rule explains, or for the failures that `wanted` picks. */
export async function suggestRules(options: TriageOptions, wanted: string | undefined): Promise<ToolOutcome> {
  const { failures, tests, ruleContext } = await gather(options);
  const { config } = ruleContext.ruleSet;
  const { outcomes } = await applyRules(failures, ruleContext);
  const explained = new Set(
    failures.filter((_, i) => outcomes[i]?.ruling || typeof outcomes[i]?.falloutOf === 'number'),
  );
  const causes = new Map<string, IdentifiedFailure>();
  for (const failure of chooseFailures(failures, wanted)) {
    const fit = wanted !== undefined || !explained.has(failure);
    if (fit && !causes.has(failure.fingerprint)) causes.set(failure.fingerprint, failure);
  }
  if (causes.size === 0) return { lines: ['# Rules already explain every failure.'], exitCode: 0 };

  const allTestsPassed = tests.total > 0 && failures.every(({ source }) => source === 'core');
  const redact = createRedactor({ patterns: [...config.redact, ...(options.redact ?? [])] });
  const rules = [...causes.values()].flatMap(
    (failure) => suggestRule({ ...failure, signature: redact(failure.signature) }, config, { allTestsPassed }) ?? [],
  );
  if (rules.length === 0) return { lines: ['# The evidence shows no cause that a rule could name.'], exitCode: 0 };
  return { lines: ['rules:', ...rules.flatMap((rule) => rule.trimEnd().split('\n').slice(1))], exitCode: 0 };
}
