import type { Run } from '../../model/report.js';
import { isFromFork, isProposal, type JobRecord, laneOf, testsOf, timeOf } from '../record.js';
import { inOrderOfTime } from '../sightings.js';

/** One attempt of one job. It has several records if several of its steps were triaged. */
export interface JobRun {
  run: Run;
  lane: string;
  time: number;
  mainline: boolean;
  records: JobRecord[];
}

/** The runs that count as evidence: those that are dated and not a fork's. */
export class RunLog {
  /** Oldest first. */
  readonly all: JobRun[] = [];
  /** Each job's runs of the default branch, by commit, so that a re-run of an old commit stands beside its first run. */
  readonly mainline = new Map<string, JobRun[]>();
  /** When the default branch last ran. */
  readonly mainlineEnd: number;
  private readonly byRecord = new Map<JobRecord, JobRun>();
  private readonly bySameCode = new Map<string, JobRun[]>();
  private readonly runTimes = new Map<string, number[]>();

  constructor(records: readonly JobRecord[]) {
    const byKey = new Map<string, JobRun>();
    for (const record of inOrderOfTime(records)) {
      const { run, mainline } = record;
      const time = timeOf(record);
      if (!run || time === null || isFromFork(record)) continue;
      const key = `${run.id} ${run.attempt} ${run.job}`;
      let jobRun = byKey.get(key);
      if (!jobRun) {
        jobRun = { run, lane: laneOf(run), time, mainline, records: [] };
        byKey.set(key, jobRun);
        this.all.push(jobRun);
        append(this.bySameCode, sameCodeKey(jobRun), jobRun);
      }
      jobRun.records.push(record);
      this.byRecord.set(record, jobRun);
    }

    const mainline = this.all.filter((jobRun) => jobRun.mainline);
    this.mainlineEnd = mainline.at(-1)?.time ?? 0;
    const firstRan = new Map(mainline.toReversed().map(({ run, time }) => [run.commit ?? run.id, time]));
    const rank = ({ run }: JobRun): number => firstRan.get(run.commit ?? run.id) ?? 0;
    for (const jobRun of mainline.sort((a, b) => rank(a) - rank(b))) append(this.mainline, jobRun.lane, jobRun);
  }

  jobRunOf(record: JobRecord): JobRun | undefined {
    return this.byRecord.get(record);
  }

  /** The runs of the same job on the same code, itself among them, oldest first. */
  onSameCode(jobRun: JobRun): readonly JobRun[] {
    return this.bySameCode.get(sameCodeKey(jobRun)) ?? [];
  }

  between(start: number, end: number): JobRun[] {
    const indexOf = (time: number): number => countBefore(this.all.length, (i) => (this.all[i]?.time ?? 0) < time);
    return this.all.slice(indexOf(start), indexOf(end + 1));
  }

  /** How many CI runs ran one of these jobs at `start` or later. */
  countRunsSince(lanes: ReadonlySet<string>, start: number): number {
    const key = [...lanes].sort().join('\n');
    const times =
      this.runTimes.get(key) ??
      [...new Map(this.all.filter(({ lane }) => lanes.has(lane)).map(({ run, time }) => [run.id, time])).values()].sort(
        (a, b) => a - b,
      );
    this.runTimes.set(key, times);
    return times.length - countBefore(times.length, (i) => (times[i] ?? 0) < start);
  }
}

/**
 * Whether a job run without a cause shows that the cause was gone. It does not if the tests may not have run, or if
 * one of the cause's tests failed in another way first.
 */
export function clears({ records }: JobRun, tests: ReadonlySet<string>): boolean {
  return records.every(
    ({ ok, failures, incomplete, tests: counts }) =>
      !incomplete.length &&
      (failures.length ? counts.total > 0 : ok) &&
      failures.every(
        (failure) =>
          failure.source !== 'job' && failure.verdict !== 'infra' && !testsOf(failure).some((test) => tests.has(test)),
      ),
  );
}

/** A pull request is tested merged with its target, which moves; only the attempts of one run test the same code. */
function sameCodeKey({ run, lane }: JobRun): string {
  return `${run.commit && !isProposal(run) ? `commit ${run.commit}` : `run ${run.id}`} ${lane}`;
}

function append(lists: Map<string, JobRun[]>, key: string, jobRun: JobRun): void {
  const list = lists.get(key);
  if (list) list.push(jobRun);
  else lists.set(key, [jobRun]);
}

function countBefore(length: number, isBefore: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
