import type { Issue, Tracker } from '../../model/tracker.js';
import { createApi, type GitHubApi } from './api.js';
import { createCodeReview } from './code-review.js';
import { createAuthorship } from './identity.js';
import { createIssueReader } from './issue-reader.js';
import { createIssueWriter } from './issue-writer.js';
import type { GitHubSettings } from './settings.js';

export function trackerOn(api: GitHubApi): Tracker {
  const isOurs = createAuthorship(api);
  const seen = new Map<number, Issue>();
  return {
    issues: {
      ...createIssueReader(api, isOurs, seen),
      ...createIssueWriter(api, isOurs, (issue) => seen.delete(issue)),
    },
    code: createCodeReview(api, isOurs),
  };
}

/** Makes no request, and loads no client, until it is used. */
export function createGitHubTracker(settings: GitHubSettings): Tracker {
  return trackerOn(createApi(settings));
}
