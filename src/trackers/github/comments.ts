import { ServiceError } from '../../model/errors.js';
import type { Comment, CommentThread } from '../../model/tracker.js';
import { type GitHubApi, NOW_OR_NEVER, ONCE, PER_PAGE, type Repo } from './api.js';
import { unlessMissing } from './errors.js';
import type { Authorship, Post } from './identity.js';

/** GitHub counts characters, so this many bytes always fit. */
export const MAX_BODY_BYTES = 65_535;

export interface ThreadAddress extends Repo {
  number: number;
  scope: 'issues' | 'pull-requests';
}

export async function toComment(data: Post & { id: number; created_at: string }, isOurs: Authorship): Promise<Comment> {
  return {
    id: data.id,
    body: data.body ?? '',
    author: data.user?.login ?? null,
    ours: await isOurs(data),
    createdAt: data.created_at,
  };
}

export function createThread(api: GitHubApi, isOurs: Authorship, address: ThreadAddress): CommentThread {
  const { owner, repo, number, scope } = address;
  const permission = `${scope}: write`;
  return {
    maxBytes: MAX_BODY_BYTES,

    list: () =>
      api.all({
        what: `read the comments of #${number}`,
        // The write permission is named, since whoever reads a pull request's thread is about to write to it.
        permission: scope === 'issues' ? 'issues: read' : permission,
        first: ({ rest }) => rest.issues.listComments({ owner, repo, issue_number: number, per_page: PER_PAGE }),
        items: (comments) => Promise.all(comments.map((comment) => toComment(comment, isOurs))),
      }),

    read: (id) =>
      unlessMissing(
        api.call({ what: `read a comment on #${number}`, permission }, async ({ rest }) =>
          toComment((await rest.issues.getComment({ owner, repo, comment_id: id })).data, isOurs),
        ),
      ),

    create: (body) =>
      api.call({ what: `comment on #${number}`, permission }, async ({ rest }) => {
        const { status, data } = await rest.issues.createComment({ owner, repo, issue_number: number, body, ...ONCE });
        if (status !== 201) throw new ServiceError(`Could not comment on #${number}: nothing was created.`, 'rejected');
        return toComment(data, async () => true);
      }),

    async edit(id, body) {
      await api.call({ what: `update the comment on #${number}`, permission }, ({ rest }) =>
        rest.issues.updateComment({ owner, repo, comment_id: id, body, ...NOW_OR_NEVER }),
      );
    },

    async remove(id) {
      // A racing job, or a first try whose answer was lost, may have removed it already.
      await unlessMissing(
        api.call({ what: `remove a duplicate comment on #${number}`, permission }, ({ rest }) =>
          rest.issues.deleteComment({ owner, repo, comment_id: id }),
        ),
      );
    },
  };
}
