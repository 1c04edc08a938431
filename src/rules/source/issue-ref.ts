import type { IssueRef } from '../../model/verdict.js';

const SHORT = /^(?:(AB|[\w.-]+\/[\w.-]+)#|#)?([1-9]\d{0,14})$/i;
const GITHUB_PATH = /^\/([\w.-]+\/[\w.-]+)\/(?:issues|pull)\/(\d+)/;
const WORK_ITEM_PATH = /\/_workitems\/edit\/(\d+)/;

/** Reads `#12`, `owner/repo#12`, `AB#12` or an address. */
export function parseIssueRef(text: string): IssueRef | null {
  const [, owner = '', digits] = SHORT.exec(text) ?? [];
  if (digits) {
    const label = `${owner.includes('/') ? owner : owner.toUpperCase()}#${digits}`;
    // Which server holds it is known only to the tracker.
    return { number: Number(digits), url: null, label };
  }
  const url = /^https?:\/\/\S+$/.test(text) && URL.canParse(text) ? new URL(text) : null;
  if (!url) return null;
  const [, repository, issue] = GITHUB_PATH.exec(url.pathname) ?? [];
  if (issue) return { number: Number(issue), url: url.href, label: `${repository}#${issue}` };
  const [, item] = WORK_ITEM_PATH.exec(url.pathname) ?? [];
  if (item) return { number: Number(item), url: url.href, label: `AB#${item}` };
  const id = url.searchParams.get('id') ?? url.pathname.split('/').findLast(Boolean) ?? '';
  return { number: /^\d{1,15}$/.test(id) ? Number(id) : null, url: url.href, label: `${url.host}${id && `/${id}`}` };
}
