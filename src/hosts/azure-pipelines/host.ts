import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../model/errors.js';
import type { Host, UpstreamRun } from '../../model/host.js';
import type { Logger } from '../../model/logger.js';
import type { Report } from '../../model/report.js';
import { clip } from '../../model/text.js';
import type { Annotation } from '../../model/tracker.js';
import { headline } from '../../render/headline.js';
import { inertText } from '../../render/inert-text.js';
import type { Agent } from './agent.js';
import { buildArtifacts } from './artifacts.js';
import { findDefaultBranch, getBuild, runOfBuild } from './builds.js';
import type { AzureClient } from './client.js';
import { readEarlierSteps, type StepSelection } from './earlier-steps.js';
import { repositoryOf, runOfJob } from './job-run.js';
import { defusingStream, loggingCommand, type Print } from './logging-commands.js';
import { readTimeline, timelineJobs } from './timeline.js';

/** The agent keeps ten errors and ten warnings of a step. Some of the latter are left for what went wrong with it. */
const MAX_ERRORS = 10;
const MAX_WARNINGS = 5;
const MAX_ISSUE_CHARS = 4000;
const MAX_SUMMARY_BYTES = 256 * 1024;

export interface HostSettings {
  selection: StepSelection;
  /** Default: asked of the service. */
  defaultBranch: string | null;
  /** The step only prepares or restores the machine, and needs to ask the service nothing. */
  offline: boolean;
  /** Replaces the job's own name. */
  jobName?: string;
  /** How the task spells an output of the Action. */
  outputName(name: string): string;
  print: Print;
  log: Logger;
}

function resultOf(report: Report): 'Succeeded' | 'SucceededWithIssues' | 'Failed' {
  if (!report.ok) return 'Failed';
  return report.failures.length + report.incomplete.length > 0 ? 'SucceededWithIssues' : 'Succeeded';
}

function issueCommand({ path, line, level, title, message }: Annotation): string {
  const type = level === 'failure' ? 'error' : 'warning';
  const properties = { type, sourcepath: path, linenumber: path && line ? String(line) : null };
  return loggingCommand('task.logissue', properties, clip(inertText(`${title}\n${message}`), MAX_ISSUE_CHARS));
}

async function defaultBranchOf(agent: Agent, client: AzureClient, log: Logger): Promise<string | null> {
  const repository = repositoryOf(agent);
  try {
    return repository ? await findDefaultBranch(client, repository, agent.variable('System.DefinitionId') ?? '') : null;
  } catch (error) {
    log.warning(messageOf(error));
    return null;
  }
}

/** A self-hosted agent keeps its workspace, so this is what tells this job's files from an earlier one's. */
async function startOfJob(agent: Agent, client: AzureClient): Promise<number | null> {
  // Reading the earlier steps reports a timeline that cannot be had.
  const records = await readTimeline(client, agent.variable('Build.BuildId') ?? '').catch(() => []);
  const steps = records.filter(({ parentId }) => parentId === agent.variable('System.JobId'));
  const starts = steps.flatMap(({ startTime }) => (startTime ? Date.parse(startTime) : []));
  return starts.length > 0 ? Math.min(...starts) : Date.parse(agent.variable('System.PipelineStartTime') ?? '') || null;
}

export async function createAzureHost(agent: Agent, client: AzureClient, settings: HostSettings): Promise<Host> {
  const { print, log, offline } = settings;
  const [defaultBranch, jobStart] = offline
    ? [settings.defaultBranch, null]
    : await Promise.all([settings.defaultBranch ?? defaultBranchOf(agent, client, log), startOfJob(agent, client)]);
  const run = runOfJob(agent, client, defaultBranch ?? undefined);
  run.job = settings.jobName ?? run.job;
  const repository = repositoryOf(agent);
  const temp = agent.variable('Agent.TempDirectory') ?? tmpdir();

  // The agent reads what a command names some time after the command, so each gets a copy that nothing removes.
  function outbox(): string {
    mkdirSync(temp, { recursive: true });
    return mkdtempSync(join(temp, 'dejafail-out-'));
  }

  function queueUpload(name: string, folder: string): void {
    const copy = outbox();
    cpSync(folder, copy, { recursive: true });
    print(loggingCommand('artifact.upload', { containerfolder: name, artifactname: name }, copy));
  }

  // One pipeline often starts another, which still has its own jobs to judge: only `runId` means another build.
  async function upstream(runId: string | null): Promise<UpstreamRun | null> {
    if (runId === null) return null;
    const build = await getBuild(client, runId);
    const attempt = Math.max(1, ...(await readTimeline(client, runId)).map((record) => record.attempt ?? 1));
    const described = { ...runOfBuild(client, build, defaultBranch), attempt };
    if (build.repository.id.toLowerCase() === repository?.id.toLowerCase()) {
      return { run: described, headRepository: null, untrusted: described.fork === true };
    }
    // Its commit, branch and pull request are not this repository's.
    const foreign = { ...described, commit: null, branch: null, pullRequest: undefined, fork: true };
    return { run: foreign, headRepository: null, untrusted: true };
  }

  let summaries = 0;
  return {
    run,
    workspace: agent.variable('System.DefaultWorkingDirectory') ?? agent.variable('Build.SourcesDirectory') ?? '.',
    temp,
    sharedMachine: agent.variable('Agent.IsSelfHosted') !== '0',
    jobStart,
    secrets: agent.secrets,
    log,
    maxSummaryBytes: MAX_SUMMARY_BYTES,
    artifacts: buildArtifacts(client, {
      repository,
      defaultBranch: run.defaultBranch,
      job: { buildId: run.id, queueUpload },
    }),
    jobs: timelineJobs(client),
    upstream,
    earlierSteps: (folder) => readEarlierSteps(client, agent, settings.selection, folder),
    guardOutput() {
      const [stdout, stderr] = [defusingStream(process.stdout), defusingStream(process.stderr)];
      return { stdout: stdout.stream, stderr: stderr.stream, end: () => stdout.endLine() };
    },
    annotate(annotations) {
      const errors = annotations.filter(({ level }) => level === 'failure').slice(0, MAX_ERRORS);
      const warnings = annotations.filter(({ level }) => level !== 'failure').slice(0, MAX_WARNINGS);
      for (const annotation of [...errors, ...warnings]) print(issueCommand(annotation));
    },
    async writeSummary(markdown) {
      // The file's name heads its section of the build's page, and must be the step's only one.
      const file = join(outbox(), ++summaries === 1 ? 'Dejafail.md' : `Dejafail-${summaries}.md`);
      writeFileSync(file, markdown);
      print(loggingCommand('task.uploadsummary', {}, file));
    },
    setOutput(name, value) {
      print(loggingCommand('task.setvariable', { variable: settings.outputName(name), isOutput: 'true' }, value));
    },
    finish(report) {
      print(loggingCommand('task.complete', { result: resultOf(report) }, headline(report)));
    },
  };
}
