import { messageOf, ServiceError } from '../../model/errors.js';
import { clip } from '../../model/text.js';
import type { GitHubSettings } from './settings.js';

/** What a request is for, and what the token needs for it. */
export interface Purpose {
  /** Completes "Could not …". */
  what: string;
  /** As a workflow's `permissions:` spells it. */
  permission: string;
}

const MAX_DETAIL = 300;

/** The HTTP status behind one of Octokit's errors. */
export function statusOf(error: unknown): number | null {
  return error instanceof Error && 'status' in error && typeof error.status === 'number' ? error.status : null;
}

export function isKind(error: unknown, kind: ServiceError['kind']): error is ServiceError {
  return error instanceof ServiceError && error.kind === kind;
}

/** GitHub gave no answer to the question, and may give one later. */
export function isTemporary(error: unknown): boolean {
  return isKind(error, 'unavailable') || isKind(error, 'rate-limit');
}

/** Gives null in place of a "not found". */
export async function unlessMissing<Result>(request: Promise<Result>): Promise<Result | null> {
  try {
    return await request;
  } catch (error) {
    if (isKind(error, 'not-found')) return null;
    throw error;
  }
}

function howToGrant(permission: string, { token, readOnlyBecause }: GitHubSettings): string {
  if (readOnlyBecause && permission.endsWith('write')) return `, because ${readOnlyBecause}`;
  return token.startsWith('ghs_') ? ". Add it under the job's `permissions:`" : ". Add it to the token's permissions";
}

export function toServiceError(error: unknown, { what, permission }: Purpose, settings: GitHubSettings): ServiceError {
  if (error instanceof ServiceError) return error;
  const status = statusOf(error);
  const detail = clip(messageOf(error), MAX_DETAIL)
    .replace(/\s+/g, ' ')
    .replace(/\.?(?: - https:\S+)?$/, '');
  const failed = (why: string, kind: ServiceError['kind']): ServiceError =>
    new ServiceError(`Could not ${what}: ${why}.`, kind);

  if (status === 429 || (status !== 422 && /rate limit/i.test(detail))) {
    return failed("GitHub's rate limit is reached", 'rate-limit');
  }
  if (status === 401) return failed('GitHub does not accept the token. Check that it has not expired', 'permission');
  if (status === 403 && /not accessible|must authenticate|must have|permission/i.test(detail)) {
    return failed(`the token lacks \`${permission}\`${howToGrant(permission, settings)}`, 'permission');
  }
  if (status === 407) return failed('the proxy wants credentials. Put them in `https_proxy`', 'rejected');
  if (status === 404 || status === 410) {
    return failed(`it is gone, or hidden from a token without \`${permission}\` (${detail})`, 'not-found');
  }
  if (error instanceof Error && error.name === 'GraphqlResponseError') return failed(detail, 'rejected');
  if (status !== null && status < 500) return failed(`GitHub refused with ${status} (${detail})`, 'rejected');
  return failed(`GitHub is unavailable (${detail})`, 'unavailable');
}
