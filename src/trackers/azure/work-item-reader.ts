import type { IssueReader } from '../../model/tracker.js';
import type { IssueRef } from '../../model/verdict.js';
import { originalOf, type WorkItem, type WorkItems } from './work-item.js';
import { workItemThread } from './work-item-thread.js';

/** The most that one batch can fetch. */
const ITEMS_A_PAGE = 200;
const MAX_DUPLICATE_HOPS = 5;
/** Categories of work items that are no reports of a fault. */
const LEFT_OUT = ['Microsoft.HiddenCategory', 'Microsoft.TestCaseCategory'];

/** The last item of a page. A query gives at most 20,000 items and has no offset, so each page is its own query. */
type Cursor = [changedAt: string, id: number];

export interface ReaderSettings {
  /** Only work items under this area. */
  areaPath: string | null;
  /** The commit of the built repository that a link from a work item stands for. */
  commitOfLink(link: string): Promise<string | null>;
}

const quote = (text: string): string => `'${text.replaceAll("'", "''")}'`;

function toWiql(query: { since?: string; label?: string; page?: string }, areaPath: string | null): string {
  const conditions = [
    '[System.TeamProject] = @project',
    ...LEFT_OUT.map((category) => `[System.WorkItemType] NOT IN GROUP ${quote(category)}`),
  ];
  if (areaPath) conditions.push(`[System.AreaPath] UNDER ${quote(areaPath)}`);
  if (query.label) conditions.push(`[System.Tags] CONTAINS ${quote(query.label)}`);
  if (query.since) conditions.push(`[System.ChangedDate] >= ${quote(new Date(query.since).toISOString())}`);
  if (query.page) {
    const [changedAt, id] = JSON.parse(query.page) as Cursor;
    const time = quote(changedAt);
    conditions.push(`([System.ChangedDate] > ${time} OR ([System.ChangedDate] = ${time} AND [System.Id] > ${id}))`);
  }
  const order = 'ORDER BY [System.ChangedDate] ASC, [System.Id] ASC';
  return `SELECT [System.Id] FROM WorkItems WHERE ${conditions.join(' AND ')} ${order}`;
}

/** An organisation answers at `dev.azure.com/NAME` and at `NAME.visualstudio.com`. */
function canonical(address: string): string {
  return address.toLowerCase().replace(/^https:\/\/([\w-]+)\.visualstudio\.com/, 'https://dev.azure.com/$1');
}

/** In Azure Repos a bare `#12` means a work item too. Ids are unique across an organisation's projects. */
function numberOf({ label, url }: IssueRef, collectionUrl: string): number | null {
  if (!url) return Number(/^(?:AB)?#(\d+)$/i.exec(label)?.[1]) || null;
  if (!canonical(url).startsWith(`${canonical(collectionUrl)}/`)) return null;
  return Number(/\/_workitems\/edit\/(\d+)/i.exec(url)?.[1]) || null;
}

export function workItemReader(items: WorkItems, { areaPath, commitOfLink }: ReaderSettings): IssueReader {
  const { client } = items;
  const read = { method: 'POST', what: 'list work items', needs: 'viewWorkItems' } as const;
  return {
    id: `${client.projectUrl.replace(/^https?:\/\//, '')}${areaPath ? `/${areaPath}` : ''}`,

    async listIssues(query) {
      const { workItems, asOf } = await client.call<{ workItems: { id: number }[]; asOf: string }>({
        ...read,
        path: 'wit/wiql',
        query: { timePrecision: true, $top: ITEMS_A_PAGE },
        body: { query: toWiql(query, areaPath) },
      });
      if (workItems.length === 0) return { items: [], next: null };
      const ids = workItems.map(({ id }) => id);
      // As of the query: an item edited since would move the cursor past those that follow it.
      const body = { ids, asOf, $expand: 'relations', errorPolicy: 'omit' };
      const { value } = await client.call<{ value: (WorkItem | null)[] }>({
        ...read,
        path: 'wit/workitemsbatch',
        body,
      });
      const found = ids.flatMap((id) => value.find((item) => item?.id === id) ?? []);
      const issues = [];
      for (const item of found) issues.push(await items.toIssue(item));
      const last = ids.length === ITEMS_A_PAGE ? found.at(-1) : undefined;
      return {
        items: query.label ? issues.filter(({ state }) => state === 'open') : issues,
        next: last ? JSON.stringify([last.fields['System.ChangedDate'], last.id] satisfies Cursor) : null,
      };
    },

    listComments: (issue) => workItemThread(items, issue).list(),

    numberOf: (ref) => numberOf(ref, client.collectionUrl),

    async getIssue(number) {
      let item = await items.get(number);
      for (let hops = 0; item; hops++) {
        const issue = await items.toIssue(item);
        const original = issue.state === 'duplicate' && hops < MAX_DUPLICATE_HOPS ? originalOf(item) : null;
        item = original ? await items.get(original) : null;
        if (!item) return issue;
      }
      return null;
    },

    // Boards records no closing commit. Of those linked, the last one is what completes the fix.
    async closingCommit(issue) {
      const links = (await items.get(issue.number))?.relations?.filter(({ rel }) => rel === 'ArtifactLink') ?? [];
      const linkedAt = (link: (typeof links)[number]): number =>
        Date.parse(link.attributes?.resourceCreatedDate ?? '') || 0;
      for (const link of links.sort((a, b) => linkedAt(a) - linkedAt(b)).reverse()) {
        const commit = await commitOfLink(link.url);
        if (commit) return commit;
      }
      return null;
    },

    // Only a project's members can write in its Boards, even when it is public.
    hasWriteAccess: async () => true,
  };
}
