import { type Cause, countByVerdict, groupCauses } from '../model/causes.js';
import type { Report } from '../model/report.js';
import { count } from '../model/text.js';
import { VERDICTS } from '../model/verdict.js';

/** Counts causes, not failures: "2 new, 5 known". */
export function headline(report: Report, causes: readonly Cause[] = groupCauses(report.failures)): string {
  const counts = countByVerdict(causes);
  const parts = VERDICTS.filter((verdict) => counts[verdict] > 0).map((verdict) =>
    count(counts[verdict], verdict, verdict === 'regression' ? 'regressions' : verdict),
  );
  if (report.incomplete.length > 0) parts.push(parts.length > 0 ? 'run incomplete' : 'Run incomplete');
  return parts.join(', ') || 'No failures';
}
