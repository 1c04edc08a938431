import { tally } from '../cause-summary.js';
import type { JobRun } from './run-log.js';
import { MAX_CHANCE } from './streaks.js';

export const MIN_CLINGING_SIGHTINGS = 3;
const MAX_PLACES = 3;
const MIN_SHARE = 0.9;
/** A cause that is absent from one job of four does not cling to the other three. */
const MAX_SHARE_OF_RUNS = 0.6;

/** The few hosts or jobs on which nearly all of a cause's sightings fall. */
export interface Clinging {
  names: string[];
  /** Job runs with the cause there, and anywhere. */
  sightings: number;
  of: number;
  /** Their share of the job runs, with the cause or without, from 0 to 1. */
  shareOfRuns: number;
}

/** Null unless the sightings gather there far more than the runs do. `peers` are the runs that could have shown it. */
export function findClinging(
  hits: readonly JobRun[],
  peers: readonly JobRun[],
  placeOf: (jobRun: JobRun) => string | null,
): Clinging | null {
  const places = tally(hits.map(placeOf));
  // A sighting on a machine with no name, such as a hosted runner, is still a sighting elsewhere.
  const total = hits.length;
  if (total < MIN_CLINGING_SIGHTINGS) return null;

  const names: string[] = [];
  let sightings = 0;
  for (const { name, count } of places.slice(0, MAX_PLACES)) {
    if (sightings >= MIN_SHARE * total) break;
    names.push(name);
    sightings += count;
  }
  if (sightings < MIN_SHARE * total) return null;

  const ran = peers.map(placeOf);
  const shareOfRuns = ran.filter((name) => name !== null && names.includes(name)).length / ran.length;
  if (shareOfRuns > MAX_SHARE_OF_RUNS) return null;
  // The places were picked after looking, so luck had a try for every way to pick them.
  const tries = new Set(ran).size ** names.length;
  return tries * tailBound(sightings, total, shareOfRuns) < MAX_CHANCE
    ? { names, sightings, of: total, shareOfRuns }
    : null;
}

/** Chernoff's upper bound on the chance of at least `k` successes in `n` trials that each succeed with chance `p`. */
function tailBound(k: number, n: number, p: number): number {
  const q = k / n;
  const divergence = q * Math.log(q / p) + (q < 1 ? (1 - q) * Math.log((1 - q) / (1 - p)) : 0);
  return Math.exp(-n * divergence);
}
