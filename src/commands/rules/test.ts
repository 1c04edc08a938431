import { count } from '../../model/text.js';
import { explain } from '../../rules/explain.js';
import { combineRules, type RuleSources } from '../../rules/load.js';
import { loadPack } from '../../rules/packs.js';
import type { Rule, RuleSet } from '../../rules/rule.js';
import type { RuleExample } from '../../rules/source/compile-file.js';
import { applyRules } from '../../triage/rules/rulings.js';
import { createReach } from '../../triage/rules/scopes.js';
import { readNamedRules } from './check.js';
import { evidenceOf } from './example-evidence.js';
import { explanationLines } from './explanation-text.js';
import type { ToolOutcome } from './outcome.js';

/** What is wrong, if anything. A hit must win among all the rules; a miss must not match its rule even alone. */
async function faultOf(written: RuleExample, rule: Rule, ruleSet: RuleSet): Promise<string[]> {
  const { failures, context } = evidenceOf(written, written.hit ? ruleSet : { ...ruleSet, rules: [rule] });
  const outcome = (await applyRules(failures, context)).outcomes.at(-1);
  const ruling = outcome?.ruling;
  const { verdict } = written.example;
  if (written.hit && ruling?.rule === rule.id) {
    return !verdict || verdict === ruling.verdict
      ? []
      : [`should be ${verdict}, but is ${ruling.verdict}: ${ruling.reason}`];
  }
  if (!written.hit && !ruling) return [];
  if (written.hit && ruling && ruleSet.rules.findIndex(({ id }) => id === ruling.rule) < ruleSet.rules.indexOf(rule)) {
    return [`should match, but rule ${ruling.rule} comes first and matches too`];
  }
  const failure = failures.at(-1);
  const scope = failure && (await createReach(context))(failure, failures.slice(0, -1)).scopeFor(rule);
  const held = outcome?.related.find((related) => related.rule === rule.id);
  const fault = written.hit
    ? `should match, but does not${held ? `: ${held.reason}` : ''}`
    : 'should not match, but does';
  return [fault, ...(scope ? explanationLines(explain(rule.match, scope)) : [])];
}

async function examplesOf({ files, packs }: RuleSources, ruleSet: RuleSet): Promise<Map<Rule, RuleExample[]>> {
  const { default: shipped } = await import('../../rules/packs/examples.generated.json', { with: { type: 'json' } });
  const builtIn = await Promise.all(
    packs.map(async (name) => ({ ...(await loadPack(name)), examples: shipped[name] as RuleExample[] })),
  );
  return new Map(
    [...files, ...builtIn].flatMap(({ rules, examples }) =>
      rules
        .filter((rule) => ruleSet.rules.includes(rule))
        .map((rule) => [rule, examples.filter((example) => example.rule === rule.id)] as const),
    ),
  );
}

/** Runs the examples that are written beside rules. */
export async function testRules(sources: readonly string[]): Promise<ToolOutcome> {
  const read = await readNamedRules(sources);
  const ruleSet = await combineRules(read);
  const lines: string[] = [];
  let [passed, failed] = [0, 0];
  for (const [rule, examples] of await examplesOf(read, ruleSet)) {
    for (const written of examples) {
      const [fault, ...tree] = await faultOf(written, rule, ruleSet);
      const name = written.example.name ? `"${written.example.name}"` : `this ${written.hit ? 'hit' : 'miss'}`;
      if (fault) lines.push(`${written.where}: ${rule.id}: ${name} ${fault}`, ...tree);
      if (fault) failed++;
      else passed++;
    }
    const lacking = [true, false].filter((hit) => !examples.some((example) => example.hit === hit));
    const kinds = lacking.map((hit) => (hit ? 'hits' : 'misses')).join(' or ');
    if (kinds) lines.push(`note: ${rule.id} has no ${kinds} under "examples"`);
  }
  lines.push(`${count(passed, 'example')} passed, ${failed} failed.`);
  return { lines, exitCode: failed > 0 ? 1 : 0 };
}
