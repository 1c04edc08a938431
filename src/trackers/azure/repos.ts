import type { AzureClient } from '../../hosts/azure-pipelines/client.js';
import { ServiceError } from '../../model/errors.js';
import { clip } from '../../model/text.js';
import type { Check, CodeReview } from '../../model/tracker.js';
import type { Attribute } from './identity.js';
import { pullRequestThread } from './pull-request-thread.js';

const STATUS_GENRE = 'dejafail';
const MAX_DESCRIPTION_CHARS = 256;
const MAX_CONTEXT_CHARS = 128;
/** A status shows no summary; this only bounds the work of rendering one. */
const MAX_SUMMARY_BYTES = 65_535;
const STATES = { success: 'succeeded', failure: 'failed', neutral: 'notApplicable' } as const;

export interface AzureRepository {
  id: string;
  /** Of its web pages. */
  url: string;
}

interface PullRequest {
  pullRequestId: number;
  status: string;
  lastMergeSourceCommit?: { commitId: string };
  lastMergeCommit?: { commitId: string };
}

export class AzureRepos implements CodeReview {
  readonly maxSummaryBytes = MAX_SUMMARY_BYTES;
  /** Under the organisation, since the repository may be in another project than its pipeline. */
  private readonly path: string;

  constructor(
    private readonly client: AzureClient,
    private readonly attribute: Attribute,
    private readonly repository: AzureRepository,
  ) {
    this.path = `/git/repositories/${encodeURIComponent(repository.id)}`;
  }

  async publishCheck(check: Check): Promise<{ annotated: boolean }> {
    const status = {
      state: STATES[check.conclusion],
      description: clip(check.title, MAX_DESCRIPTION_CHARS),
      context: { genre: STATUS_GENRE, name: clip(check.name, MAX_CONTEXT_CHARS) },
      targetUrl: check.detailsUrl ?? undefined,
    };
    if (check.pullRequest === null) {
      const path = `${this.path}/commits/${check.commit}/statuses`;
      const request = { path, body: status, what: "set the commit's status", needs: 'commitStatus' } as const;
      await this.client.call({ ...request, method: 'POST' }).catch((error: unknown) => {
        // The same permission lets a build push, and the pipeline shows its own status there: nobody need grant it.
        if (!(error instanceof ServiceError && error.kind === 'permission')) throw error;
      });
      return { annotated: false };
    }
    // Tied to the push that was tested, a slow run's status cannot pass for a newer commit's.
    const path = `${this.path}/pullRequests/${check.pullRequest}`;
    const what = `set the status of pull request ${check.pullRequest}`;
    const pushes = await this.read<{ value: { id: number; sourceRefCommit?: { commitId: string } }[] }>(
      `pullRequests/${check.pullRequest}/iterations`,
      what,
    );
    const iterationId = pushes?.value.findLast((push) => push.sourceRefCommit?.commitId === check.commit)?.id;
    const body = { ...status, iterationId };
    await this.client.call({ method: 'POST', path: `${path}/statuses`, body, what, needs: 'pullRequests' });
    return { annotated: false };
  }

  pullRequestThread(pullRequest: number): ReturnType<CodeReview['pullRequestThread']> {
    return pullRequestThread(this.client, this.attribute, this.path, pullRequest);
  }

  async pullRequestHead(pullRequest: number): Promise<string | null> {
    return (await this.pullRequest(pullRequest))?.lastMergeSourceCommit?.commitId ?? null;
  }

  async findPullRequest(head: { commit: string; branch: string }): Promise<number | null> {
    const open = await this.read<{ value: PullRequest[] }>('pullRequests', 'list pull requests', {
      'searchCriteria.sourceRefName': `refs/heads/${head.branch}`,
      'searchCriteria.status': 'active',
    });
    return open?.value.find((found) => found.lastMergeSourceCommit?.commitId === head.commit)?.pullRequestId ?? null;
  }

  async contains(commit: string, ancestor: string): Promise<boolean | null> {
    // Merge bases are asked for by whole hashes, and a rule may give a short one.
    if (!/^[0-9a-f]{40}$/i.test(ancestor)) return null;
    const bases = await this.read<{ value: { commitId: string }[] }>(
      `commits/${commit}/mergebases`,
      'compare commits',
      {
        otherCommitId: ancestor,
      },
    );
    return bases?.value.some(({ commitId }) => commitId === ancestor.toLowerCase()) ?? null;
  }

  async commitTime(commit: string): Promise<string | null> {
    const found = await this.read<{ committer: { date: string } }>(`commits/${commit}`, 'read a commit');
    return found && new Date(found.committer.date).toISOString();
  }

  fileUrl(commit: string, path: string, line: number | null): string {
    const file = `${this.repository.url}?path=${encodeURIComponent(`/${path}`)}&version=GC${commit}`;
    return line === null ? file : `${file}&line=${line}&lineEnd=${line + 1}&lineStartColumn=1&lineEndColumn=1`;
  }

  /** `link` is like `vstfs:///Git/Commit/PROJECT%2FREPOSITORY%2FHASH`. A pull request stands for its merge. */
  async commitOfLink(link: string): Promise<string | null> {
    const [, kind, repository, id] =
      /^vstfs:\/\/\/Git\/(Commit|PullRequestId)\/[\w-]+%2F([\w-]+)%2F(\w+)$/i.exec(link) ?? [];
    if (!id || repository?.toLowerCase() !== this.repository.id.toLowerCase()) return null;
    if (kind?.toLowerCase() === 'commit') return id;
    const pullRequest = await this.pullRequest(Number(id));
    return (pullRequest?.status === 'completed' && pullRequest.lastMergeCommit?.commitId) || null;
  }

  private pullRequest(number: number): Promise<PullRequest | null> {
    return this.read(`pullRequests/${number}`, `read pull request ${number}`);
  }

  private read<Answer>(path: string, what: string, query?: Record<string, string>): Promise<Answer | null> {
    return this.client.find({ path: `${this.path}/${path}`, query, what, needs: 'readCode' });
  }
}
