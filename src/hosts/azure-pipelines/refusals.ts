import type { IncomingMessage } from 'node:http';
import { messageOf, ServiceError } from '../../model/errors.js';
import { clip, firstLine } from '../../model/text.js';

/** As Azure DevOps's security pages name them, and where each is granted. */
const PERMISSIONS = {
  viewBuilds: '"View builds" (Pipelines > Manage security)',
  tagBuilds: '"Edit build quality" (Pipelines > Manage security)',
  queueBuilds: '"Queue builds" (Pipelines > Manage security)',
  readCode: '"Read" (Project settings > Repositories > Security)',
  pullRequests: '"Contribute to pull requests" (Project settings > Repositories > Security)',
  commitStatus: '"Contribute" (Project settings > Repositories > Security)',
  viewWorkItems: '"View work items in this node" (Project settings > Project configuration > Areas > Security)',
  editWorkItems: '"Edit work items in this node" (Project settings > Project configuration > Areas > Security)',
} as const;

export interface Purpose {
  /** Completes "Could not …". */
  what: string;
  needs: keyof typeof PERMISSIONS;
}

const MAX_EXPLANATION_CHARS = 300;

function explanation(body: string): string {
  try {
    const { message } = JSON.parse(body.trim()) as { message?: unknown };
    return typeof message === 'string' ? ` (${clip(firstLine(message), MAX_EXPLANATION_CHARS)})` : '';
  } catch {
    return '';
  }
}

/** A bad token is answered with the sign-in page: as status 203, or by a redirect to it. */
export function asksToSignIn({ statusCode, headers }: IncomingMessage): boolean {
  return statusCode === 401 || statusCode === 203 || /\/_signin\b|\/\/login\./i.test(headers.location ?? '');
}

export function refusal(response: IncomingMessage, body: string, purpose: Purpose, hasToken: boolean): ServiceError {
  const status = response.statusCode ?? 0;
  const failed = `Could not ${purpose.what}: Azure DevOps`;
  const grant = `Allow the pipeline's build service ${PERMISSIONS[purpose.needs]}`;
  const answered = `${failed} answered ${status}${explanation(body)}`;
  if (asksToSignIn(response)) {
    const fix = hasToken
      ? 'The token has expired or is not for this project: check "Limit job authorization scope" in Project settings > Pipelines > Settings'
      : 'There is no token: an agent gives its tasks one; elsewhere set SYSTEM_ACCESSTOKEN';
    return new ServiceError(`${failed} asked to sign in (status ${status}). ${fix}.`, 'permission');
  }
  if (status === 403) return new ServiceError(`${answered}. ${grant}.`, 'permission');
  // What the caller may not see is reported as missing.
  if (status === 404 || status === 410) return new ServiceError(`${answered}. If it exists: ${grant}.`, 'not-found');
  if (status === 429) return throttled(purpose);
  if (status >= 500 || status === 408) return new ServiceError(`${answered}. Try again later.`, 'unavailable');
  return new ServiceError(`${answered}.`, 'rejected');
}

export function throttled(purpose: Purpose): ServiceError {
  return new ServiceError(
    `Could not ${purpose.what}: Azure DevOps is throttling this pipeline. Try again in five minutes, or let a ` +
      "matrix's jobs use `mode: collect` and one job publish.",
    'rate-limit',
  );
}

export function asServiceError(error: unknown, { what }: Purpose): ServiceError {
  if (error instanceof ServiceError) return error;
  const cause = error instanceof SyntaxError ? 'the answer was not JSON' : messageOf(error);
  return new ServiceError(
    `Could not ${what}: ${cause}. Check the network and proxy, or try again later.`,
    'unavailable',
  );
}
