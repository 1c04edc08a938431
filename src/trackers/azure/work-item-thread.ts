import type { Comment, CommentThread } from '../../model/tracker.js';
import { htmlToText, unescapeMarkdown } from './html-text.js';
import type { Identity } from './identity.js';
import { fromStoredMarkdown, MARKER_OVERHEAD_BYTES, toStoredMarkdown } from './markers.js';
import type { WorkItems } from './work-item.js';

const VERSION = '7.1-preview.4';
const COMMENTS_A_PAGE = 200;
/** Boards takes a million characters, but keeps every version of a comment, and mails it to followers. */
const MAX_COMMENT_BYTES = 65_536;

interface WorkItemComment {
  /** Some answers call it `commentId`. */
  id?: number;
  commentId: number;
  text: string;
  format?: string;
  createdBy?: Identity;
  createdDate: string;
}

export function workItemThread({ client, attribute }: WorkItems, item: number): CommentThread {
  const path = `wit/workItems/${item}/comments`;
  const write = { version: VERSION, needs: 'editWorkItems', once: true } as const;
  const markdown = { format: 'markdown' };

  async function toComment(comment: WorkItemComment): Promise<Comment> {
    const { commentId, id = commentId, text, format, createdBy, createdDate } = comment;
    const body = fromStoredMarkdown(format === 'markdown' ? unescapeMarkdown(text) : htmlToText(text));
    return { id, body, ...(await attribute(createdBy)), createdAt: new Date(createdDate).toISOString() };
  }

  return {
    maxBytes: MAX_COMMENT_BYTES - MARKER_OVERHEAD_BYTES,
    async list() {
      const comments: Comment[] = [];
      let continuationToken: string | undefined;
      do {
        const page = await client.call<{ comments: WorkItemComment[]; continuationToken?: string }>({
          path,
          version: VERSION,
          query: { $top: COMMENTS_A_PAGE, order: 'asc', continuationToken },
          what: `read the comments of AB#${item}`,
          needs: 'viewWorkItems',
        });
        for (const comment of page.comments) comments.push(await toComment(comment));
        continuationToken = page.continuationToken === continuationToken ? undefined : page.continuationToken;
      } while (continuationToken);
      return comments;
    },
    async read(id) {
      const request = { path: `${path}/${id}`, version: VERSION, what: `read a comment of AB#${item}` };
      const comment = await client.find<WorkItemComment>({ ...request, needs: 'viewWorkItems' });
      return comment && toComment(comment);
    },
    async create(body) {
      const request = { ...write, path, query: markdown, what: `comment on AB#${item}` };
      return toComment(await client.call({ ...request, method: 'POST', body: { text: toStoredMarkdown(body) } }));
    },
    async edit(id, body) {
      const request = { ...write, path: `${path}/${id}`, query: markdown, what: `edit the comment on AB#${item}` };
      await client.call({ ...request, method: 'PATCH', body: { text: toStoredMarkdown(body) } });
    },
    async remove(id) {
      const what = `delete a comment on AB#${item}`;
      await client.find({ ...write, once: false, method: 'DELETE', path: `${path}/${id}`, what });
    },
  };
}
