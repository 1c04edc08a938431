import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countByVerdict, groupCauses } from '../../model/causes.js';
import { messageOf, ServiceError } from '../../model/errors.js';
import { shortHash } from '../../model/hash.js';
import { type Host, REPORT_ARTIFACT_PREFIX, REPORT_FILE } from '../../model/host.js';
import type { Report } from '../../model/report.js';
import { publishReport } from '../../publish/publish.js';
import { onDefaultBranch } from '../../publish/sightings.js';
import { headline } from '../../render/headline.js';
import { renderTerminal } from '../../render/terminal.js';
import type { OutputName } from './definitions.js';
import { keepIssueIndexFresh } from './issue-sources.js';
import { publishSettings, type Step } from './step.js';

/** A host shows ten warnings of a step, and publishing needs some of them. The rest are plain lines in the log. */
const MAX_RAISED_WARNINGS = 4;
const MAX_JOB_IN_NAME = 80;

/** The digest keeps apart two steps of a job, and jobs whose names differ only in what an artifact's cannot hold. */
function artifactName({ run }: Host, json: string): string {
  const job = (run.job.match(/[\w.]+/g) ?? []).join('-').slice(0, MAX_JOB_IN_NAME);
  const digest = shortHash(json, 8);
  return `${REPORT_ARTIFACT_PREFIX}${job}-${run.attempt}-${digest}`;
}

function print(report: Report, { log }: Host): void {
  log.info(renderTerminal({ ...report, warnings: report.warnings.slice(MAX_RAISED_WARNINGS) }, { colour: false }));
  for (const warning of report.warnings.slice(0, MAX_RAISED_WARNINGS)) log.warning(warning);
}

function setOutputs(report: Report, host: Host): void {
  const causes = groupCauses(report.failures);
  const outputs: Omit<Record<OutputName, unknown>, 'report' | 'dashboard'> = {
    ok: report.ok,
    headline: headline(report, causes),
    ...countByVerdict(causes),
    'worth-rerun': report.worthRerun,
  };
  for (const [name, value] of Object.entries(outputs)) host.setOutput(name, String(value));
}

async function isForTheRecord({ run }: Report, { inputs, host }: Step): Promise<boolean> {
  if (inputs.mode === 'collect') return true;
  // The jobs' own reports are the record, so a merged one would count each failure twice.
  if (inputs.mode === 'publish' || !inputs.uploadReport || inputs.dryRun) return false;
  // History goes by the run that holds an artifact, and would take another run's pull request for this one's branch.
  const foreign = inputs.runId ? inputs.runId !== host.run.id : (await host.upstream(null)) !== null;
  return !foreign || (run !== null && onDefaultBranch(run));
}

async function store(report: Report, step: Step): Promise<void> {
  const { inputs, host } = step;
  const folder = mkdtempSync(join(host.temp, 'dejafail-report-'));
  const json = JSON.stringify(report);
  writeFileSync(join(folder, REPORT_FILE), json);
  host.setOutput('report', join(folder, REPORT_FILE));
  if (!(await isForTheRecord(report, step))) return;
  await host.artifacts.upload(artifactName(host, json), folder, { retentionDays: inputs.retentionDays });
}

/** Prints, saves and publishes a report. A part that fails is a warning: it changes no verdict and stops no other. */
export async function deliver(report: Report, step: Step): Promise<void> {
  const { inputs, host, tracker } = step;
  const attempt = async (what: string, part: () => unknown): Promise<void> => {
    try {
      await part();
    } catch (error) {
      host.log.warning(error instanceof ServiceError ? error.message : `Could not ${what}: ${messageOf(error)}`);
    }
  };
  await Promise.all([
    attempt('save the report', () => store(report, step)),
    attempt('set the outputs', () => setOutputs(report, host)),
    attempt('print the report', () => print(report, host)),
    attempt('publish the report', () => publishReport(report, tracker, host, publishSettings(inputs))),
    attempt('update the index of issues', () => keepIssueIndexFresh(report, step)),
  ]);
}
