import { clip } from '../../model/text.js';
import type { Check, CodeReview } from '../../model/tracker.js';
import { type GitHubApi, PER_PAGE } from './api.js';
import { ensureCheckRun, MAX_NAME, MAX_SUMMARY_BYTES } from './check-run.js';
import { createThread } from './comments.js';
import { isKind, statusOf, unlessMissing } from './errors.js';
import type { Authorship } from './identity.js';

const MAX_STATUS_DESCRIPTION = 140;

/** GitHub refuses characters beyond the Basic Multilingual Plane in a status. */
function statusText(text: string, max: number): string {
  return clip(text.replace(/[\u{10000}-\u{10ffff}]/gu, '').trim(), max);
}

async function setStatus(api: GitHubApi, check: Check): Promise<void> {
  await api.call({ what: 'set the commit status', permission: 'statuses: write' }, ({ rest }) =>
    rest.repos.createCommitStatus({
      ...api.repo,
      sha: check.commit,
      state: check.conclusion === 'failure' ? 'failure' : 'success',
      context: statusText(check.name, MAX_NAME),
      description: statusText(check.title, MAX_STATUS_DESCRIPTION),
      target_url: check.detailsUrl ?? undefined,
    }),
  );
}

async function publishCheck(api: GitHubApi, check: Check): Promise<{ annotated: boolean }> {
  // Personal and OAuth tokens can never make check runs.
  if (/^(?:ghp_|gho_|github_pat_)/.test(api.settings.token)) {
    await setStatus(api, check);
    return { annotated: false };
  }
  try {
    await ensureCheckRun(api, check);
    return { annotated: true };
  } catch (refusal) {
    if (!isKind(refusal, 'permission')) throw refusal;
    await setStatus(api, check).catch((error: unknown) => {
      throw isKind(error, 'permission') ? refusal : error;
    });
    api.settings.log.info('The token lacks `checks: write`, so the result is a commit status and not a check run.');
    return { annotated: false };
  }
}

export function createCodeReview(api: GitHubApi, isOurs: Authorship): CodeReview {
  const { repo } = api;
  return {
    maxSummaryBytes: MAX_SUMMARY_BYTES,
    publishCheck: (check) => publishCheck(api, check),
    pullRequestThread: (number) => createThread(api, isOurs, { ...repo, number, scope: 'pull-requests' }),

    pullRequestHead: (number) =>
      unlessMissing(
        api.call(
          { what: `read pull request #${number}`, permission: 'pull-requests: write' },
          async ({ rest }) => (await rest.pulls.get({ ...repo, pull_number: number })).data.head.sha,
        ),
      ),

    // Looking a pull request up by its commit finds none that come from a fork.
    async findPullRequest({ commit, branch, repository }) {
      const head = `${repository.split('/')[0]}:${branch}`;
      const matches = await api.all({
        what: `find the pull request of ${head}`,
        permission: 'pull-requests: write',
        first: ({ rest }) => rest.pulls.list({ ...repo, head, state: 'open', per_page: PER_PAGE }),
        items: (pulls) =>
          pulls.filter(
            ({ head }) => head.sha === commit && head.repo?.full_name.toLowerCase() === repository.toLowerCase(),
          ),
      });
      return matches[0]?.number ?? null;
    },

    contains: (commit, ancestor) =>
      unlessMissing(
        api.call({ what: 'compare two commits', permission: 'contents: read' }, async ({ rest }) => {
          // Only the first page carries the diff, which can be huge.
          const query = { ...repo, basehead: `${ancestor}...${commit}`, per_page: 1, page: 2 };
          const { data } = await rest.repos.compareCommitsWithBasehead(query);
          return data.status === 'ahead' || data.status === 'identical';
        }),
      ),

    commitTime: (commit) =>
      unlessMissing(
        api.call({ what: 'read a commit', permission: 'contents: read' }, async ({ rest }) => {
          try {
            return (await rest.git.getCommit({ ...repo, commit_sha: commit })).data.committer.date;
          } catch (error) {
            if (statusOf(error) === 422) return null;
            throw error;
          }
        }),
      ),

    fileUrl(commit, path, line) {
      // Parentheses would end a Markdown link.
      const encode = (part: string): string => encodeURIComponent(part).replaceAll('(', '%28').replaceAll(')', '%29');
      const file = Buffer.from(path).toString().split('/').map(encode).join('/');
      return `${api.serverUrl}/${api.settings.repository}/blob/${commit}/${file}${line ? `#L${line}` : ''}`;
    },
  };
}
