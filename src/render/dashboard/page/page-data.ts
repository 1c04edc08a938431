// What the HTML file holds, as JSON. Days count from 1970 in UTC; times are in epoch milliseconds.

export interface PageLink {
  label: string;
  /** Only ever http or https. */
  url: string | null;
}

export interface PageRun extends PageLink {
  time: number | null;
  branch: string | null;
  job: string | null;
  host: string | null;
  commit: string | null;
  outcome: 'blocked' | 'waived' | 'passed on re-run';
}

export interface PageTally {
  top: { name: string; count: number }[];
  more: number;
}

/** The day (null for reports that name no run), the runs on it, and how many of those were broken. */
export type PageDay = [day: number | null, runs: number, broken: number];

export interface PageCause {
  id: string;
  signature: string;
  pattern: 'steady' | 'host' | 'flaky' | 'fixed' | 'branch' | 'unclear';
  patternLabel: string;
  /** The one fact that a row has room for. */
  gist: string;
  verdict: string;
  rule: string | null;
  issue: (PageLink & { title: string | null }) | null;
  fingerprint: string;
  /** In these two, `backticks` mark code. */
  evidence: string[];
  offer: string | null;
  lastSeen: number | null;
  days: PageDay[];
  message: string;
  frames: { name: string; place: string }[];
  trace: string;
  tests: PageTally;
  jobs: PageTally;
  hosts: PageTally;
  branches: PageTally;
  /** Newest first. */
  runs: PageRun[];
  moreRuns: number;
}

export interface PageData {
  title: string;
  days: PageDay[];
  causes: PageCause[];
  /** Causes for which the file had no room. */
  leftOut: number;
}
