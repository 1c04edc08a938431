import { resolve } from 'node:path';
import type { IssueSource } from '../../model/issue-knowledge.js';
import type { Report } from '../../model/report.js';
import type { TriageOptions } from '../../triage/options.js';
import { parseFacts, parseOutcome, parseVersions } from '../../triage/settings.js';
import { triage } from '../../triage/triage.js';
import type { RepositoryIssueSettings } from '../issue-index.js';
import { coreSettingsFor } from '../setup.js';
import { triageWithEarlierSteps } from './earlier-steps.js';
import { coreSettings, type Step } from './step.js';

function issueSettings({ inputs, host, tracker }: Step): RepositoryIssueSettings {
  return {
    reader: tracker?.issues ?? null,
    code: tracker?.code ?? null,
    artifacts: host.artifacts,
    run: host.run,
    flakyLabel: inputs.flakyLabel,
    temp: host.temp,
    log: host.log,
    upload: inputs.mode !== 'publish' && inputs.uploadReport && !inputs.dryRun,
    requests: inputs.issueRequests,
  };
}

/** The linking code is loaded only once something has failed. */
function trackedIssues(step: Step): IssueSource {
  return async (question) => (await import('../issue-index.js')).repositoryIssues(issueSettings(step))(question);
}

/** Only the default branch can store the index of issues, and it may be green for weeks. */
export async function keepIssueIndexFresh(report: Report, step: Step): Promise<void> {
  const settings = issueSettings(step);
  const { branch, defaultBranch } = step.host.run;
  if (report.failures.length > 0 || step.inputs.issues || !settings.upload || branch !== defaultBranch) return;
  await (await import('../issue-index.js')).refreshIssueIndex(settings);
}

function optionsFromInputs(step: Step): TriageOptions & { dir: string } {
  const { inputs, host } = step;
  const dir = resolve(host.workspace, inputs.directory ?? '.');
  const given = (globs: string[]): string[] | undefined => (globs.length > 0 ? globs : undefined);
  return {
    dir,
    junit: given(inputs.junit),
    logs: given(inputs.logs),
    cores: given(inputs.cores),
    backtraces: given(inputs.backtraces),
    binaries: given(inputs.binaries),
    rules: inputs.rules,
    issues: inputs.issues === 'none' ? undefined : inputs.issues ? resolve(dir, inputs.issues) : trackedIssues(step),
    versions: parseVersions(inputs.testedVersion),
    versionCommand: inputs.versionCommand,
    facts: parseFacts(inputs.fact),
    outcome: parseOutcome(inputs.outcome ?? ''),
    repeatsAreRetries: inputs.repeatsAreRetries,
    retryWaives: inputs.retryWaives,
    failOn: inputs.failOn,
    run: host.run,
    secrets: host.secrets,
    redact: inputs.redact,
    log: host.log,
  };
}

/** Adds a source of evidence. Its lists join ours, and a failure that either side saw stands. */
function including(options: TriageOptions, more: Partial<TriageOptions>): TriageOptions {
  const both = (key: 'extraDirs' | 'extraLogs' | 'warnings' | 'gaps'): string[] => [
    ...(options[key] ?? []),
    ...(more[key] ?? []),
  ];
  return {
    ...options,
    ...more,
    extraDirs: both('extraDirs'),
    extraLogs: both('extraLogs'),
    warnings: both('warnings'),
    gaps: both('gaps'),
    outcome: options.outcome === 'failure' ? 'failure' : (more.outcome ?? options.outcome),
  };
}

async function localEvidence({ inputs, host }: Step, dir: string): Promise<Partial<TriageOptions>> {
  if (!inputs.run) return coreSettingsFor(host, coreSettings(inputs));
  const { runInJob } = await import('../run.js');
  return runInJob(host, inputs.run, { dir, timeoutMs: inputs.timeout, rules: inputs.rules, ...coreSettings(inputs) });
}

async function remoteEvidence({ inputs, host }: Step): Promise<Partial<TriageOptions>> {
  const { fetchEvidence } = await import('../fetch-evidence.js');
  const runId = inputs.runId ?? (await host.upstream(null))?.run.id;
  return fetchEvidence(host, { artifacts: inputs.artifacts, jobLogs: inputs.jobLogs, runId });
}

/** The report of this job's own evidence, after running its command if it has one. */
export async function judgeJob(step: Step): Promise<Report> {
  const { inputs, host } = step;
  const given = optionsFromInputs(step);
  const local = including(given, await localEvidence(step, given.dir));
  if (inputs.artifacts.length + inputs.jobLogs.length > 0) return triage(including(local, await remoteEvidence(step)));
  return inputs.run ? triage(local) : triageWithEarlierSteps(local, host);
}

/** The reports that the jobs of a run collected, as one. */
export async function judgeRun(step: Step): Promise<Report> {
  const { inputs, host, tracker } = step;
  const { collectedReport } = await import('../collected.js');
  return collectedReport(host, tracker, {
    runId: inputs.runId ?? null,
    rules: inputs.rules,
    failOn: inputs.failOn,
    redact: inputs.redact,
    ignoreJobs: inputs.ignoreJobs,
    issues: inputs.issues === 'none' ? undefined : trackedIssues(step),
  });
}
