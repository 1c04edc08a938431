import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Unpacker } from '../evidence/archives/unpack.js';
import { matchGlobs } from '../evidence/glob.js';
import { codeOf, messageOf } from '../model/errors.js';
import { type Artifact, type Host, type Job, REPORT_ARTIFACT_PREFIX } from '../model/host.js';
import { count } from '../model/text.js';
import type { TriageOptions } from '../triage/options.js';

export interface FetchSettings {
  /** Patterns of artifact names. */
  artifacts: readonly string[];
  /** Default: this run. */
  runId?: string | null;
  /** Patterns of the names of finished jobs whose logs to read. */
  jobLogs: readonly string[];
  /** For all the artifacts together, once unpacked. */
  maxBytes?: number;
}

type Source = Pick<Host, 'artifacts' | 'jobs' | 'run' | 'temp' | 'log'>;

interface Fetched {
  extraDirs: string[];
  extraLogs: string[];
  warnings: string[];
  gaps: string[];
  outcome?: 'failure';
}

const MAX_PROBLEMS_LISTED = 10;

function fileNameFor(name: string): string {
  return name.replace(/[^\w (),+-]/g, '_').slice(0, 100);
}

/** A job's name is no path and no regular expression: `test (a/b)` matches itself, and `test*` matches it too. */
function matchNames(patterns: readonly string[]): (name: string) => boolean {
  const flat = (text: string): string => text.replace(/[/()|]/g, '_');
  const matches = matchGlobs(patterns.map(flat));
  return (name) => matches(flat(name));
}

function unmatched(patterns: readonly string[], names: readonly string[]): string[] {
  return patterns.filter((pattern) => !pattern.startsWith('!') && !names.some(matchNames([pattern])));
}

/** A re-run may leave two artifacts of one name. */
function newestOfEachName(artifacts: readonly Artifact[]): Artifact[] {
  const oldestFirst = [...artifacts].sort((a, b) => Number(a.id) - Number(b.id));
  return [...new Map(oldestFirst.map((artifact) => [artifact.name, artifact])).values()];
}

function explain(error: unknown, temp: string): string {
  return codeOf(error) === 'ENOSPC'
    ? `the disk that holds ${temp} is full. Free some, or fetch less.`
    : messageOf(error);
}

async function fetchArtifacts(host: Source, settings: FetchSettings, folder: string, into: Fetched): Promise<void> {
  const listed = await host.artifacts.list(settings.runId ?? undefined);
  const matches = matchNames(settings.artifacts);
  const wanted = newestOfEachName(listed).filter(
    ({ name }) => matches(name) && !name.startsWith(REPORT_ARTIFACT_PREFIX),
  );
  for (const pattern of unmatched(
    settings.artifacts,
    wanted.map(({ name }) => name),
  )) {
    // Cores are uploaded only when there are some; but with nothing at all, nothing vouches for the tests.
    const list = wanted.length > 0 ? into.warnings : into.gaps;
    list.push(
      `artifacts: "${pattern}" matches none of the run's ${count(listed.length, 'artifact')}. Check the name, and that the upload ran.`,
    );
  }
  const unpacker = new Unpacker(settings.maxBytes);
  const taken = new Set<string>();
  for (const artifact of wanted) {
    const name = fileNameFor(artifact.name);
    const target = join(folder, taken.has(name) ? `${name}-${taken.size}` : name);
    taken.add(target.slice(folder.length + 1));
    const zip = join(folder, 'download.zip');
    host.log.info(`Downloading artifact ${artifact.name}.`);
    try {
      mkdirSync(target);
      into.extraDirs.push(target);
      await host.artifacts.download(artifact, zip, unpacker.bytes.left);
      await unpacker.unpack(zip, target);
    } catch (error) {
      into.gaps.push(`Artifact ${artifact.name} was not read in full: ${explain(error, host.temp)}`);
    } finally {
      rmSync(zip, { force: true });
    }
    const problems = unpacker.problems.splice(0).slice(0, MAX_PROBLEMS_LISTED);
    into.gaps.push(...problems.map((problem) => `Artifact ${artifact.name}: ${problem}.`));
  }
}

async function fetchJobLogs(host: Source, settings: FetchSettings, folder: string, into: Fetched): Promise<void> {
  const runId = settings.runId ?? host.run.id;
  const isThisJob = (job: Job): boolean =>
    runId === host.run.id && job.result === 'running' && (job.id === host.run.jobId || job.name === host.run.job);
  const matches = matchNames(settings.jobLogs);
  const jobs = (await host.jobs.list(runId)).filter((job) => matches(job.name) && !isThisJob(job));
  for (const pattern of unmatched(
    settings.jobLogs,
    jobs.map(({ name }) => name),
  )) {
    into.gaps.push(
      `job-logs: "${pattern}" matches no other job of run ${runId}. Use the name that the run's page shows.`,
    );
  }
  for (const job of jobs) {
    if (job.result === 'running')
      into.gaps.push(`Job ${job.name} is still running, so its log cannot be read. Make this job wait for it.`);
    if (job.result === 'cancelled')
      into.gaps.push(`Job ${job.name} was cancelled, so some of its tests may not have run.`);
    if (job.result === 'running' || job.result === 'skipped') continue;
    if (job.result !== 'success') into.outcome = 'failure';
    const file = join(folder, `${fileNameFor(job.name)}.${fileNameFor(job.id)}.log`);
    try {
      await host.jobs.saveLog(runId, job, file);
      into.extraLogs.push(file);
    } catch (error) {
      into.gaps.push(`The log of job ${job.name} could not be read: ${explain(error, host.temp)}`);
    }
  }
}

/** Downloads the evidence of other jobs. Whatever was asked for and cannot be had is a gap, which blocks. */
export async function fetchEvidence(host: Source, settings: FetchSettings): Promise<Partial<TriageOptions>> {
  const fetched: Fetched = { extraDirs: [], extraLogs: [], warnings: [], gaps: [] };
  const sources = [
    { what: 'artifacts', patterns: settings.artifacts, fetch: fetchArtifacts },
    { what: 'job logs', patterns: settings.jobLogs, fetch: fetchJobLogs },
  ];
  for (const { what, fetch } of sources.filter(({ patterns }) => patterns.length > 0)) {
    try {
      await fetch(host, settings, mkdtempSync(join(host.temp, 'dejafail-fetched-')), fetched);
    } catch (error) {
      fetched.gaps.push(`The ${what} could not be fetched: ${explain(error, host.temp)}`);
    }
  }
  return fetched;
}
