import type { Gap, Report, ReportedFailure } from './report.js';
import { VERDICTS, type Verdict } from './verdict.js';

/** Failures that people should see as one. */
export interface Cause {
  /** The failure that stands for the cause. */
  lead: ReportedFailure;
  /** Those that show the cause itself, `lead` first. */
  failures: ReportedFailure[];
  fallout: ReportedFailure[];
}

/** Blocking causes come first, then by verdict, then the widest. One cause with two verdicts is listed twice. */
export function groupCauses(failures: readonly ReportedFailure[]): Cause[] {
  const causes = new Map<string, Cause>();
  const rootsFirst = [...failures.filter((f) => !f.fallout), ...failures.filter((f) => f.fallout)];
  for (const failure of rootsFirst) {
    const key = `${failure.cause} ${failure.verdict} ${failure.blocking}`;
    const cause = causes.get(key);
    if (!cause) causes.set(key, { lead: failure, failures: [failure], fallout: [] });
    else if (failure.fallout && !cause.lead.fallout) cause.fallout.push(failure);
    else cause.failures.push(failure);
  }
  const size = (cause: Cause): number => cause.failures.length + cause.fallout.length;
  return [...causes.values()].sort(
    (a, b) =>
      Number(b.lead.blocking) - Number(a.lead.blocking) ||
      VERDICTS.indexOf(a.lead.verdict) - VERDICTS.indexOf(b.lead.verdict) ||
      size(b) - size(a),
  );
}

export function countByVerdict(causes: readonly Cause[]): Record<Verdict, number> {
  const counts = { new: 0, regression: 0, infra: 0, known: 0, expected: 0, flaky: 0 };
  for (const { lead } of causes) counts[lead.verdict]++;
  return counts;
}

/** The fields of a report that follow from its failures and gaps. */
export function conclude(
  failures: readonly ReportedFailure[],
  incomplete: readonly Gap[],
): Pick<Report, 'ok' | 'worthRerun'> {
  const blocking = failures.filter((failure) => failure.blocking);
  const gaps = incomplete.filter((gap) => gap.blocking);
  const ok = blocking.length === 0 && gaps.length === 0;
  const transient = blocking.every((f) => f.verdict === 'infra') && gaps.every((gap) => gap.kind === 'stopped');
  return { ok, worthRerun: !ok && transient };
}
