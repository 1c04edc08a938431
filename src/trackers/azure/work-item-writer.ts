import { ServiceError } from '../../model/errors.js';
import { clip } from '../../model/text.js';
import { type IssueDraft, type IssueWriter, MARKER_PREFIX } from '../../model/tracker.js';
import { toStoredHtml } from './markers.js';
import { DESCRIPTION, DUPLICATE_OF, REPRO_STEPS, type State, type WorkItem, type WorkItems } from './work-item.js';
import { workItemThread } from './work-item-thread.js';

const MAX_TITLE_CHARS = 255;
/** Azure DevOps refuses a longer address. */
const MAX_URL_CHARS = 2000;
const MAX_URL_TITLE_CHARS = 120;

export interface WriterSettings {
  /** Of the work items that we file. */
  workItemType: string;
  areaPath: string | null;
}

type Fields = Record<string, string | null>;

const given = (fields: Fields): [string, string][] =>
  Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value] as [string, string]] : []));
const toPatch = (fields: Fields): object[] =>
  given(fields).map(([name, value]) => ({ op: 'add', path: `/fields/${name}`, value }));
const refused = (error: unknown, kind: ServiceError['kind']): error is ServiceError =>
  error instanceof ServiceError && error.kind === kind;

export function workItemWriter(items: WorkItems, { workItemType, areaPath }: WriterSettings): IssueWriter {
  const { client } = items;
  const bodyField = workItemType.toLowerCase() === 'bug' ? REPRO_STEPS : DESCRIPTION;

  /** A process may forbid some transitions, so each state of the wanted categories is tried in turn. */
  async function move(id: number, categories: State['category'][], what: string, more: object[] = []): Promise<void> {
    const item = await items.get(id);
    if (!item) throw new ServiceError(`Could not ${what}: it is gone.`, 'not-found');
    const states = await items.statesOf(item);
    const candidates = categories.flatMap((category) => states.filter((state) => state.category === category));
    if (candidates.some(({ name }) => name === item.fields['System.State']) && more.length === 0) return;
    let refusal = new ServiceError(`Could not ${what}: its type has no ${categories.join(' or ')} state.`, 'rejected');
    for (const { name } of candidates) {
      try {
        const body = [...toPatch({ 'System.State': name }), ...more];
        await client.call({ method: 'PATCH', path: `wit/workitems/${id}`, body, what, needs: 'editWorkItems' });
        return;
      } catch (error) {
        if (!refused(error, 'rejected')) throw error;
        refusal = error;
      }
    }
    throw refusal;
  }

  function create(fields: Fields): Promise<WorkItem> {
    return client.call({
      method: 'POST',
      path: `wit/workitems/$${encodeURIComponent(workItemType)}`,
      body: toPatch(fields),
      once: true,
      what: `file a work item of type "${workItemType}" (the input \`workItemType\` can name another)`,
      needs: 'editWorkItems',
    });
  }

  /** The parts are Markdown. Each is rendered by itself, so that a code block that was cut short takes in no other. */
  function formUrl(draft: IssueDraft, parts: string[]): string {
    const fields = given({
      'System.Title': clip(draft.title, MAX_URL_TITLE_CHARS),
      'System.AreaPath': areaPath,
      'System.Tags': draft.labels.join('; '),
      [bodyField]: parts.map(toStoredHtml).join(''),
    });
    const query = new URLSearchParams(fields.map(([name, value]): [string, string] => [`[${name}]`, value]));
    return `${client.projectUrl}/_workitems/create/${encodeURIComponent(workItemType)}?${String(query).replaceAll('+', '%20')}`;
  }

  return {
    thread: (issue) => workItemThread(items, issue.number),

    reopen: (issue) => move(issue.number, ['Proposed', 'InProgress'], `reopen ${issue.label}`),

    async file(draft) {
      const fields = {
        'System.Title': clip(draft.title, MAX_TITLE_CHARS),
        'System.AreaPath': areaPath,
        [bodyField]: toStoredHtml(draft.body),
      };
      try {
        return await items.toIssue(await create({ ...fields, 'System.Tags': draft.labels.join('; ') }));
      } catch (error) {
        // A tag that nobody has used yet needs a permission of its own.
        if (!refused(error, 'permission') || !error.message.includes('TF401289')) throw error;
        return items.toIssue(await create(fields));
      }
    },

    closeAsDuplicate(issue, original) {
      const value = { rel: DUPLICATE_OF, url: `${client.collectionUrl}/_apis/wit/workItems/${original.number}` };
      const link = { op: 'add', path: '/relations/-', value };
      return move(issue.number, ['Removed', 'Completed'], `close ${issue.label} as a duplicate`, [link]);
    },

    newIssueUrl(draft) {
      const lines = draft.body.split('\n').filter((line) => !line.startsWith(MARKER_PREFIX));
      // The line with the fingerprint is what links later failures, so it stays whatever else is cut.
      const fingerprints = lines.filter((line) => /^`?dejafail: /.test(line));
      let kept = '';
      for (const line of lines.filter((other) => !fingerprints.includes(other))) {
        if (formUrl(draft, [(kept + line).trimEnd(), ...fingerprints]).length > MAX_URL_CHARS) break;
        kept += `${line}\n`;
      }
      return formUrl(draft, [kept.trimEnd(), ...fingerprints]);
    },
  };
}
