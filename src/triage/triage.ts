import { conclude } from '../model/causes.js';
import { UsageError } from '../model/errors.js';
import type { IssueSource } from '../model/issue-knowledge.js';
import { type Gap, REPORT_SCHEMA_VERSION, type Report } from '../model/report.js';
import { createRedactor } from '../redact/redactor.js';
import { askIssues } from './ask-issues.js';
import { decide } from './decide.js';
import { earlyStops } from './early-stops.js';
import { internalErrorReport } from './empty-report.js';
import { applyFailOn } from './fail-on.js';
import { fitReport } from './fit-report.js';
import { type Gathered, gather } from './gather.js';
import type { TriageOptions } from './options.js';
import { reportedFailures } from './reported-failures.js';
import { applyRules } from './rules/rulings.js';

async function issueSource({ issues }: TriageOptions): Promise<IssueSource | undefined> {
  return typeof issues === 'string' ? (await import('../link/issue-file.js')).issuesFromFile(issues) : issues;
}

/** Only the rules can say that a crash was on purpose, and then it does not explain why the step failed. */
async function rule(
  gathered: Gathered,
): Promise<{ gathered: Gathered; ruled: Awaited<ReturnType<typeof applyRules>> }> {
  const { failures, spareStepFailure, ruleContext } = gathered;
  const ruled = await applyRules(failures, ruleContext);
  const explained = failures.some((failure, index) => !failure.passedOnRetry && !ruled.outcomes[index]?.ignored);
  if (explained || !spareStepFailure) return { gathered, ruled };
  return rule({ ...gathered, failures: [...failures, spareStepFailure], spareStepFailure: null });
}

async function judge(options: TriageOptions): Promise<Report> {
  const source = await issueSource(options);
  const { gathered, ruled } = await rule(await gather(options));
  const { ruleContext, tests } = gathered;
  const { config, digest } = ruleContext.ruleSet;
  const redact = createRedactor({ secrets: options.secrets, patterns: [...config.redact, ...(options.redact ?? [])] });

  const linked = await askIssues(source, gathered.failures, ruled.outcomes, ruleContext);
  const decisions = decide(gathered.failures, ruled.outcomes, linked.answers, options.retryWaives ?? true);
  const failures = reportedFailures(gathered, ruled.outcomes, linked.answers, decisions, redact);
  const incomplete: Gap[] = [
    ...earlyStops(gathered.failures, ruled.outcomes, options.outcome),
    ...[...new Set(gathered.gaps)].map((reason): Gap => ({ kind: 'evidence', reason, blocking: true })),
  ];
  const { ok, worthRerun } = conclude(failures, incomplete);
  const report: Report = {
    schemaVersion: REPORT_SCHEMA_VERSION,
    ok,
    run: options.run ?? null,
    versions: ruled.versions,
    facts: ruleContext.facts,
    tests,
    failures,
    incomplete,
    worthRerun,
    rulesDigest: digest,
    issuesRead: linked.read,
    warnings: [...gathered.gaps, ...gathered.warnings, ...ruled.warnings, ...linked.warnings],
  };
  return fitReport(report, redact);
}

/**
 * Finds the evidence under a folder and gives each failure a verdict. The report is redacted. It throws only a
 * UsageError, for bad options or rules; any other fault gives a report that blocks.
 */
export async function triage(options: TriageOptions = {}): Promise<Report> {
  try {
    return applyFailOn(await judge(options), options.failOn);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return applyFailOn(internalErrorReport(error, options.run ?? null, options.secrets), options.failOn);
  } finally {
    options.log?.progress(null);
  }
}
