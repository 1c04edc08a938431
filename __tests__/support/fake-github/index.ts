import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished } from 'vitest';
import { SILENT } from '../../../src/model/logger.js';
import { listen } from '../loopback.js';
import { ACTIONS_OPERATIONS } from './actions.js';
import { invalid, notFound, refused } from './answers.js';
import { createArtifactService } from './artifact-service.js';
import { CODE_OPERATIONS } from './code.js';
import { createFaults } from './faults.js';
import { answerGraphql } from './graphql.js';
import { ISSUE_OPERATIONS } from './issues.js';
import { identify } from './openapi.js';
import { BOT, createState } from './state.js';

export { BOT } from './state.js';

const OPERATIONS = { ...ISSUE_OPERATIONS, ...CODE_OPERATIONS, ...ACTIONS_OPERATIONS };
const LEVELS = ['none', 'read', 'write'];
const TWIRP = '/twirp/github.actions.results.api.v1.ArtifactService/';

function answerRest(hub, url, body, { operation, params, problems }) {
  if (problems.length > 0) return invalid(problems.join('; '));
  if (!OPERATIONS[operation]) return invalid('the fake does not implement this operation');
  const repository = params.owner ? `${params.owner}/${params.repo}` : hub.repository;
  if (repository !== hub.repository && !hub.issues.some((issue) => issue.repository === repository)) return notFound();
  // A workflow's token can only read other repositories.
  const granted = (scope) =>
    repository !== hub.repository ? 'read' : hub.permissions ? hub.permissions[scope] : 'write';
  const lacks = (scope, level) =>
    LEVELS.indexOf(granted(scope)) < LEVELS.indexOf(level) && refused(403, 'Resource not accessible by integration');
  return OPERATIONS[operation]({ hub, url, params, body, repository, lacks });
}

/** Names the request, and gives the function that carries it out. */
function route(hub, service, { method, headers }, url, raw) {
  if (url.origin === hub.blobUrl) {
    const leak = headers.authorization && invalid('a token was sent to the file server');
    return { operation: 'blob', api: false, carryOut: () => leak || service.blob(url, raw) };
  }
  const body = raw.length > 0 ? JSON.parse(raw.toString()) : undefined;
  if (url.pathname.startsWith(TWIRP)) {
    const operation = url.pathname.slice(TWIRP.length);
    return { operation, body, api: false, carryOut: () => service.methods[operation](body) };
  }
  const authorised = (answer) => () =>
    headers.authorization?.split(' ')[1] === hub.token ? answer() : refused(401, 'Bad credentials');
  if (url.pathname === (hub.enterprise ? '/api/graphql' : '/graphql')) {
    return { operation: 'graphql', body, api: true, carryOut: authorised(() => answerGraphql(hub, body)) };
  }
  const known = url.href.startsWith(hub.url) && identify(method, new URL(url.href.slice(hub.url.length), url), body);
  if (!known) return { operation: 'unknown', api: true, carryOut: () => invalid('GitHub has no such operation') };
  return { operation: known.operation, body, api: true, carryOut: authorised(() => answerRest(hub, url, body, known)) };
}

function respond(request, response, { status, headers = {}, body, cutOff }) {
  const json = body !== undefined && !Buffer.isBuffer(body);
  const plain = json ? Buffer.from(JSON.stringify(body)) : (body ?? Buffer.alloc(0));
  const gzip = json && plain.length > 4096 && request.headers['accept-encoding']?.includes('gzip');
  const bytes = gzip ? gzipSync(plain, { level: 1 }) : plain;
  response.writeHead(status, {
    ...(json && { 'content-type': 'application/json; charset=utf-8' }),
    ...(gzip && { 'content-encoding': 'gzip' }),
    'content-length': bytes.length,
    ...headers,
  });
  if (cutOff) response.write(bytes.subarray(0, bytes.length >> 1), () => response.destroy());
  else response.end(bytes);
}

/**
 * A GitHub on loopback, for the running test, which fails if a request departs from GitHub's OpenAPI description or
 * its size limits. See state.ts for seeding it and faults.ts for breaking it. Options, which can be changed later:
 * - `permissions`: as in a workflow, `{ issues: 'write' }`; what is left out is refused. Default: everything.
 * - `login`: whom the token belongs to. A name without `[bot]` makes it a personal token.
 * - `pageSize`: the most items on a page. `latency`: milliseconds before and after each request, or a function.
 * - `enterprise`: serve under /api/v3. `graphql: false`: answer no GraphQL.
 */
export async function startFakeGitHub({ repository = 'o/r', defaultBranch = 'main', login = BOT, ...options } = {}) {
  const faults = createFaults();
  const hub = Object.assign(createState({ repository, defaultBranch }), {
    login,
    token: `${login.endsWith('[bot]') ? 'ghs' : 'ghp'}_${'t0ken'.repeat(7)}X`,
    serverUrl: options.enterprise ? 'https://github.example' : 'https://github.com',
    pageSize: 100,
    graphql: true,
    /** Those that count against the rate limit: { method, path, operation, body, status }. */
    requests: [],
    /** Those to the artifact service and the file server. */
    transfers: [],
    violations: [],
    fault: faults.add,
    writes: () => hub.requests.filter(({ method, operation }) => method !== 'GET' && operation !== 'graphql'),
    /** What `createGitHubTracker` takes, with retries that hardly wait. */
    settings: (more = {}) => {
      const { token, url: apiUrl, serverUrl } = hub;
      return { token, repository, apiUrl, serverUrl, log: SILENT, retryUnitMs: 2, proxyFor: () => '', ...more };
    },
    ...options,
  });
  const service = createArtifactService(hub);
  const travel = () => hub.latency && sleep(typeof hub.latency === 'function' ? hub.latency() : hub.latency);

  async function serve(request, response) {
    const url = new URL(request.url, `http://127.0.0.1:${request.socket.localPort}`);
    const raw = Buffer.concat(await request.toArray());
    const { carryOut, ...call } = route(hub, service, request, url, raw);
    const entry = { method: request.method, path: url.pathname + url.search, ...call };
    (call.api ? hub.requests : hub.transfers).push(entry);
    await travel();
    const answer = faults.apply(call, carryOut);
    await travel();
    entry.status = answer.status ?? null;
    if (answer.violation) hub.violations.push(`${entry.method} ${entry.path}: ${answer.violation}`);
    if (answer === 'drop') response.destroy();
    else if (answer !== 'hang') respond(request, response, answer);
  }

  hub.origin = await listen(serve, hub.violations);
  hub.url = hub.enterprise ? `${hub.origin}/api/v3` : hub.origin;
  hub.blobUrl = await listen(serve, hub.violations);
  onTestFinished(() => expect(hub.violations, 'requests that GitHub would refuse').toEqual([]));
  return hub;
}
