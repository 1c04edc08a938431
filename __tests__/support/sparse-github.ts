import { listen } from './loopback.js';

/**
 * A server that imitates little of GitHub: it makes check runs and comments, gives issues with few fields, and answers
 * 404 to the rest. `user` writes the comments. With `listsComments: false` it never shows one again.
 */
export async function startSparseGitHub({ user = { login: 'github-actions[bot]' }, listsComments = true } = {}) {
  const issue = { number: 12, title: 'Stale job', state: 'open' };
  const server = { checkRuns: [], comments: [], errors: [] };
  let lastId = 0;
  const add = (list, item) => {
    list.push({ id: ++lastId, ...item });
    return [201, list.at(-1)];
  };
  const routes = {
    'POST /check-runs': (body) => add(server.checkRuns, body),
    'GET /issues': () => [200, [issue]],
    'GET /issues/12': () => [200, issue],
    'GET /issues/12/comments': () => [200, listsComments ? server.comments : []],
    'POST /issues/12/comments': ({ body }) => add(server.comments, { body, user }),
  };
  async function serve(request, response) {
    const text = Buffer.concat(await request.toArray()).toString();
    const route = routes[`${request.method} ${request.url.split('?')[0].replace('/repos/o/r', '')}`];
    const [status, answer] = route?.(text && JSON.parse(text)) ?? [404, { message: 'Not Found' }];
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  }
  return { ...server, url: await listen(serve, server.errors) };
}
