import { messageOf, ServiceError, UsageError } from '../../model/errors.js';
import type { Host } from '../../model/host.js';
import type { Report } from '../../model/report.js';
import type { Tracker } from '../../model/tracker.js';
import { createRedactor } from '../../redact/redactor.js';
import { internalErrorReport } from '../../triage/empty-report.js';
import { applyFailOn } from '../../triage/fail-on.js';
import { deliver } from './deliver.js';
import type { Inputs } from './inputs.js';
import { judgeJob, judgeRun } from './judge.js';
import { coreSettings, publishSettings, type Step } from './step.js';

function redactorFor({ inputs, host }: Step): (text: string) => string {
  try {
    return createRedactor({ secrets: host.secrets, patterns: inputs.redact });
  } catch {
    // A bad pattern is the very error that is being reported.
    return createRedactor({ secrets: host.secrets });
  }
}

/** Stands in for the report of a step that could not do its work. It blocks, unless nothing may. */
function failedStepReport(error: unknown, step: Step): Report {
  const report = internalErrorReport(error, step.host.run);
  const explained = error instanceof UsageError || error instanceof ServiceError;
  const redact = redactorFor(step);
  const incomplete = report.incomplete.map((gap) => ({
    ...gap,
    reason: redact(explained ? messageOf(error) : gap.reason),
  }));
  return applyFailOn({ ...report, incomplete }, step.inputs.failOn);
}

async function withAdvice(report: Report, { inputs, host }: Step): Promise<Report> {
  if (!inputs.history || report.failures.length === 0) return report;
  const { adviseFromHistory } = await import('../history/advise.js');
  return adviseFromHistory(report, host, { flakyLabel: inputs.flakyLabel });
}

/** Null in the modes that judge nothing. */
async function perform(step: Step): Promise<Report | null> {
  const { inputs, host, tracker } = step;
  if (inputs.problems.length > 0) {
    throw new UsageError(
      [...inputs.problems, ...(inputs.run ? ['The command in `run` was not started.'] : [])].join(' '),
    );
  }
  switch (inputs.mode) {
    case 'setup': {
      const { setUpCores } = await import('../setup.js');
      await setUpCores(host, coreSettings(inputs));
      return null;
    }
    case 'history': {
      const { historyStep } = await import('../history/step.js');
      const { historyMaxReports: maxReports, dryRun, flakyLabel, apiTimeout } = inputs;
      await historyStep(host, tracker, {
        maxReports,
        dryRun,
        flakyLabel,
        apiTimeout,
        publish: publishSettings(inputs),
      });
      return null;
    }
    case 'publish':
      return withAdvice(await judgeRun(step), step);
    case 'collect':
      return judgeJob(step);
    case 'triage':
      return withAdvice(await judgeJob(step), step);
  }
}

/** One step of a job, on any host. It never throws: only `host.finish` passes or fails the step. */
export async function runStep(inputs: Inputs, host: Host, tracker: Tracker | null): Promise<void> {
  const step = { inputs, host, tracker };
  const report = await perform(step).catch((error: unknown) => {
    const failed = failedStepReport(error, step);
    for (const gap of failed.incomplete) host.log.warning(gap.reason);
    return failed;
  });
  if (!report) return;
  if (inputs.mode !== 'setup' && inputs.mode !== 'history') await deliver(report, step);
  host.finish(report);
}
