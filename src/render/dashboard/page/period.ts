import type { PageDay } from './page-data.js';

/** From `first` to `last` day, inclusive. */
export interface Period {
  first: number;
  last: number;
  /** Reports that name no run have no day, and count only when all of the history is shown. */
  whole: boolean;
}

export interface Counts {
  runs: number;
  broken: number;
}

/** The last `length` days of the history or, with null, all of it. */
export function periodOf(days: readonly PageDay[], length: number | null): Period {
  const dated = days.flatMap(([day]) => day ?? []);
  const last = dated.length ? Math.max(...dated) : 0;
  return { first: length === null ? Math.min(last, ...dated) : last - length + 1, last, whole: length === null };
}

export function countIn(days: readonly PageDay[], { first, whole }: Period): Counts {
  const counts = { runs: 0, broken: 0 };
  for (const [day, runs, broken] of days) {
    if (!whole && (day === null || day < first)) continue;
    counts.runs += runs;
    counts.broken += broken;
  }
  return counts;
}

export interface Bucket extends Counts {
  first: number;
  last: number;
}

/** At most `most` buckets of whole days, the last of which ends with the period. */
export function toBuckets(days: readonly PageDay[], period: Period, most: number): Bucket[] {
  const width = Math.ceil((period.last - period.first + 1) / most);
  const length = Math.ceil((period.last - period.first + 1) / width);
  const buckets = Array.from({ length }, (_, age): Bucket => {
    const last = period.last - age * width;
    return { first: Math.max(period.first, last - width + 1), last, runs: 0, broken: 0 };
  });
  for (const [day, runs, broken] of days) {
    const bucket = day === null || day < period.first ? undefined : buckets[Math.floor((period.last - day) / width)];
    if (!bucket) continue;
    bucket.runs += runs;
    bucket.broken += broken;
  }
  return buckets.reverse();
}
