export const ok = (body) => ({ status: 200, body });
export const created = (body) => ({ status: 201, body });
export const refused = (status, message) => ({ status, body: { message } });
export const notFound = () => refused(404, 'Not Found');

/** A refusal that a correct client never earns, so it also fails the test. */
export const invalid = (message) => ({ ...refused(422, message), violation: message });

/** One page of `items`, with GitHub's Link header. `wrap` makes the body of a listing that is not a bare array. */
export function paged({ params, url, hub }, items, wrap = (page) => page) {
  const size = Math.min(params.per_page ?? 30, hub.pageSize);
  const page = params.page ?? 1;
  const next = new URL(url);
  next.searchParams.set('page', page + 1);
  const headers = page * size < items.length ? { link: `<${next}>; rel="next"` } : {};
  return { ...ok(wrap(items.slice((page - 1) * size, page * size))), headers };
}
