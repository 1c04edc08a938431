import type { Writable } from 'node:stream';
import type { Logger } from './logger.js';
import type { Report, Run } from './report.js';
import type { Annotation } from './tracker.js';

/** Each job uploads its report as `REPORT_FILE`, in an artifact whose name begins with `REPORT_ARTIFACT_PREFIX`. */
export const REPORT_ARTIFACT_PREFIX = 'dejafail-report-';
export const REPORT_FILE = 'report.json';

export interface Artifact {
  id: string;
  name: string;
  size: number;
  runId: string;
  /** ISO 8601. */
  createdAt: string | null;
  /** As the CI system says, not the artifact. */
  branch: string | null;
  /** Made by a run of the default branch in this repository, and not for a pull request or fork. */
  trusted: boolean;
  fork: boolean;
}

/** Every method throws a ServiceError when the service fails. */
export interface ArtifactStore {
  /** Uploads the files in `folder`. */
  upload(name: string, folder: string, options?: { retentionDays?: number }): Promise<void>;
  /** Those of this run, or of another. */
  list(runId?: string): Promise<Artifact[]>;
  /** Unexpired artifacts across runs, newest first, fetched a page at a time as the caller goes on. */
  search(query: { name?: string }): AsyncIterable<Artifact>;
  /** Saves the artifact as one zip file without unpacking it, and gives up past `maxBytes`. */
  download(artifact: Artifact, file: string, maxBytes: number): Promise<void>;
}

export interface Job {
  id: string;
  name: string;
  attempt: number;
  result: 'success' | 'failure' | 'cancelled' | 'skipped' | 'running';
  url: string | null;
  /** When the last of its failed steps began, where the service tells. ISO 8601. */
  lastFailedStepStart?: string;
}

/** The jobs of a run. Every method throws a ServiceError when the service fails. */
export interface JobDirectory {
  /** The latest attempt of each. */
  list(runId: string): Promise<Job[]>;
  saveLog(runId: string, job: Job, file: string): Promise<void>;
  rerunFailed?(runId: string): Promise<void>;
}

/** A finished run that this one publishes for. */
export interface UpstreamRun {
  /** From the CI system, not from the run's reports. */
  run: Run;
  /** `owner/name` of the repository that the code came from. */
  headRepository: string | null;
  /** Code that nobody reviewed made its reports. */
  untrusted: boolean;
}

export interface FailedStep {
  name: string;
  /** The path of its saved log. */
  log: string | null;
  /** In epoch milliseconds. */
  start: number | null;
}

export interface EarlierSteps {
  logs: string[];
  /** In the order in which they ran. Null if that cannot be told. */
  failed: FailedStep[] | null;
  warnings: string[];
  /** Why a failed step cannot be judged. */
  gaps: string[];
}

export interface GuardedOutput {
  stdout: Writable;
  stderr: Writable;
  /** Call it when the command is over, and do not end the streams. */
  end(): void;
}

/** Where the job runs. */
export interface Host {
  readonly run: Run;
  readonly workspace: string;
  /** Emptied when the job ends. */
  readonly temp: string;
  /** Other jobs may use this machine, now or later. */
  readonly sharedMachine: boolean;
  /** In epoch milliseconds. */
  readonly jobStart: number | null;
  /** Values that must never be published. */
  readonly secrets: readonly string[];
  readonly log: Logger;
  readonly maxSummaryBytes: number;
  readonly artifacts: ArtifactStore;
  readonly jobs: JobDirectory;
  /** The run with this id or, with none, the run whose end started this one. */
  upstream(runId: string | null): Promise<UpstreamRun | null>;
  /** Where the host can give them: saves the logs of this job's earlier steps, and says which failed. Never throws. */
  earlierSteps?(folder: string): Promise<EarlierSteps>;
  /** A way to the job's log for a command's live output, in which the CI system then finds no command of its own. */
  guardOutput(): GuardedOutput;
  annotate(annotations: readonly Annotation[]): void;
  writeSummary(markdown: string): Promise<void>;
  setOutput(name: string, value: string): void;
  /** Passes or fails the step. */
  finish(report: Report): void;
}
