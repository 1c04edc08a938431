import { expect, onTestFinished } from 'vitest';
import { listen } from '../loopback.js';
import { invalid, ok, refused, SIGN_IN_PAGE } from './answers.js';
import { BOARDS_ROUTES } from './boards.js';
import { BUILD_ROUTES, zipOf } from './builds.js';
import { REPOS_ROUTES } from './repos.js';
import { BUILD_SERVICE, createState, identity, REPOSITORY_ID } from './state.js';

export { SIGN_IN_PAGE } from './answers.js';
export { BUILD_ID, BUILD_SERVICE, COMMIT, PROJECT_ID, REPOSITORY_ID } from './state.js';

const ORGANISATION = '/acme';
const ROUTES = {
  ...BUILD_ROUTES,
  ...REPOS_ROUTES,
  ...BOARDS_ROUTES,
  connectionData: {
    at: 'GET /_apis/connectionData',
    version: '7.1-preview.1',
    handle: () => ok({ authenticatedUser: identity(BUILD_SERVICE) }),
  },
};

function match(method, path) {
  for (const [operation, route] of Object.entries(ROUTES)) {
    const pattern = route.at.replace(' ', ` ${ORGANISATION}`).replace(/:(\w+)/g, '(?<$1>[^/]+)');
    const found = new RegExp(`^${pattern}$`, 'i').exec(`${method} ${path}`);
    const params = Object.entries(found?.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]);
    if (found) return { operation, route, params: Object.fromEntries(params) };
  }
  return { operation: 'unknown' };
}

function tokenOf({ authorization = '' }) {
  const [scheme, value] = authorization.split(' ');
  return scheme === 'Basic' ? Buffer.from(value, 'base64').toString().split(':')[1] : value;
}

function answer(route, call) {
  const { azure, method, headers, params, query, body } = call;
  if (!route) return invalid('Azure DevOps has no such operation');
  const { version = '7.1', query: known = [], needs, patch, handle } = route;
  const { 'api-version': given = null, ...rest } = query;
  const unknown = Object.keys(rest).find((name) => !known.includes(name));
  const type = patch ? 'application/json-patch+json' : 'application/json';
  if (given !== version) return invalid(`api-version must be ${version}`);
  if (unknown) return invalid(`unknown parameter ${unknown}`);
  if (body !== undefined && headers['content-type'] !== type) return invalid(`content-type must be ${type}`);
  const anonymousRead = azure.public && !headers.authorization && method === 'GET';
  if (tokenOf(headers) !== azure.token && !anonymousRead) return SIGN_IN_PAGE;
  if (params.project && params.project !== azure.project) return refused(404, 'TF200016: No such project.');
  if (azure.denied.includes(needs)) return refused(403, 'TF401027: You need a permission to perform this action.');
  return handle(call);
}

function blob(azure, { headers }, url) {
  if (headers.authorization) return invalid('a token was sent to a host that is not Azure DevOps');
  const [, build, id] = url.pathname.split('/');
  const artifact = azure.build(build)?.artifacts.find((candidate) => candidate.id === Number(id));
  return artifact ? zipOf(artifact) : { status: 404 };
}

function respond(response, { status, headers = {}, body }) {
  const json = body !== undefined && !Buffer.isBuffer(body);
  response.writeHead(status, { ...(json && { 'content-type': 'application/json; charset=utf-8' }), ...headers });
  response.end(json ? JSON.stringify(body) : body);
}

/**
 * An Azure DevOps on loopback, for the running test, which fails if a request has a route, version, parameter, field
 * or size that the service would refuse. See state.ts for seeding it. Options, which can be changed later:
 * - `github`: `owner/name`, if the code is there and not in Azure Repos.
 * - `denied`: the permissions that the token lacks. `public`: reading needs no token.
 * - `pageSize`: the most builds or comments on a page. `forbiddenStates`: those that a process rule refuses.
 *
 * `fault(operation, spoil, times)` gives `spoil` the function that carries the request out; it returns the answer,
 * `'drop'` or `'hang'`. The operation `*` is any.
 */
export async function startFakeAzure({ github, defaultBranch = 'main', ...options } = {}) {
  const repository = github ? { id: github, type: 'GitHub' } : { id: REPOSITORY_ID, type: 'TfsGit' };
  const faults = [];
  const azure = Object.assign(createState({ repository, defaultBranch }), {
    project: 'Road Works',
    token: 'job.token-of-the-build.0123456789',
    denied: [],
    forbiddenStates: [],
    pageSize: 200,
    snapshots: new Map(),
    /** { operation, method, url, headers, body, time } */
    requests: [],
    violations: [],
    fault: (operation, spoil, times = Number.POSITIVE_INFINITY) => faults.push({ operation, spoil, times }),
    requested: (operation) => azure.requests.filter((request) => request.operation === operation),
    writes: () => azure.requests.filter((r) => r.method !== 'GET' && !['wiql', 'batch'].includes(r.operation)),
    /** What `AzureClient` takes. */
    connection: (more = {}) => {
      const { url: collectionUrl, project, token } = azure;
      return { collectionUrl, project, token, proxyFor: () => '', ...more };
    },
    ...options,
  });

  async function serve(request, response) {
    const { method, headers } = request;
    const url = new URL(request.url, `http://127.0.0.1:${request.socket.localPort}`);
    const raw = Buffer.concat(await request.toArray()).toString();
    const body = raw ? JSON.parse(raw) : undefined;
    const { operation, route, params } =
      url.origin === azure.blobUrl ? { operation: 'blob' } : match(method, url.pathname);
    azure.requests.push({ operation, method, url: url.href, headers, body, time: Date.now() });
    const call = { azure, method, headers, params, body, query: Object.fromEntries(url.searchParams) };
    const carryOut = () => (operation === 'blob' ? blob(azure, request, url) : answer(route, call));
    const fault = faults.find((f) => [operation, '*'].includes(f.operation) && f.times-- > 0);
    const result = fault ? fault.spoil(carryOut) : carryOut();
    if (result.violation) azure.violations.push(`${method} ${request.url}: ${result.violation}`);
    if (result === 'drop') response.destroy();
    else if (result !== 'hang') respond(response, result);
  }

  azure.url = `${await listen(serve, azure.violations)}${ORGANISATION}`;
  azure.blobUrl = await listen(serve, azure.violations);
  onTestFinished(() => expect(azure.violations, 'requests that Azure DevOps would refuse').toEqual([]));
  return azure;
}
