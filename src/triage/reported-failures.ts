import { projectFrames } from '../fingerprint/frames.js';
import type { IdentifiedFailure } from '../model/failure.js';
import type { IssueAnswer } from '../model/issue-knowledge.js';
import type { ReportedFailure } from '../model/report.js';
import type { Redact } from '../redact/redactor.js';
import { suggestRule } from '../rules/suggest.js';
import type { Decision } from './decide.js';
import { MAX_REPORTED_FRAMES } from './fit-report.js';
import type { Gathered } from './gather.js';
import type { RuleOutcome } from './rules/rulings.js';

/** Nobody reads more suggestions than a summary can show. */
const MAX_SUGGESTIONS = 50;

/** The lists run in parallel with `gathered.failures`. */
export function reportedFailures(
  { failures, allTestsPassed, sources, ruleContext, identify }: Gathered,
  outcomes: readonly RuleOutcome[],
  answers: readonly (IssueAnswer | null)[],
  decisions: readonly Decision[],
  redact: Redact,
): ReportedFailure[] {
  const { config } = ruleContext.ruleSet;
  const fingerprintOf = (index: number): string => outcomes[index]?.pinned ?? failures[index]?.fingerprint ?? '';
  const suggested = new Set<string>();
  // A signature and a suggested rule reword the message, after which a secret in it could no longer be found.
  const withoutSecrets = (failure: IdentifiedFailure): IdentifiedFailure => {
    const message = redact(failure.message);
    const test = failure.test && redact(failure.test);
    if (message === failure.message && test === failure.test) return failure;
    return { ...identify({ ...failure, message, test }), fingerprint: failure.fingerprint };
  };

  return decisions.flatMap(({ ruling, falloutOf }, index) => {
    const original = failures[index];
    if (!original) return [];
    const failure = withoutSecrets(original);
    const { source, test, type, message, signature, frames, evidence, trace, crash } = failure;
    const { verdict, blocking, basis, rule, issue, reason, proof, fixInCode } = ruling;
    const cause = rule ? `rule:${rule}` : fingerprintOf(falloutOf ?? index);
    const reported: ReportedFailure = {
      source,
      test,
      type,
      message,
      signature,
      fingerprint: fingerprintOf(index),
      cause,
      fallout: falloutOf !== null,
      frames: frames.slice(0, MAX_REPORTED_FRAMES),
      location: sources.locate(projectFrames(frames.filter(sources.holds), config), failure.declared),
      evidence,
      trace,
      crash: crash && { binary: crash.binary, signal: crash.signal, hang: crash.hang },
      verdict,
      blocking,
      basis,
      rule,
      issue,
      reason,
      proof,
      fixInCode,
      related: [...(outcomes[index]?.related ?? []), ...(answers[index]?.related ?? [])],
      notes: [...(outcomes[index]?.notes ?? []), ...(answers[index]?.notes ?? [])],
    };
    const wantsRule = verdict === 'new' && falloutOf === null && !failure.unreadable;
    if (wantsRule && !suggested.has(cause) && suggested.size < MAX_SUGGESTIONS) {
      suggested.add(cause);
      reported.suggestedRule = suggestRule(failure, config, { allTestsPassed });
    }
    return [reported];
  });
}
