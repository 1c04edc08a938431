import { readArtifactFile } from '../evidence/archives/artifact-file.js';
import { matchGlobs } from '../evidence/glob.js';
import { decodeText } from '../model/decode.js';
import { messageOf, UsageError } from '../model/errors.js';
import { type Artifact, type Host, REPORT_ARTIFACT_PREFIX, REPORT_FILE, type UpstreamRun } from '../model/host.js';
import type { IssueSource } from '../model/issue-knowledge.js';
import type { Report, Run } from '../model/report.js';
import { MAX_REPORT_BYTES, parseReport } from '../model/report-schema.js';
import { count } from '../model/text.js';
import type { Tracker } from '../model/tracker.js';
import type { Verdict } from '../model/verdict.js';
import { createRedactor } from '../redact/redactor.js';
import { loadRules } from '../rules/load.js';
import { applyFailOn } from '../triage/fail-on.js';
import { fitReport } from '../triage/fit-report.js';
import { auditJobs, type JobAudit } from '../triage/merge/audit-jobs.js';
import { mergeReports, withGaps } from '../triage/merge/merge.js';
import { vetReports } from '../triage/merge/untrusted.js';

export interface CollectedSettings {
  /** Null: the run whose end started this one or, with none, this run. */
  runId: string | null;
  /** Read only to judge untrusted reports, as are `issues`. */
  rules: readonly string[];
  issues?: IssueSource;
  failOn?: readonly Verdict[];
  redact?: readonly string[];
  /** Globs for the names of jobs that may fail without leaving a report. */
  ignoreJobs?: readonly string[];
  /** As the user named our check. */
  checkName?: string;
}

const MAX_REPORTS = 600;
const MAX_UNTRUSTED_REPORT_BYTES = 16 * 2 ** 20;
const MAX_TOTAL_BYTES = 512 * 2 ** 20;

interface Downloaded {
  reports: Report[];
  gaps: string[];
}

async function download(host: Host, run: Run, maxBytes: number): Promise<Downloaded> {
  let artifacts: Artifact[];
  try {
    const all = await host.artifacts.list(run.id === host.run.id ? undefined : run.id);
    artifacts = all.filter(({ name }) => name.startsWith(REPORT_ARTIFACT_PREFIX));
  } catch (error) {
    return { reports: [], gaps: [`The jobs' reports are missing. ${messageOf(error)}`] };
  }
  const downloaded: Downloaded = { reports: [], gaps: [] };
  let totalBytes = 0;
  for (const [at, artifact] of artifacts.entries()) {
    if (at >= MAX_REPORTS || totalBytes > MAX_TOTAL_BYTES) {
      const limit = `${MAX_REPORTS} reports or ${MAX_TOTAL_BYTES / 2 ** 20} MiB`;
      downloaded.gaps.push(`${count(artifacts.length - at, 'report')} went unread, past the limit of ${limit} a run.`);
      break;
    }
    try {
      const bytes = await readArtifactFile(host.artifacts, artifact, REPORT_FILE, { temp: host.temp, maxBytes });
      if (!bytes) throw new Error(`${artifact.name} holds no ${REPORT_FILE}.`);
      totalBytes += bytes.length;
      downloaded.reports.push(parseReport(decodeText(bytes), artifact.name));
    } catch (error) {
      downloaded.gaps.push(`A job's report is missing. ${messageOf(error)}`);
    }
  }
  return downloaded;
}

async function audit(merged: Report, host: Host, run: Run, settings: CollectedSettings): Promise<JobAudit> {
  const { ignoreJobs = [], checkName } = settings;
  // A job's name is no path, so `*` must also cross the slash in `lint / docs`.
  const flat = (name: string): string => name.replaceAll('/', '\u2215');
  const matches = matchGlobs(ignoreJobs.map(flat));
  const ignored = (name: string): boolean =>
    ignoreJobs.includes(name) || (ignoreJobs.length > 0 && matches(flat(name)));
  const isThisJob = (id: string, name: string): boolean =>
    run.id === host.run.id && (id === host.run.jobId || name === host.run.job);
  try {
    const jobs = await host.jobs.list(run.id);
    return auditJobs(
      merged,
      jobs.filter(({ id, name, result }) => !ignored(name) && !(result === 'running' && isThisJob(id, name))),
      checkName,
    );
  } catch (error) {
    return { gaps: [`A job may have failed without leaving a report. ${messageOf(error)}`], warnings: [] };
  }
}

/** GitHub names no pull request for a fork's run, and a report's word for it is worth nothing. */
async function withPullRequest(
  { run, headRepository: repository }: UpstreamRun,
  tracker: Tracker | null,
  warnings: string[],
): Promise<Run> {
  const { commit, branch } = run;
  if (run.event !== 'pull-request' || run.pullRequest !== undefined || !commit || !branch || !repository) return run;
  try {
    return { ...run, pullRequest: (await tracker?.code.findPullRequest({ commit, branch, repository })) ?? undefined };
  } catch (error) {
    warnings.push(messageOf(error));
    return run;
  }
}

/** One report for all the jobs of a run. Whatever cannot be read blocks. Throws a UsageError for bad settings or rules. */
export async function collectedReport(
  host: Host,
  tracker: Tracker | null,
  settings: CollectedSettings,
): Promise<Report> {
  const upstream = await host.upstream(settings.runId);
  if (!upstream && settings.runId) throw new UsageError(`There is no run ${settings.runId} in this repository.`);
  const warnings: string[] = [];
  const run = upstream ? await withPullRequest(upstream, tracker, warnings) : host.run;
  const ruleSet = upstream?.untrusted ? await loadRules(settings.rules, host.workspace) : null;
  const patterns = [...(ruleSet?.config.redact ?? []), ...(settings.redact ?? [])];
  const redact = createRedactor({ secrets: host.secrets, patterns });

  const { reports, gaps } = await download(host, run, ruleSet ? MAX_UNTRUSTED_REPORT_BYTES : MAX_REPORT_BYTES);
  const fitted = reports.map((report) => fitReport(report, redact));
  const vetted = ruleSet ? await vetReports(fitted, { run, ruleSet, issues: settings.issues }) : fitted;
  const merged = applyFailOn(mergeReports(vetted), settings.failOn);
  const missing = await audit(merged, host, run, settings);
  warnings.push(...missing.warnings, ...merged.warnings);

  const unread = gaps.length > 0 && reports.length === 0;
  const whole = withGaps({ ...merged, run, warnings }, unread ? gaps : [...gaps, ...missing.gaps]);
  return fitReport(whole, redact);
}
