import { conclude } from '../model/causes.js';
import { UsageError } from '../model/errors.js';
import type { Report, ReportedFailure } from '../model/report.js';
import { VERDICTS, type Verdict } from '../model/verdict.js';

/** `new, regression` or `none`. Empty text and `default` give undefined. */
export function parseFailOn(text: string): Verdict[] | undefined {
  const words = text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  if (words.length === 0 || words.join() === 'default') return undefined;
  if (words.join() === 'none') return [];
  return words.map((word) => {
    const verdict = VERDICTS.find((known) => known === word);
    if (verdict) return verdict;
    throw new UsageError(
      `fail-on: "${word}" is not a verdict. Write "none" alone, or some of: ${VERDICTS.join(', ')}.`,
    );
  });
}

function blocksUnder(failOn: readonly Verdict[], { verdict, blocking }: ReportedFailure): boolean {
  // Listing `known` does not undo a rule's `blocking: false`; listing a verdict that never blocks must mean that it should.
  return failOn.includes(verdict) && (blocking || verdict === 'flaky' || verdict === 'expected');
}

/** Gaps block under every choice but `none`: nobody knows what verdict the missing part would have had. */
export function applyFailOn(report: Report, failOn: readonly Verdict[] | undefined): Report {
  if (!failOn) return report;
  const failures = report.failures.map((failure) => ({ ...failure, blocking: blocksUnder(failOn, failure) }));
  const incomplete = report.incomplete.map((gap) => ({ ...gap, blocking: failOn.length > 0 }));
  return { ...report, ...conclude(failures, incomplete), failures, incomplete, failOn: [...failOn] };
}
