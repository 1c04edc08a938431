// What a tally comment stores. Times are epoch seconds. This is version 1 of a stored format: add only optional fields.

export const FACETS = ['tests', 'jobs', 'branches', 'versions', 'hosts', 'places'] as const;
export type Facet = (typeof FACETS)[number];

/** One attempt of one job that hit an issue's cause. */
export interface Sighting {
  /** A hash of run, attempt and job. */
  key: string;
  time: number;
  runId: string;
  attempt: number;
  url: string | null;
  commit: string | null;
  /** Sure enough to notify people of. */
  firm: boolean;
  /** A place is a file and a function, with a line feed between them. */
  facets: Record<Facet, string[]>;
}

export interface TalliedRun {
  runId: string;
  attempt: number;
  time: number;
  url: string | null;
  commit: string | null;
  branch: string | null;
  /** The first of `jobCount`. */
  job: string | null;
  jobCount: number;
  /** The key of its first firm sighting. */
  firmKey: string | null;
}

export interface FacetCounts {
  /** Names with the number of sightings that had them, commonest first. */
  counts: [string, number][];
  /** Rare names were dropped. */
  more: boolean;
}

export interface Totals {
  count: number;
  first: number;
  last: number;
  /** Hours since the epoch with their sightings, for the month before `last`. */
  hours: [number, number][];
  facets: Record<Facet, FacetCounts>;
  /** Newest first. */
  runs: TalliedRun[];
}

/** Recent sightings stay whole, so that racing copies can be merged; older ones are only counted. */
export interface Tally {
  /** Oldest first. */
  recent: Sighting[];
  older: Totals;
  /** The keys of what `older` counted last, in batches, each with its latest time. */
  counted: { keys: string[]; latest: number }[];
  /** Keys up to this time were forgotten, so a sighting from before it is taken as counted. */
  forgottenUntil: number;
}
