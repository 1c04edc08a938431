import { type CauseSummary, latestFirst, summarizeCause } from '../cause-summary.js';
import { type JobRecord, pullRequestOf } from '../record.js';
import { type Sighting, sightingsByCause } from '../sightings.js';
import { type Clinging, findClinging, MIN_CLINGING_SIGHTINGS } from './clinging.js';
import { clears, type JobRun, RunLog } from './run-log.js';
import { findStreaks, type Streak } from './streaks.js';

/** With no re-run to prove it, a cause is flaky once it has come and gone this often in one job of the default branch. */
export const MIN_RETURNS = 3;

/**
 * `steady`: fails every run of the default branch. `fixed`: did, and stopped. `host`: clings to a few machines.
 * `flaky`: comes and goes. `branch`: only one other branch has shown it. `unclear`: too little is known.
 */
export type Pattern = 'steady' | 'host' | 'flaky' | 'fixed' | 'branch' | 'unclear';

/** What one branch has seen of a cause. Kept apart, since a pull request's own runs are no evidence for it. */
export interface BranchEvidence {
  branch: string | null;
  mainline: boolean;
  pullRequests: number[];
  runs: number;
  /** How often a job showed the cause, and then passed on the same commit. */
  rerunPasses: number;
  /** How often the test runner's own retry passed. */
  retryPasses: number;
  /** Sightings on the hosts to which the cause clings. */
  onHost: number;
}

export interface Evidence {
  pattern: Pattern;
  /** Of the runs of its jobs since it was first seen, how many showed it. Null if no run counts as evidence. */
  rate: { failed: number; of: number } | null;
  rerunPasses: number;
  retryPasses: number;
  /** The ongoing steady break, or the latest if the cause has not come back since. */
  steadyBreak: Streak | null;
  /** Where the default branch first showed it. */
  first: Streak | null;
  /** Failures in the latest runs of the default branch that are too few to be called steady. */
  latest: Streak | null;
  /** How often it came and went in one job of the default branch, steady breaks apart. */
  returns: number;
  host: Clinging | null;
  job: Clinging | null;
  /** The most recently hit first. */
  branches: BranchEvidence[];
}

export interface CauseHistory extends CauseSummary {
  evidence: Evidence;
  /** Oldest first. */
  sightings: Sighting[];
  /** The records after which the same job passed on the same commit. */
  passedOnRerun: ReadonlySet<JobRecord>;
}

/** Every cause in the records, those that broke the most runs first. */
export function studyHistory(records: readonly JobRecord[]): CauseHistory[] {
  const log = new RunLog(records);
  return [...sightingsByCause(records)]
    .map(([cause, sightings]) => studyCause(summarizeCause(cause, sightings), sightings, log))
    .sort((a, b) => b.brokenRuns - a.brokenRuns || b.runs - a.runs || latestFirst(a, b));
}

