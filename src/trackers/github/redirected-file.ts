import type { Octokit } from '@octokit/rest';
import { ServiceError } from '../../model/errors.js';
import type { GitHubApi } from './api.js';
import type { Purpose } from './errors.js';

/**
 * Saves a file that the API answers with a redirect to. The token stays with the API, and the transfer is outside the
 * deadline: a large core takes as long as it takes, so long as bytes keep coming.
 */
export async function saveRedirected(
  api: GitHubApi,
  target: Purpose & { file: string; maxBytes: number },
  ask: (octokit: Octokit, request: { redirect: 'manual' }) => Promise<{ headers: { location?: string } }>,
): Promise<void> {
  const { headers } = await api.call(target, (octokit) => ask(octokit, { redirect: 'manual' }));
  if (!headers.location) throw new ServiceError(`Could not ${target.what}: GitHub gave no address for it.`, 'rejected');
  const { download } = await import('../../hosts/http.js');
  await download(headers.location, { ...target, proxyFor: api.settings.proxyFor });
}
