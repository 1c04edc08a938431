import type { Crash } from '../../model/crash.js';
import type { Proof, Ruling, Verdict } from '../../model/verdict.js';
import type { Placement } from '../../rules/place-fix.js';
import { hasExpired, type Rule } from '../../rules/rule.js';
import type { FixPlacer } from './placement.js';

const PROOF_LINES = 16;

function decide(rule: Rule, placement: Placement | null): { verdict: Verdict; why: string | null } {
  if (placement?.place === 'fixed') return { verdict: 'regression', why: placement.why };
  if (placement) return { verdict: placement.place === 'before' ? 'expected' : 'known', why: placement.why };
  if (rule.verdict === 'ignored') return { verdict: 'expected', why: 'the crash is deliberate' };
  return { verdict: rule.verdict, why: null };
}

function whyNoWaiver(rule: Rule, now: number): string | null {
  if (rule.matchesAnything) return 'the rule matches anything, so it cannot waive';
  return hasExpired(rule, now) ? `the rule expired on ${rule.expires}, so it no longer waives` : null;
}

/** The verdict of a rule that matched. `crash` is the one that it matched, whose binary's version counts. */
export async function rulingOf(
  rule: Rule,
  match: { proof: readonly Proof[]; crash: Crash | null },
  { placer, now }: { placer: FixPlacer; now: number },
): Promise<Ruling> {
  const placement = rule.fix ? await placer.place(rule.fix, match.crash) : null;
  const { verdict, why } = decide(rule, placement);
  const blocks = verdict === 'regression' || (rule.blocking ?? (verdict !== 'expected' && verdict !== 'flaky'));
  const lapsed = blocks ? null : whyNoWaiver(rule, now);
  const name = `matches rule ${rule.id}${rule.title ? ` (${rule.title})` : ''}`;
  const distinct = new Map(match.proof.map((proof) => [`${proof.where} ${proof.text}`, proof]));
  return {
    verdict: lapsed && verdict !== 'infra' ? 'known' : verdict,
    blocking: blocks || lapsed !== null,
    basis: 'rule',
    rule: rule.id,
    issue: rule.issue ?? null,
    reason: [name, why, lapsed].filter(Boolean).join('; '),
    proof: [...distinct.values()].slice(0, PROOF_LINES),
    fixInCode: placement?.certain === true,
  };
}
