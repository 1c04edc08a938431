import type { AzureClient } from '../../hosts/azure-pipelines/client.js';
import type { Comment, CommentThread } from '../../model/tracker.js';
import type { Attribute, Identity } from './identity.js';
import { fromStoredMarkdown, MARKER_OVERHEAD_BYTES, toStoredMarkdown } from './markers.js';

const MAX_COMMENT_CHARS = 150_000;
const OPENING_COMMENT = 1;

interface Thread {
  id: number;
  isDeleted?: boolean;
  publishedDate: string;
  comments: { id: number; content?: string; author?: Identity; commentType?: string; isDeleted?: boolean }[];
}

/** Each thread of the pull request stands for the comment that opened it, under the thread's id. Replies are left out. */
export function pullRequestThread(
  client: AzureClient,
  attribute: Attribute,
  repositoryPath: string,
  pullRequest: number,
): CommentThread {
  const path = `${repositoryPath}/pullRequests/${pullRequest}/threads`;
  const write = { what: `comment on pull request ${pullRequest}`, needs: 'pullRequests' } as const;
  const opening = (thread: number): string => `${path}/${thread}/comments/${OPENING_COMMENT}`;

  async function toComment({ id, comments, publishedDate }: Thread): Promise<Comment> {
    const comment = comments.find((candidate) => candidate.id === OPENING_COMMENT);
    const body = fromStoredMarkdown(comment?.content ?? '');
    return { id, body, ...(await attribute(comment?.author)), createdAt: new Date(publishedDate).toISOString() };
  }

  return {
    maxBytes: MAX_COMMENT_CHARS - MARKER_OVERHEAD_BYTES,
    async list() {
      const what = `read the comments of pull request ${pullRequest}`;
      const { value } = await client.call<{ value: Thread[] }>({ path, what, needs: 'readCode' });
      const written = value.filter(
        ({ isDeleted, comments }) =>
          !isDeleted && comments.some((c) => c.id === OPENING_COMMENT && !c.isDeleted && c.commentType !== 'system'),
      );
      return Promise.all(written.sort((a, b) => a.id - b.id).map(toComment));
    },
    async create(content) {
      const comments = [{ parentCommentId: 0, commentType: 'text', content: toStoredMarkdown(content) }];
      const body = { comments, status: 'active' };
      return toComment(await client.call({ ...write, method: 'POST', path, body, once: true }));
    },
    async edit(id, content) {
      const body = { content: toStoredMarkdown(content) };
      await client.call({ ...write, method: 'PATCH', path: opening(id), body, once: true });
    },
    async remove(id) {
      await client.find({ ...write, method: 'DELETE', path: opening(id) });
    },
    async setResolved(id, resolved) {
      const body = { status: resolved ? 'fixed' : 'active' };
      await client.call({ ...write, method: 'PATCH', path: `${path}/${id}`, body });
    },
  };
}
