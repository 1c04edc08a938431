import {
  FACETS,
  type Facet,
  type FacetCounts,
  type Sighting,
  type TalliedRun,
  type Totals,
} from '../../model/tally.js';

const RUNS_KEPT = 20;
const NAMES_KEPT = 20;
const HOURS_KEPT = 30 * 24;

function byFacet<Value>(make: (facet: Facet) => Value): Record<Facet, Value> {
  return Object.fromEntries(FACETS.map((facet) => [facet, make(facet)])) as Record<Facet, Value>;
}

export const NO_TOTALS: Totals = {
  count: 0,
  first: 0,
  last: 0,
  hours: [],
  facets: byFacet(() => ({ counts: [], more: false })),
  runs: [],
};

function increment<Key>(counts: readonly [Key, number][], keys: readonly Key[]): [Key, number][] {
  const before = new Map(counts);
  const raised = keys.map((key): [Key, number] => [key, (before.get(key) ?? 0) + 1]);
  return [...raised, ...counts.filter(([key]) => !keys.includes(key))];
}

/** Among names seen equally often the latest comes first, so that a new one can displace an old one. */
function addNames({ counts, more }: FacetCounts, names: readonly string[]): FacetCounts {
  const all = increment(counts, names).sort(([, a], [, b]) => b - a);
  return { counts: all.slice(0, NAMES_KEPT), more: more || all.length > NAMES_KEPT };
}

function addRun(runs: readonly TalliedRun[], sighting: Sighting): TalliedRun[] {
  const { runId, attempt, time, url, commit, facets } = sighting;
  const firmKey = sighting.firm ? sighting.key : null;
  const same = runs.find((run) => run.runId === runId && run.attempt === attempt);
  const [branch = null] = facets.branches;
  const [job = null] = facets.jobs;
  const run: TalliedRun = same
    ? { ...same, jobCount: same.jobCount + 1, firmKey: same.firmKey ?? firmKey }
    : { runId, attempt, time, url, commit, branch, job, jobCount: 1, firmKey };
  return [run, ...runs.filter((other) => other !== same)].sort((a, b) => b.time - a.time).slice(0, RUNS_KEPT);
}

export function addSighting(totals: Totals, sighting: Sighting): Totals {
  const last = Math.max(totals.last, sighting.time);
  const hourOf = (time: number): number => Math.floor(time / 3600);
  return {
    count: totals.count + 1,
    first: totals.count === 0 ? sighting.time : Math.min(totals.first, sighting.time),
    last,
    hours: increment(totals.hours, [hourOf(sighting.time)]).filter(([hour]) => hour > hourOf(last) - HOURS_KEPT),
    facets: byFacet((facet) => addNames(totals.facets[facet], sighting.facets[facet])),
    runs: addRun(totals.runs, sighting),
  };
}
