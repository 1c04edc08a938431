import type { Failure } from './failure.js';

/** What reading one kind of evidence gave. */
export interface Findings {
  failures: Failure[];
  /** Each names the file, the cause and the fix. */
  warnings: string[];
  /** Why the evidence cannot vouch for the job: a file cut off, a limit passed. Each blocks, and reads like a warning. */
  gaps: string[];
}

export interface EvidenceFile {
  /** Absolute. */
  path: string;
  /** What people are shown: relative to the triaged folder where the file is inside it, with forward slashes. */
  name: string;
  size: number;
  /** Epoch milliseconds. */
  modified: number;
  /** The user's glob named it, or we captured it; false if it was only discovered. */
  named: boolean;
}
