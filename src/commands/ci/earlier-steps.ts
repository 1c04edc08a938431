import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { conclude } from '../../model/causes.js';
import type { FailedStep, Host } from '../../model/host.js';
import type { Gap, Report, ReportedFailure } from '../../model/report.js';
import { createRedactor } from '../../redact/redactor.js';
import type { TriageOptions } from '../../triage/options.js';
import { triage } from '../../triage/triage.js';

/** The step whose log shows the failure, or else the last to have started before its evidence was written. */
function stepOf({ evidence }: ReportedFailure, steps: readonly FailedStep[], dir: string): FailedStep | undefined {
  if (!evidence) return undefined;
  const path = resolve(dir, evidence.path);
  const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Number.NEGATIVE_INFINITY;
  return steps.find(({ log }) => log === path) ?? steps.findLast(({ start }) => start !== null && start <= written);
}

/** One step's waived failure must not cover for another step that failed and left no trace. */
function blockUnexplained(report: Report, steps: readonly FailedStep[], options: TriageOptions): Report {
  if (steps.length < 2 || report.failures.some(({ source }) => source === 'job')) return report;
  const explained = new Set(report.failures.map((failure) => stepOf(failure, steps, options.dir ?? '.')));
  const redact = createRedactor({ secrets: options.secrets, patterns: options.redact });
  const gaps = steps
    .filter((step) => !explained.has(step))
    .map(
      ({ name }): Gap => ({
        kind: 'evidence',
        reason: `The step "${redact(name)}" failed too, and no failure was found in what it wrote. If it runs no tests, name those that do in the input \`steps\`.`,
        blocking: options.failOn?.length !== 0,
      }),
    );
  const incomplete = [...report.incomplete, ...gaps];
  return { ...report, ...conclude(report.failures, incomplete), incomplete };
}

/** `triage`, with the logs and the outcome of this job's earlier steps where the host can give them. */
export async function triageWithEarlierSteps(options: TriageOptions, host: Host): Promise<Report> {
  if (!host.earlierSteps) return triage(options);
  const { logs, failed, warnings, gaps } = await host.earlierSteps(join(host.temp, 'dejafail-steps'));
  // Whoever passes the outcome has said which step counts.
  const told = options.outcome !== undefined;
  // Evidence that the user names may come from a step that hides its exit code, or from another job.
  const named = [options.junit, options.logs, options.extraDirs, options.extraLogs].some((list) => list?.length);
  const passed = failed && !named ? 'success' : undefined;
  const report = await triage({
    ...options,
    extraLogs: [...(options.extraLogs ?? []), ...logs],
    outcome: options.outcome ?? (failed?.length ? 'failure' : passed),
    warnings: [...(options.warnings ?? []), ...warnings, ...(told ? gaps : [])],
    gaps: [...(options.gaps ?? []), ...(told ? [] : gaps)],
  });
  return told ? report : blockUnexplained(report, failed ?? [], options);
}
