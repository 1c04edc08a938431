import type { IdentifiedFailure } from '../../model/failure.js';
import type { LogView } from '../logs/log-view.js';
import type { Values } from '../patterns.js';

/** What a stored report may have lost. */
export type Part = 'message' | 'trace' | 'output' | 'stack' | 'threads' | 'backtrace' | 'title' | 'library';

/** All that a condition can see. */
export interface Scope {
  failure: IdentifiedFailure;
  /** The crashes in its reach: its own, and those of other processes that it may follow from. */
  crashes: readonly IdentifiedFailure[];
  /** Set when more crashes may be in its reach: why that cannot be told. */
  crashesUnseen?: string | undefined;
  logs: LogView;
  facts: Readonly<Record<string, string>>;
  values: Values;
  /** In these parts of the failure, not finding something proves nothing. */
  partial?: ReadonlySet<Part>;
  /** Inside a `crash` condition: the one being tried. */
  crashed?: IdentifiedFailure;
}
