import { conclude } from '../model/causes.js';
import { canonicalJson, shortHash } from '../model/hash.js';
import type { Artifact } from '../model/host.js';
import type { Report, ReportedFailure, Run } from '../model/report.js';
import { clip } from '../model/text.js';
import { splitByJob } from '../triage/merge/split-by-job.js';
import { isProposal, type JobRecord, type StoredFailure } from './record.js';

/** A break can fail thousands of tests in every run, each with much the same stack. */
const WHOLE_FAILURES_PER_FINGERPRINT = 5;
const MAX_ALIKE_MESSAGE = 300;
const USUAL_DEFAULT_BRANCHES = ['main', 'master'];

/** Who vouches for a report. */
export type Origin =
  | { kind: 'file'; defaultBranch?: string }
  | { kind: 'artifact'; artifact: Artifact; runUrl: (runId: string) => string | null };

/** One record for each job of the report. */
export function toRecords(report: Report, origin: Origin): JobRecord[] {
  return splitByJob(withRealOutcome(report)).map(
    ({ run: claimed, ok, tests, versions, facts, failures, incomplete }) => {
      const run = inUtc(origin.kind === 'artifact' ? vouchedRun(claimed, origin.artifact, origin.runUrl) : claimed);
      const content = { ok, tests, versions, facts, incomplete };
      const failed = failures.map(({ fingerprint, test }) => `${fingerprint} ${test}`).sort();
      const identity = run ? [run.id, run.attempt, run.job, run.fork === true, failed] : { ...content, failures };
      const id = shortHash(canonicalJson(identity), 20);
      return { id, run, mainline: run !== null && isMainline(run, origin), ...content, failures: condense(failures) };
    },
  );
}

/** Under `fail-on: none` nothing blocks, and the test step turns the job red instead. */
function withRealOutcome(report: Report): Report {
  if (report.failOn?.length !== 0) return report;
  const failures = report.failures.map((f) => ({ ...f, blocking: f.verdict !== 'flaky' && f.verdict !== 'expected' }));
  const incomplete = report.incomplete.map((gap) => ({ ...gap, blocking: true }));
  return { ...report, failures, incomplete, ...conclude(failures, incomplete) };
}

function inUtc(run: Run | null): Run | null {
  const time = Date.parse(run?.time ?? '');
  return run && !Number.isNaN(time) ? { ...run, time: new Date(time).toISOString() } : run;
}

/** The code under test can write its own report, so the CI system's word on the artifact goes first. */
function vouchedRun(claimed: Run | null, artifact: Artifact, runUrl: (runId: string) => string | null): Run {
  const run: Run = claimed ?? {
    id: artifact.runId,
    attempt: 1,
    job: artifact.name,
    commit: null,
    branch: artifact.branch,
    host: null,
    time: artifact.createdAt ?? '',
    url: runUrl(artifact.runId),
  };
  // A run of the default branch may triage another run, and is believed when it says that this was a fork's.
  if (artifact.trusted) return { ...run, branch: run.branch ?? artifact.branch };

  const vouched = { ...run, id: artifact.runId, branch: artifact.branch ?? run.branch };
  if (!artifact.fork) return vouched;
  return { ...vouched, fork: true, time: artifact.createdAt ?? run.time, url: runUrl(artifact.runId) };
}

function isMainline(run: Run, origin: Origin): boolean {
  if (run.fork || isProposal(run)) return false;
  if (origin.kind === 'artifact') return origin.artifact.trusted && run.branch === origin.artifact.branch;
  const named = origin.defaultBranch ?? run.defaultBranch;
  return named ? run.branch === named : USUAL_DEFAULT_BRANCHES.includes(run.branch ?? '');
}

function condense(failures: readonly ReportedFailure[]): StoredFailure[] {
  const groups = new Map<string, StoredFailure[]>();
  for (const { related: _related, notes: _notes, suggestedRule: _rule, job: _job, ...failure } of failures) {
    const key = [failure.fingerprint, failure.cause, failure.verdict, failure.blocking, failure.fallout].join(' ');
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    const last = group[WHOLE_FAILURES_PER_FINGERPRINT - 1];
    if (last) {
      last.alike ??= [];
      last.alike.push({ test: failure.test, message: clip(failure.message, MAX_ALIKE_MESSAGE) });
    } else {
      group.push(failure);
    }
  }
  return [...groups.values()].flat();
}
