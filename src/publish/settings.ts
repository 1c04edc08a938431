import { DAY_MS } from '../model/time.js';

export interface PublishSettings {
  check: boolean;
  /** Null: `Dejafail` and the workflow's name. The job's name is added unless the report is a merged one. */
  checkName: string | null;
  pullRequestComment: boolean;
  /** `quiet` starts a tally only on firm evidence; `all` on any open issue that a failure is linked to. */
  tally: 'quiet' | 'all' | 'off';
  /** How long a cause must have been away for its return to notify. */
  quietSpellMs: number;
  reopen: boolean;
  fileIssues: boolean;
  /** For the issues that are filed, by hand or not. */
  issueLabels: readonly string[];
  /** Re-run the failed jobs of a finished run once, if the report says that this is worth it. */
  rerun: boolean;
  /** Read as usual, and show each write instead of making it. */
  dryRun: boolean;
  /** Another job publishes for this one, which only writes its own summary and annotations. */
  collect: boolean;
  /** The least wait before a write is read back. It must outlast another run's read and write. */
  readBackMs: number;
}

export const DEFAULT_PUBLISH_SETTINGS: PublishSettings = {
  check: true,
  checkName: null,
  pullRequestComment: true,
  tally: 'quiet',
  quietSpellMs: 14 * DAY_MS,
  reopen: true,
  fileIssues: false,
  issueLabels: [],
  rerun: false,
  dryRun: false,
  collect: false,
  readBackMs: 2000,
};

export function withDefaults(settings: Partial<PublishSettings>): PublishSettings {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return { ...DEFAULT_PUBLISH_SETTINGS, ...Object.fromEntries(given) };
}
