// A marker is the last line of each comment that we post: `<!-- dejafail:tally:1 PAYLOAD -->`.
// The payload is deflated JSON in base64url. It is all that is ever read back.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { type Comment, MARKER_PREFIX } from '../model/tracker.js';

export type MarkerKind = 'tally' | 'pull-request' | 'notice';

export const MARKER_VERSION = 1;
const MAX_DATA_BYTES = 8 * 1024 * 1024;
const MARKER = new RegExp(`^${MARKER_PREFIX}([a-z-]+):(\\d+) (\\S*) -->[ \\t]*$`, 'm');

export interface MarkedComment {
  comment: Comment;
  version: number;
  payload: string;
}

export function withMarker(text: string, kind: MarkerKind, data: unknown): string {
  const payload = deflateRawSync(JSON.stringify(data)).toString('base64url');
  return `${text}\n\n${MARKER_PREFIX}${kind}:${MARKER_VERSION} ${payload} -->`;
}

/** Undefined if somebody damaged it. */
export function dataOf({ payload }: MarkedComment): unknown {
  try {
    return JSON.parse(
      inflateRawSync(Buffer.from(payload, 'base64url'), { maxOutputLength: MAX_DATA_BYTES }).toString(),
    );
  } catch {
    return undefined;
  }
}

/** Oldest first. Anybody can copy a marker, so only the comments that we wrote count. */
export function findMarked(comments: readonly Comment[], kind: MarkerKind): MarkedComment[] {
  return comments
    .flatMap((comment) => {
      const [, foundKind, version, payload = ''] = (comment.ours && MARKER.exec(comment.body)) || [];
      return foundKind === kind ? { comment, version: Number(version), payload } : [];
    })
    .sort((a, b) => a.comment.id - b.comment.id);
}

export function withoutMarker(body: string): string {
  return body.replace(MARKER, '').trimEnd();
}