function studyCause(summary: CauseSummary, sightings: Sighting[], log: RunLog): CauseHistory {
  const tests = new Set(summary.tests.map(({ name }) => name));
  const hits = new Set(sightings.flatMap(({ record }) => log.jobRunOf(record) ?? []));
  const ordered = [...hits].sort((a, b) => a.time - b.time);
  const [start, end] = [ordered[0]?.time ?? 0, ordered.at(-1)?.time ?? 0];
  const lanes = new Set(ordered.map(({ lane }) => lane));

  const rerunPassed = new Set(ordered.filter((hit) => nextOutcome(log, hit, hits, tests) === 'clear'));
  const retried = sightings.filter(({ failures }) => failures.some(({ basis }) => basis === 'retry'));
  const retryPassed = new Set(retried.flatMap(({ record }) => log.jobRunOf(record) ?? []));

  const peers = hits.size < MIN_CLINGING_SIGHTINGS ? [] : log.between(start, end);
  const peersInItsJobs = peers.filter(({ lane }) => lanes.has(lane));
  const host = findClinging(ordered, peersInItsJobs, ({ run }) => run.host);
  const streaks = findStreaks(log, hits, tests);
  const evidence: Omit<Evidence, 'pattern'> = {
    rate: hits.size ? { failed: countIds(ordered), of: log.countRunsSince(lanes, start) } : null,
    rerunPasses: rerunPassed.size,
    retryPasses: retryPassed.size,
    steadyBreak: streaks.find((s) => s.steady && s.ongoing) ?? lastBreak(streaks) ?? null,
    first: streaks[0] ?? null,
    latest: streaks.find((s) => !s.steady && s.ongoing) ?? null,
    returns: countReturns(streaks),
    host,
    job: findClinging(ordered, peers, ({ run }) => run.job),
    branches: groupByBranch(ordered).map((group) => ({
      branch: group[0]?.run.branch ?? null,
      mainline: group.some(({ mainline }) => mainline),
      pullRequests: [...new Set(group.flatMap(({ run }) => pullRequestOf(run) ?? []))],
      runs: countIds(group),
      rerunPasses: group.filter((hit) => rerunPassed.has(hit)).length,
      retryPasses: group.filter((hit) => retryPassed.has(hit)).length,
      onHost: group.filter(({ run }) => host?.names.includes(run.host ?? '')).length,
    })),
  };
  const passedOnRerun = new Set([...rerunPassed].flatMap(({ records }) => records));
  return { ...summary, evidence: { pattern: patternOf(evidence), ...evidence }, sightings, passedOnRerun };
}

function countIds(jobRuns: readonly JobRun[]): number {
  return new Set(jobRuns.map(({ run }) => run.id)).size;
}

function nextOutcome(
  log: RunLog,
  hit: JobRun,
  hits: ReadonlySet<JobRun>,
  tests: ReadonlySet<string>,
): 'hit' | 'clear' | null {
  const runs = log.onSameCode(hit);
  const next = runs.slice(runs.indexOf(hit) + 1).find((later) => hits.has(later) || clears(later, tests));
  if (!next) return null;
  return hits.has(next) ? 'hit' : 'clear';
}

/** The latest steady break, unless the default branch has shown the cause since then. */
function lastBreak(streaks: readonly Streak[]): Streak | undefined {
  const streak = streaks.findLast(({ steady }) => steady);
  if (!streak?.goodAgain) return undefined;
  const mended = Date.parse(streak.goodAgain.time);
  const cameBack = streaks.some(({ firstBad }) => Date.parse(firstBad.time) > mended);
  return cameBack ? undefined : streak;
}

function countReturns(streaks: readonly Streak[]): number {
  const perJob = new Map<string, number>();
  for (const { job, steady, goodAgain } of streaks) {
    if (!steady && goodAgain) perJob.set(job, (perJob.get(job) ?? 0) + 1);
  }
  return Math.max(0, ...perJob.values());
}

/** A merge queue's runs go with the branch of their pull request. */
function groupByBranch(hits: readonly JobRun[]): JobRun[][] {
  const branchOfPullRequest = new Map(hits.toReversed().map(({ run }) => [pullRequestOf(run), run.branch]));
  const groups = new Map<string, JobRun[]>();
  for (const hit of hits) {
    const pullRequest = pullRequestOf(hit.run);
    const key = `${hit.mainline} ${pullRequest === null ? hit.run.branch : branchOfPullRequest.get(pullRequest)}`;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(hit);
  }
  return [...groups.values()].sort((a, b) => (b.at(-1)?.time ?? 0) - (a.at(-1)?.time ?? 0));
}

/** Also names the pattern that is left when some branches are taken out of the evidence. */
export function patternOf({ steadyBreak, host, returns, branches }: Omit<Evidence, 'pattern'>): Pattern {
  if (steadyBreak?.ongoing) return 'steady';
  if (host) return 'host';
  if (steadyBreak && returns < MIN_RETURNS) return 'fixed';
  if (returns >= MIN_RETURNS || branches.some((b) => b.rerunPasses + b.retryPasses > 0)) return 'flaky';
  return branches.length === 1 && !branches[0]?.mainline ? 'branch' : 'unclear';
}
