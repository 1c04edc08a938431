import { gunzipSync } from 'node:zlib';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { Octokit } from '@octokit/rest';
import Bottleneck from 'bottleneck/light.js';
import type { Deadline } from '../../hosts/deadline.js';
import { type HttpRequest, send } from '../../hosts/http.js';
import { codeOf, messageOf } from '../../model/errors.js';
import type { GitHubSettings } from './settings.js';

/** GitHub itself gives up on a request after 10 s. */
const MAX_SILENCE_MS = 20_000;
/** GitHub asks for a second between writes when there are many. A usual run makes fewer than this, unspaced. */
const UNSPACED_WRITES = 30;
const WRITE_SPACING_MS = 1000;
const MAX_RATE_LIMIT_WAITS = 3;
const UNKNOWN_AUTHORITY = /SELF_SIGNED|UNABLE_TO_(?:GET_ISSUER|VERIFY)/;
/** A shorter one is a placeholder, and masking it would mangle the JSON around it. */
const MIN_MASKED_TOKEN = 20;
const THROTTLE_ID = 'dejafail';

/** The part of fetch's Response that Octokit reads. */
interface Answer {
  url: string;
  status: number;
  headers: Map<string, string>;
  text(): Promise<string>;
  arrayBuffer(): Promise<string>;
}

/** Octokit retries every failure of the network but an abort. */
function final(message: string): Error {
  return Object.assign(new Error(message), { name: 'AbortError' });
}

/** Reads the whole body first, since Octokit takes one that is cut off, or a proxy's page, for a success. */
async function exchange(url: string, request: HttpRequest): Promise<Answer> {
  const response = await send(url, { ...request, headers: { ...request.headers, 'accept-encoding': 'gzip' } });
  const bytes = Buffer.concat(await response.toArray());
  const status = response.statusCode ?? 0;
  const headers = new Map(Object.entries(response.headers).map(([name, value]) => [name, String(value)]));
  const body = (headers.get('content-encoding') === 'gzip' && bytes.length > 0 ? gunzipSync(bytes) : bytes).toString();
  if (status === 200 && !headers.get('content-type')?.includes('json')) {
    throw new Error(`${new URL(url).host} answered with something other than JSON`);
  }
  // The throttling plugin knows a secondary limit only by these words.
  const primary = headers.get('x-ratelimit-remaining') === '0';
  if (!primary && (status === 429 || (status === 403 && headers.has('retry-after')))) {
    headers.set('content-type', 'text/plain');
    const words = async (): Promise<string> => 'secondary rate limit';
    return { url, status, headers, text: words, arrayBuffer: words };
  }
  const text = async (): Promise<string> => body;
  return { url, status, headers, text, arrayBuffer: text };
}

/** `onLimited` is told of each rate limit, and for how many seconds it holds. */
export function createOctokit(
  { token, apiUrl, log, proxyFor, retryUnitMs = 1000 }: GitHubSettings,
  deadline: Deadline,
  onLimited: (seconds: number) => void,
): Octokit {
  const write = new Bottleneck.Group({});
  let writes = 0;
  // A server that does not answer must leave time for a second try.
  const silenceMs = Math.min(MAX_SILENCE_MS, deadline.total / 4);

  async function fetch(url: string, request: Omit<HttpRequest, 'silenceMs'>): Promise<Answer> {
    // The plugins know nothing of the deadline, and may try again after the caller has given up.
    if (deadline.remaining() <= 0) throw final('the deadline has passed');
    if (request.method !== 'GET' && ++writes === UNSPACED_WRITES) {
      write.key(THROTTLE_ID).updateSettings({ maxConcurrent: 1, minTime: WRITE_SPACING_MS });
    }
    const body = token.length < MIN_MASKED_TOKEN ? request.body : request.body?.replaceAll(token, '***');
    try {
      return await exchange(url, { ...request, body, silenceMs, proxyFor });
    } catch (error) {
      if (!UNKNOWN_AUTHORITY.test(codeOf(error) ?? '')) throw error;
      throw final(`${messageOf(error)}. Name your authority's certificate in NODE_EXTRA_CA_CERTS`);
    }
  }

  function shouldWait(seconds: number, { request }: { request?: object }, _octokit: unknown, waits: number): boolean {
    onLimited(seconds);
    const perishable = request !== undefined && 'perishable' in request;
    if (perishable || waits >= MAX_RATE_LIMIT_WAITS || seconds * 1000 >= deadline.remaining()) return false;
    log.info(`GitHub's rate limit is reached; waiting ${seconds} s.`);
    return true;
  }

  const ignore = (): void => {};
  const quiet = { debug: ignore, info: ignore, warn: ignore, error: ignore };
  return new (Octokit.plugin(throttling, retry))({
    auth: token,
    baseUrl: apiUrl?.replace(/\/$/, ''),
    userAgent: 'dejafail',
    log: quiet,
    request: { fetch, log: quiet },
    retry: { retryAfterBaseValue: retryUnitMs, doNotRetry: [400, 401, 403, 404, 405, 407, 409, 410, 422, 429, 451] },
    throttle: {
      id: THROTTLE_ID,
      write,
      // A wait between reading a tally and writing it would lose what racing jobs wrote meanwhile.
      notifications: new Bottleneck.Group({}),
      onRateLimit: shouldWait,
      onSecondaryRateLimit: shouldWait,
    },
  });
}
