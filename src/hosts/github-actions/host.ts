import { appendFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import * as core from '@actions/core';
import { ServiceError } from '../../model/errors.js';
import type { ArtifactStore, Host, JobDirectory } from '../../model/host.js';
import type { Run } from '../../model/report.js';
import { headline } from '../../render/headline.js';
import type { EventPayload, WorkflowRun } from './event.js';
import { findJobStart } from './job-start.js';
import { describeUpstream } from './run.js';
import type { RunnerLog } from './runner-log.js';

/** The runner drops a larger summary whole. */
const MAX_SUMMARY_BYTES = 1024 * 1024;

export interface ActionsHostParts {
  env: NodeJS.ProcessEnv;
  payload: EventPayload;
  run: Run;
  secrets: readonly string[];
  output: RunnerLog;
  artifacts: ArtifactStore;
  jobs: JobDirectory;
  fetchRun(runId: string): Promise<WorkflowRun | null>;
}

export function createActionsHost({ env, payload, run, output, fetchRun, ...parts }: ActionsHostParts): Host {
  const temp = env.RUNNER_TEMP || tmpdir();
  let summaryBytes = 0;
  return {
    ...parts,
    run,
    temp,
    workspace: env.GITHUB_WORKSPACE || process.cwd(),
    sharedMachine: env.RUNNER_ENVIRONMENT !== 'github-hosted',
    jobStart: findJobStart(temp),
    maxSummaryBytes: MAX_SUMMARY_BYTES - 1,
    log: output.log,
    annotate: output.annotate,
    guardOutput: output.guardOutput,

    async upstream(runId) {
      const started = payload.workflow_run;
      if (runId === null || runId === String(started?.id)) return started ? describeUpstream(started, run) : null;
      const named = await fetchRun(runId);
      if (!named) throw new ServiceError(`Could not read run ${runId}: this repository has none.`, 'not-found');
      return describeUpstream(named, run);
    },

    async writeSummary(markdown) {
      const bytes = Buffer.byteLength(markdown) + 1;
      if (!env.GITHUB_STEP_SUMMARY || summaryBytes + bytes > MAX_SUMMARY_BYTES) return output.log.info(markdown);
      summaryBytes += bytes;
      await appendFile(env.GITHUB_STEP_SUMMARY, `${markdown}\n`);
    },

    setOutput: (name, value) => core.setOutput(name, value),

    finish(report) {
      if (report.ok) return;
      const gap = report.incomplete.find(({ blocking }) => blocking);
      output.error(`Dejafail: ${headline(report)}. ${gap?.reason ?? "The job's summary has the details."}`);
      process.exitCode = core.ExitCode.Failure;
    },
  };
}
