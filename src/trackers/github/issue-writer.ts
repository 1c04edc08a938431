import { ServiceError } from '../../model/errors.js';
import { clip, clipBytes } from '../../model/text.js';
import type { IssueDraft, IssueWriter } from '../../model/tracker.js';
import { type GitHubApi, ONCE } from './api.js';
import { createThread, MAX_BODY_BYTES } from './comments.js';
import type { Authorship } from './identity.js';
import { addressOf, toIssue } from './issue-data.js';

const permission = 'issues: write';
const MAX_TITLE = 256;
/** GitHub answers 414 at about 8 KB, and signing in first makes the address longer. */
const MAX_URL = 6000;

/** Where the body must be cut, its lines that name the fingerprint stay: they are what links the issue later. */
function prefilledForm(base: string, { title, body, labels }: IssueDraft): string {
  const address = (text: string): string => {
    const query = new URLSearchParams({ title: clip(title, MAX_TITLE), body: text });
    if (labels.length > 0) query.set('labels', labels.join(','));
    return `${base}/issues/new?${query}`;
  };
  const keys = body.split('\n').filter((line) => line.startsWith('dejafail:'));
  let url = address(body);
  for (let size = Math.min(body.length, MAX_URL); url.length > MAX_URL && size > 1; size = Math.floor(size * 0.8)) {
    const kept = clip(body, size);
    url = address([...keys.filter((key) => !kept.includes(key)), kept].join('\n\n'));
  }
  return url;
}

export function createIssueWriter(api: GitHubApi, isOurs: Authorship, forget: (issue: number) => void): IssueWriter {
  return {
    thread: (issue) => createThread(api, isOurs, { ...addressOf(api, issue), scope: 'issues' }),

    async reopen(issue) {
      forget(issue.number);
      const { owner, repo, number } = addressOf(api, issue);
      await api.call({ what: `reopen ${issue.label}`, permission }, ({ rest }) =>
        rest.issues.update({ owner, repo, issue_number: number, state: 'open', state_reason: 'reopened' }),
      );
    },

    file: ({ title, body, labels }) =>
      api.call({ what: 'file an issue', permission }, async ({ rest }) => {
        const draft = { title: clip(title, MAX_TITLE), body: clipBytes(body, MAX_BODY_BYTES), labels };
        const { status, data } = await rest.issues.create({ ...api.repo, ...draft, ...ONCE });
        if (status !== 201) throw new ServiceError('Could not file an issue: nothing was created.', 'rejected');
        return toIssue(api, data, async () => true);
      }),

    async closeAsDuplicate(issue, original) {
      forget(issue.number);
      await api.call({ what: `close ${issue.label} as a duplicate`, permission }, async ({ rest }) => {
        const { data } = await rest.issues.get({ ...api.repo, issue_number: original.number });
        const closure = { state: 'closed', state_reason: 'duplicate', duplicate_issue_id: data.id } as const;
        await rest.issues.update({ ...api.repo, issue_number: issue.number, ...closure });
      });
    },

    newIssueUrl: (draft) => prefilledForm(`${api.serverUrl}/${api.settings.repository}`, draft),
  };
}
