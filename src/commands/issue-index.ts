import type { ArtifactStore } from '../model/host.js';
import type { IssueSource } from '../model/issue-knowledge.js';
import type { Logger } from '../model/logger.js';
import type { Run } from '../model/report.js';
import type { CodeReview, IssueReader } from '../model/tracker.js';

export interface RepositoryIssueSettings {
  /** Null in a fork's build without secrets, which then has only the stored index. */
  reader: IssueReader | null;
  code: CodeReview | null;
  artifacts: ArtifactStore | null;
  run: Run;
  flakyLabel: string;
  temp: string;
  log: Logger;
  /** Whether this job may store the index for later ones. */
  upload: boolean;
}

export function repositoryIssues(_settings: RepositoryIssueSettings): IssueSource {
  return async ({ failures }) => ({
    answers: failures.map(() => ({ ruling: null, related: [], notes: [] })),
    read: null,
    warnings: [],
  });
}
