import { setTimeout as sleep } from 'node:timers/promises';
import type { Octokit } from '@octokit/rest';
import { createDeadline } from '../../hosts/deadline.js';
import { ServiceError, UsageError } from '../../model/errors.js';
import type { Page } from '../../model/tracker.js';
import { type Purpose, toServiceError } from './errors.js';
import type { GitHubSettings } from './settings.js';

export const PER_PAGE = 100;
/** Spread into a write that must not happen twice: after a lost answer, only reading can tell whether it happened. */
export const ONCE = { request: { retries: 0 } };
/** Like `ONCE`, for a write that rests on a recent read and so must not wait for a rate limit either. */
export const NOW_OR_NEVER = { request: { retries: 0, perishable: true } };
/** Ends a listing whose links go round in a circle. */
const MAX_PAGES = 100;
/** After this many calls in a row found GitHub down, later ones get one try each. */
const OUTAGE_AFTER = 2;

export type Repo = { owner: string; repo: string };

export interface Listing<Data, Item> extends Purpose {
  first(octokit: Octokit): Promise<{ data: Data; headers: { link?: string } }>;
  items(data: Data): Item[] | Promise<Item[]>;
}

/** One connection. Every call has the retries, the rate limits and the deadline, and fails with a ServiceError. */
export interface GitHubApi {
  readonly settings: GitHubSettings;
  readonly repo: Repo;
  readonly serverUrl: string;
  call<Result>(purpose: Purpose, request: (octokit: Octokit) => Promise<Result>): Promise<Result>;
  /** A short page says nothing about the end: only the Link header does. */
  page<Data, Item>(listing: Listing<Data, Item>, address?: string): Promise<Page<Item>>;
  all<Data, Item>(listing: Listing<Data, Item>): Promise<Item[]>;
}

function parseRepository(repository: string): Repo {
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(repository) ?? [];
  if (!owner || !repo) throw new UsageError(`"${repository}" is not a GitHub repository. Write it as owner/name.`);
  return { owner, repo };
}

/** Loads Octokit at the first request. */
export function createApi(settings: GitHubSettings): GitHubApi {
  const deadline = settings.deadline ?? createDeadline();
  const apiOrigin = new URL(settings.apiUrl ?? 'https://api.github.com').origin;
  let client: Promise<Octokit> | undefined;
  let limitedUntil = 0;
  let failuresInARow = 0;

  async function connect(): Promise<Octokit> {
    const { createOctokit } = await import('./octokit.js');
    const octokit = createOctokit(settings, deadline, (seconds) => {
      limitedUntil = Date.now() + seconds * 1000;
    });
    octokit.hook.before('request', (options) => {
      if (failuresInARow >= OUTAGE_AFTER) options.request = { ...options.request, ...ONCE.request };
    });
    return octokit;
  }

  async function call<Result>(purpose: Purpose, request: (octokit: Octokit) => Promise<Result>): Promise<Result> {
    if (!settings.token) throw new ServiceError(`Could not ${purpose.what}: there is no GitHub token.`, 'permission');
    try {
      client ??= connect();
      const octokit = await client;
      const result = await deadline.within(purpose.what, async () => {
        // GitHub may ban a client that goes on while it is limited.
        const wait = limitedUntil - Date.now();
        if (wait >= deadline.remaining()) throw new Error('rate limit');
        if (wait > 0) await sleep(wait);
        return request(octokit);
      });
      failuresInARow = 0;
      return result;
    } catch (cause) {
      const error = toServiceError(cause, purpose, settings);
      failuresInARow = error.kind === 'unavailable' ? failuresInARow + 1 : 0;
      throw error;
    }
  }

  function page<Data, Item>(listing: Listing<Data, Item>, address?: string): Promise<Page<Item>> {
    return call(listing, async (octokit) => {
      if (address && new URL(address).origin !== apiOrigin) {
        throw new ServiceError(`Could not ${listing.what}: the next page is on another server.`, 'rejected');
      }
      const { data, headers } = await (address ? octokit.request(`GET ${address}`) : listing.first(octokit));
      const next = /<([^<>]+)>;\s*rel="next"/.exec(headers.link ?? '')?.[1] ?? null;
      return { items: await listing.items(data), next };
    });
  }

  async function all<Data, Item>(listing: Listing<Data, Item>): Promise<Item[]> {
    const items: Item[] = [];
    let address: string | undefined;
    for (let pages = 0; pages < MAX_PAGES; pages++) {
      const { items: more, next } = await page(listing, address);
      items.push(...more);
      if (!next) return items;
      address = next;
    }
    throw new ServiceError(`Could not ${listing.what}: there are more than ${MAX_PAGES} pages.`, 'rejected');
  }

  const serverUrl = (settings.serverUrl ?? 'https://github.com').replace(/\/$/, '');
  // Without a token no request is made, and the step's own work needs no repository.
  const repo = settings.token ? parseRepository(settings.repository) : { owner: '', repo: '' };
  return { settings, repo, serverUrl, call, page, all };
}
