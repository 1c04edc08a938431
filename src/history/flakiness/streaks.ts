import { DAY_MS } from '../../model/time.js';
import { clears, type JobRun, type RunLog } from './run-log.js';

/** Fewer failures in a row than this are never called a steady break. */
export const MIN_STEADY_RUNS = 3;
/** This many failures in a row are a break, however flaky the cause was before. */
const ALWAYS_STEADY_RUNS = 10;
/** A pattern is named only if luck would give it less often than this. */
export const MAX_CHANCE = 0.001;
/** A job that has not run on the default branch for this long was renamed or removed, and is not "still failing". */
const RETIRED_AFTER_MS = 14 * DAY_MS;

export interface CommitMark {
  commit: string | null;
  /** ISO 8601. */
  time: string;
  url: string | null;
}

/** Consecutive runs of one job on the default branch that all show a cause. */
export interface Streak {
  branch: string;
  job: string;
  runs: number;
  lastGood: CommitMark | null;
  firstBad: CommitMark;
  /** The first run after it that was clear of the cause. */
  goodAgain: CommitMark | null;
  ongoing: boolean;
  /** Too long to be a flake's bad luck. */
  steady: boolean;
}

interface Span {
  before: JobRun | null;
  first: JobRun;
  after: JobRun | null;
  length: number;
  /** How many clear runs the job had had when it began. */
  clearBefore: number;
}

/** The streaks in every job that `hits` touch on the default branch, oldest first. */
export function findStreaks(log: RunLog, hits: ReadonlySet<JobRun>, tests: ReadonlySet<string>): Streak[] {
  const lanes = new Set([...hits].filter(({ mainline }) => mainline).map(({ lane }) => lane));
  return [...lanes]
    .flatMap((lane) => {
      const runs = log.mainline.get(lane) ?? [];
      const spans = findSpans(runs, hits, tests);
      const active = log.mainlineEnd - Math.max(...runs.slice(-1).map(({ time }) => time)) < RETIRED_AFTER_MS;
      return spans.map((span) => ({
        start: span.first.time,
        streak: {
          branch: span.first.run.branch ?? 'the default branch',
          job: span.first.run.job,
          runs: span.length,
          lastGood: span.before && markOf(span.before),
          firstBad: markOf(span.first),
          goodAgain: span.after && markOf(span.after),
          ongoing: active && !span.after,
          steady: isSteady(span, spans),
        },
      }));
    })
    .sort((a, b) => a.start - b.start)
    .map(({ streak }) => streak);
}

function findSpans(runs: readonly JobRun[], hits: ReadonlySet<JobRun>, tests: ReadonlySet<string>): Span[] {
  const spans: Span[] = [];
  let before: JobRun | null = null;
  let clearBefore = 0;
  for (const jobRun of runs) {
    const last = spans.at(-1);
    const open = last?.after ? undefined : last;
    if (hits.has(jobRun)) {
      if (open) open.length++;
      else spans.push({ before, first: jobRun, after: null, length: 1, clearBefore });
    } else if (clears(jobRun, tests)) {
      if (open) open.after = jobRun;
      before = jobRun;
      clearBefore++;
    }
  }
  return spans;
}

/**
 * Takes the cause for a flake, whose rate is how often it came back after a clear run, and asks how likely so long a
 * streak would be. A past streak had as many chances as there are streaks.
 */
function isSteady(span: Span, spans: readonly Span[]): boolean {
  if (span.length < MIN_STEADY_RUNS) return false;
  // No commit mended what passed again on the commit where it began.
  if (span.after?.run.commit && span.after.run.commit === span.first.run.commit) return false;
  if (spans.length === 1 || span.length >= ALWAYS_STEADY_RUNS) return true;
  const clearRuns = (spans.at(-1)?.clearBefore ?? 0) - (spans[0]?.clearBefore ?? 0);
  const rate = spans.length / (clearRuns + 2);
  return (span.after ? spans.length * rate ** (span.length - 1) : rate ** span.length) < MAX_CHANCE;
}

function markOf({ run }: JobRun): CommitMark {
  return { commit: run.commit, time: run.time, url: run.url };
}
