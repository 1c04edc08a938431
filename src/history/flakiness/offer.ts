import { adoptionLine } from '../../link/adoption.js';
import type { ReportedFailure } from '../../model/report.js';
import type { CauseHistory } from './evidence.js';
import { MIN_STEADY_RUNS } from './streaks.js';

type Subject = Pick<ReportedFailure, 'source' | 'verdict' | 'basis' | 'rule' | 'issue' | 'fingerprint'>;

/** What a maintainer can do to waive a cause that history shows to be flaky; null where nothing should. */
export function offerWaiver(
  { source, verdict, basis, rule, issue, fingerprint }: Subject,
  flakyLabel = 'flaky',
): string | null {
  // A failed step with no failure in it is too vague a cause to waive.
  if (source === 'job' || (verdict !== 'new' && verdict !== 'known')) return null;
  if (rule) return `To waive it, add \`flaky: true\` to the rule \`${rule}\`.`;
  const adoption = `\`${adoptionLine(fingerprint)}\``;
  if (issue && basis === 'fingerprint') return `To waive it, label ${issue.label} \`${flakyLabel}\`.`;
  if (issue) return `To waive it, comment ${adoption} on ${issue.label} and label it \`${flakyLabel}\`.`;
  return `To waive it, file an issue with the line ${adoption} and label it \`${flakyLabel}\`, or add the rule \`${flakyRule(fingerprint)}\`.`;
}

/** The offer for a cause in the store, if it is flaky and still blocks. */
export function offerFor(
  { evidence, example, verdict, rule, issue }: CauseHistory,
  flakyLabel?: string,
): string | null {
  if (evidence.pattern !== 'flaky' || !example.blocking || (evidence.latest?.runs ?? 0) >= MIN_STEADY_RUNS) return null;
  return offerWaiver({ ...example, verdict, rule, issue }, flakyLabel);
}

/** One line of YAML, for the list under `rules:`. */
function flakyRule(fingerprint: string): string {
  return `{ id: flaky-${fingerprint.slice(-8)}, flaky: true, match: { fingerprint: '${fingerprint}' } }`;
}
