import { resolve } from 'node:path';
import type { IssueSource } from '../../model/issue-knowledge.js';
import type { Report } from '../../model/report.js';
import type { TriageOptions } from '../../triage/options.js';
import { parseFacts, parseOutcome, parseVersions } from '../../triage/settings.js';
import { triage } from '../../triage/triage.js';
import { type Step } from './step.js';

/** The linking code is loaded only once something has failed. */
function trackedIssues({ inputs, host, tracker }: Step): IssueSource {
  return async (question) => {
    const { repositoryIssues } = await import('../issue-index.js');
    const source = repositoryIssues({
      reader: tracker?.issues ?? null,
      code: tracker?.code ?? null,
      artifacts: host.artifacts,
      run: host.run,
      flakyLabel: inputs.flakyLabel,
      temp: host.temp,
      log: host.log,
      upload: inputs.mode !== 'publish' && inputs.uploadReport && !inputs.dryRun,
    });
    return source(question);
  };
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

export function judgeJob(step: Step): Promise<Report> {
  return triage(optionsFromInputs(step));
}
