import { resolve } from 'node:path';
import type { UpstreamRun } from '../../model/host.js';
import type { Report } from '../../model/report.js';
import type { TriageOptions } from '../../triage/options.js';
import { parseFacts, parseOutcome, parseVersions } from '../../triage/settings.js';
import { triage } from '../../triage/triage.js';
import { coreSettingsFor } from '../setup.js';
import { checkoutAncestry, runAncestry } from './ancestry.js';
import { triageWithEarlierSteps } from './earlier-steps.js';
import { issuesFor, trackedIssues } from './issue-sources.js';
import { coreSettings, type Step } from './step.js';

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
    issues: issuesFor(step, dir),
    versions: parseVersions(inputs.testedVersion),
    versionCommand: inputs.versionCommand,
    facts: parseFacts(inputs.fact),
    outcome: parseOutcome(inputs.outcome ?? ''),
    repeatsAreRetries: inputs.repeatsAreRetries,
    retryWaives: inputs.retryWaives,
    failOn: inputs.failOn,
    ancestry: checkoutAncestry(step, dir),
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

/** Evidence from another run is about that run's commit, whatever is checked out here. */
function testedIn({ run: tested }: UpstreamRun, step: Step, dir: string): Partial<TriageOptions> {
  const { commit, branch, event, pullRequest, fork } = tested;
  const run = { ...step.host.run, commit, branch, event, pullRequest, fork };
  return { run, issues: issuesFor(step, dir, run), ancestry: runAncestry(step, run) };
}

async function remoteEvidence(step: Step, dir: string): Promise<Partial<TriageOptions>> {
  const { inputs, host } = step;
  const { fetchEvidence } = await import('../fetch-evidence.js');
  const upstream = inputs.runId === host.run.id ? null : await host.upstream(inputs.runId ?? null);
  const runId = inputs.runId ?? upstream?.run.id;
  const fetched = await fetchEvidence(host, { artifacts: inputs.artifacts, jobLogs: inputs.jobLogs, runId });
  return { ...fetched, ...(upstream && testedIn(upstream, step, dir)) };
}

/** The report of this job's own evidence, after running its command if it has one. */
export async function judgeJob(step: Step): Promise<Report> {
  const { inputs, host } = step;
  const given = optionsFromInputs(step);
  const local = including(given, await localEvidence(step, given.dir));
  const fetches = inputs.artifacts.length + inputs.jobLogs.length > 0;
  const options = fetches ? including(local, await remoteEvidence(step, given.dir)) : local;
  return inputs.run ? triage(options) : triageWithEarlierSteps(options, host);
}

/** The reports that the jobs of a run collected, as one. */
export async function judgeRun(step: Step): Promise<Report> {
  const { inputs, host, tracker } = step;
  const { collectedReport } = await import('../collected.js');
  const workspace = resolve(host.workspace, inputs.directory ?? '.');
  return collectedReport({ ...host, workspace }, tracker, {
    runId: inputs.runId ?? null,
    rules: inputs.rules,
    failOn: inputs.failOn,
    redact: inputs.redact,
    ignoreJobs: inputs.ignoreJobs,
    checkName: inputs.checkName,
    issues: inputs.issues === 'none' ? undefined : trackedIssues(step),
  });
}
