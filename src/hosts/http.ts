import { rm } from 'node:fs/promises';
import {
  type Agent,
  type ClientRequest,
  type IncomingMessage,
  request as plainRequest,
  type RequestOptions,
} from 'node:http';
import { getProxyForUrl } from 'proxy-from-env';
import { messageOf, ServiceError } from '../model/errors.js';
import { saveCapped } from './save-capped.js';

// Node's fetch is not used: on Node 20 it ignores proxy variables, and it repeats a redirected POST as a GET.

const MAX_REDIRECTS = 5;
const DOWNLOAD_SILENCE_MS = 30_000;
const DOWNLOAD_ATTEMPTS = 3;

export interface HttpRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** `manual` gives the redirect itself. */
  redirect?: 'follow' | 'manual';
  /** How long the server may stay silent, before its answer and within it. */
  silenceMs: number;
  /** The proxy for an address, or an empty string for none. Default: as the environment says. */
  proxyFor?: (url: string) => string;
}

/** As for curl and the CI agents, a domain in `no_proxy` also excepts its subdomains. */
export function proxyFromEnvironment(url: string): string {
  const { hostname } = new URL(url);
  const domains = (process.env.no_proxy || process.env.NO_PROXY || '').toLowerCase().split(/[,\s]+/);
  return domains.some((domain) => domain && hostname.endsWith(`.${domain}`)) ? '' : getProxyForUrl(url);
}

const proxyAgents = new Map<string, Agent>();

async function agentFor(proxy: string): Promise<Agent | undefined> {
  if (!proxy) return undefined;
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  const agent = proxyAgents.get(proxy) ?? new HttpsProxyAgent(proxy, { keepAlive: true });
  proxyAgents.set(proxy, agent);
  return agent;
}

async function secureRequest(): Promise<(url: URL, options: RequestOptions) => ClientRequest> {
  const [{ request }, { checkServerIdentity }] = await Promise.all([import('node:https'), import('node:tls')]);
  // Through a proxy, the certificate of a server that is named by its address would be held to `localhost`.
  return (url, options) =>
    request(url, {
      ...options,
      checkServerIdentity: (_, certificate) => checkServerIdentity(url.hostname.replace(/^\[|\]$/g, ''), certificate),
    });
}

async function sendOnce(url: URL, settings: HttpRequest): Promise<IncomingMessage> {
  const { method, headers, body, silenceMs, proxyFor = proxyFromEnvironment } = settings;
  const request = url.protocol === 'https:' ? await secureRequest() : plainRequest;
  const agent = await agentFor(proxyFor(url.href));
  const length = body === undefined ? {} : { 'content-length': Buffer.byteLength(body) };
  return new Promise((resolve, reject) => {
    const silent = (): Error => new Error(`${url.host} did not answer within ${silenceMs / 1000} s`);
    const outgoing = request(url, { method, agent, headers: { ...headers, ...length } });
    // A socket's own timeout does not cover a proxy that never opens the tunnel.
    const timer = setTimeout(() => {
      reject(silent());
      outgoing.destroy();
    }, silenceMs);
    outgoing.on('response', (response) => {
      clearTimeout(timer);
      response.setTimeout(silenceMs, () => response.destroy(silent()));
      resolve(response);
    });
    outgoing.on('error', (error) => {
      clearTimeout(timer);
      reject(error);
    });
    outgoing.end(body);
  });
}

/**
 * Honours `https_proxy`, `http_proxy` and `no_proxy`. A redirect keeps the method and body; credentials and writes
 * never follow one to another origin.
 */
export async function send(address: string, request: HttpRequest): Promise<IncomingMessage> {
  let url = new URL(address);
  let { headers } = request;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const response = await sendOnce(url, { ...request, headers });
    const { location } = response.headers;
    const redirected = [301, 302, 307, 308].includes(response.statusCode ?? 0);
    if (!redirected || !location || request.redirect === 'manual') return response;
    response.resume();
    const next = new URL(location, url);
    if (next.origin !== url.origin) {
      if ((request.method ?? 'GET') !== 'GET') throw new Error(`${url.host} redirected a write to ${next.host}`);
      headers = Object.fromEntries(Object.entries(headers ?? {}).filter(([name]) => !/^authorization$/i.test(name)));
    }
    url = next;
  }
  throw new Error(`${url.host} redirected more than ${MAX_REDIRECTS} times`);
}

interface Download extends Pick<HttpRequest, 'headers' | 'proxyFor'> {
  what: string;
  file: string;
  maxBytes: number;
}

async function downloadOnce(url: string, { what, file, maxBytes, headers, proxyFor }: Download): Promise<void> {
  const response = await send(url, { headers, proxyFor, silenceMs: DOWNLOAD_SILENCE_MS });
  const status = response.statusCode ?? 0;
  if (status !== 200) {
    response.destroy();
    const kind = status >= 500 ? 'unavailable' : status === 404 ? 'not-found' : 'rejected';
    throw new ServiceError(`Could not ${what}: the file server answered ${status}.`, kind);
  }
  const tooLarge = (): Error => new ServiceError(`Could not ${what}: it is over ${maxBytes} bytes.`, 'rejected');
  await saveCapped(response, file, { maxBytes, tooLarge });
}

/** Streams `url` to `file`, or throws a ServiceError and leaves no file. */
export async function download(url: string, target: Download): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await downloadOnce(url, target);
    } catch (cause) {
      await rm(target.file, { force: true });
      const error =
        cause instanceof ServiceError
          ? cause
          : new ServiceError(`Could not ${target.what}: ${messageOf(cause)}.`, 'unavailable');
      if (error.kind !== 'unavailable' || attempt === DOWNLOAD_ATTEMPTS) throw error;
    }
  }
}
