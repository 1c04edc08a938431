import type { Failure } from '../model/failure.js';
import type { IssueAnswer } from '../model/issue-knowledge.js';
import type { Ruling } from '../model/verdict.js';
import type { RuleOutcome } from './rules/rulings.js';

export interface Decision {
  ruling: Ruling;
  /** The index of the crash that this failure only follows from. */
  falloutOf: number | null;
}

const NEW: Ruling = {
  verdict: 'new',
  blocking: true,
  basis: null,
  rule: null,
  issue: null,
  reason: 'no rule or issue explains it',
  proof: [],
  fixInCode: false,
};

const SIGN_OF_CRASH =
  /\bSIG(?:SEGV|ABRT|BUS|ILL|FPE)\b|\b[Ss]egmentation fault\b|\bSEGFAULT\b|core dumped|\bworker '[^']*' crashed/;

/** A rule gives the verdict, and the issues add their link. Only the closing of the rule's own issue overrules it. */
function withIssue(rule: Ruling, ignored: boolean, answer: IssueAnswer | null): Ruling {
  const linked = answer?.ruling;
  if (!linked) return rule;
  // A version gate says more exactly than the closing does which code has the fix.
  const gated = (rule.verdict === 'expected' && !ignored) || rule.verdict === 'regression';
  if (!rule.issue || !answer.fixed || gated) return { ...rule, issue: linked.issue };
  return {
    ...linked,
    blocking: true,
    basis: 'rule',
    rule: rule.rule,
    proof: rule.proof,
    reason: `${rule.reason}, but ${linked.reason}`,
  };
}

function withRetry(failure: Failure, ruling: Ruling): Ruling {
  if (!ruling.blocking || ruling.verdict === 'regression') return ruling;
  if (failure.crash || SIGN_OF_CRASH.test(failure.message)) {
    return { ...ruling, reason: `${ruling.reason}; it passed on retry, but that never waives a crash` };
  }
  const reason = ruling.basis ? `it passed on retry; ${ruling.reason}` : 'it passed on retry';
  return { ...ruling, verdict: 'flaky', blocking: false, basis: ruling.basis ?? 'retry', reason };
}

/**
 * The first match gives the verdict: a rule, then an issue, and for what has neither, the crash that it follows from.
 * The three lists run in parallel.
 */
export function decide(
  failures: readonly Failure[],
  outcomes: readonly RuleOutcome[],
  answers: readonly (IssueAnswer | null)[],
  retryWaives: boolean,
): Decision[] {
  const own = failures.map((failure, index): Ruling => {
    if (failure.unreadable) return { ...NEW, reason: 'it cannot be read, so nothing can explain it' };
    const { ruling: rule, ignored = false } = outcomes[index] ?? {};
    const answer = answers[index] ?? null;
    return rule ? withIssue(rule, ignored, answer) : (answer?.ruling ?? NEW);
  });
  return failures.map((failure, index) => {
    const outcome = outcomes[index];
    const falloutOf = outcome?.falloutOf ?? null;
    const crash = falloutOf === null || outcome?.ruling ? undefined : own[falloutOf];
    const ruling = crash ? { ...crash, reason: `it follows from a crash: ${crash.reason}` } : (own[index] ?? NEW);
    return { ruling: failure.passedOnRetry && retryWaives ? withRetry(failure, ruling) : ruling, falloutOf };
  });
}
