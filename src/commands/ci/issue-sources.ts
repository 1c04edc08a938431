import { resolve } from 'node:path';
import type { IssueSource } from '../../model/issue-knowledge.js';
import type { Report, Run } from '../../model/report.js';
import type { TriageOptions } from '../../triage/options.js';
import type { RepositoryIssueSettings } from '../issue-index.js';
import type { Step } from './step.js';

function issueSettings({ inputs, host, tracker }: Step, run: Run = host.run): RepositoryIssueSettings {
  return {
    reader: tracker?.issues ?? null,
    code: tracker?.code ?? null,
    artifacts: host.artifacts,
    run,
    flakyLabel: inputs.flakyLabel,
    temp: host.temp,
    log: host.log,
    upload: inputs.mode !== 'publish' && inputs.uploadReport && !inputs.dryRun,
    requests: inputs.issueRequests,
  };
}

/** The linking code is loaded only once something has failed. */
export function trackedIssues(step: Step, run?: Run): IssueSource {
  return async (question) => (await import('../issue-index.js')).repositoryIssues(issueSettings(step, run))(question);
}

/** Only the default branch can store the index of issues, and it may be green for weeks. */
export async function keepIssueIndexFresh(report: Report, step: Step): Promise<void> {
  const settings = issueSettings(step);
  const { branch, defaultBranch } = step.host.run;
  if (report.failures.length > 0 || step.inputs.issues || !settings.upload || branch !== defaultBranch) return;
  await (await import('../issue-index.js')).refreshIssueIndex(settings);
}

export function issuesFor(step: Step, dir: string, run?: Run): TriageOptions['issues'] {
  const { issues } = step.inputs;
  if (issues === 'none') return undefined;
  return issues ? resolve(dir, issues) : trackedIssues(step, run);
}
