import { rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ServiceError } from '../../model/errors.js';
import { count } from '../../model/text.js';
import { createDeadline, type Deadline } from '../deadline.js';
import { type HttpRequest, send } from '../http.js';
import { saveCapped } from '../save-capped.js';
import { isOwnHost } from './own-hosts.js';
import { asksToSignIn, asServiceError, type Purpose, refusal, throttled } from './refusals.js';

const API_VERSION = '7.1';
const MAX_ATTEMPTS = 4;
const MAX_REDIRECTS = 5;
const FIRST_RETRY_MS = 250;
const SILENCE_MS = 30_000;

export interface Connection {
  /** `https://dev.azure.com/ORGANISATION`, or a server's collection. */
  collectionUrl: string;
  project: string;
  /** A job's token or a personal one. A public project can be read without. */
  token: string | null;
  /** Bounds all requests and waits together, but for the time that a download spends receiving. */
  deadline?: Deadline;
  proxyFor?: HttpRequest['proxyFor'];
  /** How long the service may say nothing before a request is given up. */
  silenceMs?: number;
}

export interface ApiRequest extends Purpose {
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Under the project's `_apis/`, already encoded; with a leading slash, under the organisation's. */
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  version?: string;
  /** An array is sent as a JSON Patch. */
  body?: unknown;
  /** Never repeated: a second copy would be a duplicate, and a late one stale. */
  once?: boolean;
}

interface Download extends Purpose {
  accept: string;
  maxBytes: number;
}

/**
 * Plain REST. Microsoft's client answers null for a sign-in page and for a missing thing alike, and cannot fetch
 * pipeline artifacts.
 */
export class AzureClient {
  readonly collectionUrl: string;
  /** Of the project's web pages. */
  readonly projectUrl: string;
  private readonly deadline: Deadline;
  private pausedUntil = 0;

  constructor(private readonly connection: Connection) {
    this.collectionUrl = connection.collectionUrl.replace(/\/$/, '');
    this.projectUrl = `${this.collectionUrl}/${encodeURIComponent(connection.project)}`;
    this.deadline = connection.deadline ?? createDeadline();
  }

  url({ path, query = {}, version = API_VERSION }: Pick<ApiRequest, 'path' | 'query' | 'version'>): string {
    const base = path.startsWith('/') ? `${this.collectionUrl}/_apis` : `${this.projectUrl}/_apis/`;
    const pairs = Object.entries({ ...query, 'api-version': version }).filter(([, value]) => value !== undefined);
    return `${base}${path}?${pairs.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join('&')}`;
  }

  async call<Answer>(request: ApiRequest): Promise<Answer> {
    return (await this.page<Answer>(request)).answer;
  }

  /** Like `call`, with null for what does not exist. */
  async find<Answer>(request: ApiRequest): Promise<Answer | null> {
    try {
      return await this.call<Answer>(request);
    } catch (error) {
      if (error instanceof ServiceError && error.kind === 'not-found') return null;
      throw error;
    }
  }

  page<Answer>(request: ApiRequest): Promise<{ answer: Answer; continuation: string | undefined }> {
    const { method = 'GET', body } = request;
    const headers: Record<string, string> = { accept: 'application/json' };
    if (body !== undefined) headers['content-type'] = `application/${Array.isArray(body) ? 'json-patch+json' : 'json'}`;
    return this.retrying(request, () =>
      this.deadline.within(request.what, async () => {
        const response = await this.send(new URL(this.url(request)), { method, headers, body: JSON.stringify(body) });
        const json = await text(await this.accepted(response, request));
        const answer = (json ? JSON.parse(json.replace(/^\ufeff/, '')) : null) as Answer;
        return { answer, continuation: response.headers['x-ms-continuationtoken']?.toString() };
      }),
    );
  }

  /** Saves what is at `address`, which must be Azure DevOps's own. Leaves no file behind if it fails. */
  async download(address: string, file: string, download: Download): Promise<void> {
    const refuse = (cause: string): ServiceError =>
      new ServiceError(`Could not ${download.what}: ${cause}.`, 'rejected');
    // Any build can record any address as its artifact's.
    if (!URL.canParse(address) || !this.owns(new URL(address))) throw refuse('it is not stored in Azure DevOps');
    const { maxBytes } = download;
    const tooLarge = (): Error => refuse(`it is over the limit of ${count(maxBytes, 'byte')}`);
    try {
      await this.retrying(download, async () => {
        const response = await this.deadline.within(download.what, () => this.follow(new URL(address), download));
        await saveCapped(response, file, { maxBytes, tooLarge });
      });
    } catch (error) {
      await rm(file, { force: true });
      throw error;
    }
  }

  private owns(url: URL): boolean {
    return isOwnHost(url, new URL(this.collectionUrl));
  }

  private async follow(start: URL, download: Download): Promise<IncomingMessage> {
    let url = start;
    for (let redirects = 0; ; redirects++) {
      const response = await this.send(url, { headers: { accept: download.accept } });
      const location = String(response.statusCode).startsWith('3') && response.headers.location;
      if (!location || asksToSignIn(response) || redirects === MAX_REDIRECTS) return this.accepted(response, download);
      response.resume();
      url = new URL(location, url);
    }
  }

  /** The only place where the token is attached. No redirect is followed here, so that each hop is judged. */
  private async send(url: URL, request: Pick<HttpRequest, 'method' | 'headers' | 'body'>): Promise<IncomingMessage> {
    const { token, proxyFor, silenceMs = SILENCE_MS } = this.connection;
    const credentials = token && this.owns(url) ? { authorization: authorization(token) } : undefined;
    const headers = {
      ...request.headers,
      ...credentials,
      'user-agent': 'dejafail',
      'x-tfs-fedauthredirect': 'Suppress',
    };
    const response = await send(url.href, { ...request, headers, proxyFor, silenceMs, redirect: 'manual' });
    // It can come with a success too, and then delays the next request.
    const seconds = Number(response.headers['retry-after']);
    if (seconds > 0) this.pausedUntil = Math.max(this.pausedUntil, Date.now() + seconds * 1000);
    return response;
  }

  private async accepted(response: IncomingMessage, purpose: Purpose): Promise<IncomingMessage> {
    if (String(response.statusCode).startsWith('2') && !asksToSignIn(response)) return response;
    throw refusal(response, await text(response), purpose, Boolean(this.connection.token));
  }

  private async retrying<Result>(
    request: Purpose & { once?: boolean },
    attempt: () => Promise<Result>,
  ): Promise<Result> {
    for (let attempts = 1; ; attempts++) {
      const pause = this.pausedUntil - Date.now();
      if (pause > this.deadline.remaining()) throw throttled(request);
      if (pause > 0) await this.deadline.within(request.what, () => sleep(pause));
      const backoff = FIRST_RETRY_MS * 2 ** (attempts - 1) * (1 + Math.random());
      try {
        return await attempt();
      } catch (thrown) {
        const error = asServiceError(thrown, request);
        const transient = error.kind === 'rate-limit' || error.kind === 'unavailable';
        if (!transient || request.once || attempts === MAX_ATTEMPTS || backoff > this.deadline.remaining()) throw error;
      }
      if (this.pausedUntil <= Date.now()) await this.deadline.within(request.what, () => sleep(backoff));
    }
  }
}

/** A personal token is a password; a job's or Microsoft Entra's is a bearer token. */
function authorization(token: string): string {
  return /^[a-z0-9]{52,84}$/i.test(token) ? `Basic ${Buffer.from(`:${token}`).toString('base64')}` : `Bearer ${token}`;
}
