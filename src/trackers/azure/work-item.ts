import type { AzureClient } from '../../hosts/azure-pipelines/client.js';
import type { Issue } from '../../model/tracker.js';
import { unescapeMarkdown } from './html-text.js';
import type { Attribute, Identity } from './identity.js';
import { fromStoredHtml } from './markers.js';

export const DUPLICATE_OF = 'System.LinkTypes.Duplicate-Reverse';
export const DESCRIPTION = 'System.Description';
export const REPRO_STEPS = 'Microsoft.VSTS.TCM.ReproSteps';
/** Where people paste a failure. A bug's form shows its repro steps, and not its description. */
const TEXT_FIELDS = ['Microsoft.VSTS.TCM.SystemInfo', 'Microsoft.VSTS.CMMI.Symptom', DESCRIPTION, REPRO_STEPS] as const;
const NOT_FIXED =
  /^(?:as designed|by design|cannot reproduce|copied to backlog|cut|deferred|not a bug|obsolete|rejected|w(?:ill no|on')t fix)$/i;

export interface WorkItem {
  id: number;
  fields: {
    'System.WorkItemType': string;
    'System.Title': string;
    'System.State': string;
    'System.Reason'?: string;
    'System.Tags'?: string;
    'System.CreatedBy'?: Identity;
    'System.ChangedDate': string;
    'System.CommentCount'?: number;
    'Microsoft.VSTS.Common.ResolvedReason'?: string;
    'Microsoft.VSTS.Common.ResolvedDate'?: string;
    'Microsoft.VSTS.Common.ClosedDate'?: string;
    'Microsoft.VSTS.Common.StateChangeDate'?: string;
  } & Partial<Record<(typeof TEXT_FIELDS)[number], string>>;
  multilineFieldsFormat?: Record<string, string>;
  relations?: { rel: string; url: string; attributes?: { resourceCreatedDate?: string } }[];
}

export interface State {
  name: string;
  category: 'Proposed' | 'InProgress' | 'Resolved' | 'Completed' | 'Removed';
}

/** Turns work items into issues. States are named by each project's process, so only their categories are used. */
export class WorkItems {
  private readonly statesByType = new Map<string, State[]>();

  constructor(
    readonly client: AzureClient,
    readonly attribute: Attribute,
  ) {}

  get(id: number): Promise<WorkItem | null> {
    const what = `read work item AB#${id}`;
    return this.client.find({
      path: `wit/workitems/${id}`,
      query: { $expand: 'relations' },
      what,
      needs: 'viewWorkItems',
    });
  }

  async statesOf(item: WorkItem): Promise<State[]> {
    const type = item.fields['System.WorkItemType'];
    const known = this.statesByType.get(type);
    if (known) return known;
    const answer = await this.client.find<{ value: State[] }>({
      path: `wit/workitemtypes/${encodeURIComponent(type)}/states`,
      what: `read the states of "${type}"`,
      needs: 'viewWorkItems',
    });
    this.statesByType.set(type, answer?.value ?? []);
    return answer?.value ?? [];
  }

  async toIssue(item: WorkItem): Promise<Issue> {
    const { fields } = item;
    const state = stateOf(item, await this.statesOf(item));
    const closedAt =
      fields['Microsoft.VSTS.Common.ResolvedDate'] ??
      fields['Microsoft.VSTS.Common.ClosedDate'] ??
      fields['Microsoft.VSTS.Common.StateChangeDate'] ??
      fields['System.ChangedDate'];
    return {
      number: item.id,
      url: `${this.client.projectUrl}/_workitems/edit/${item.id}`,
      label: `AB#${item.id}`,
      title: fields['System.Title'],
      body: bodyOf(item),
      ...(await this.attribute(fields['System.CreatedBy'])),
      state,
      labels: (fields['System.Tags'] ?? '').split(';').flatMap((tag) => tag.trim() || []),
      locked: false,
      commentCount: fields['System.CommentCount'] ?? 0,
      updatedAt: new Date(fields['System.ChangedDate']).toISOString(),
      closedAt: state === 'open' ? null : new Date(closedAt).toISOString(),
    };
  }
}

export function originalOf(item: WorkItem): number | null {
  const address = item.relations?.find(({ rel }) => rel === DUPLICATE_OF)?.url;
  return Number(address?.slice(address.lastIndexOf('/') + 1)) || null;
}

function stateOf(item: WorkItem, states: State[]): Issue['state'] {
  const { fields } = item;
  const category = states.find(({ name }) => name.toLowerCase() === fields['System.State'].toLowerCase())?.category;
  if (category === 'Proposed' || category === 'InProgress') return 'open';
  const reasons = [fields['System.Reason'] ?? '', fields['Microsoft.VSTS.Common.ResolvedReason'] ?? ''];
  if (originalOf(item) || reasons.includes('Duplicate')) return 'duplicate';
  // A state that the process no longer has must neither waive nor be reopened.
  const fixed =
    (category === 'Resolved' || category === 'Completed') && !reasons.some((reason) => NOT_FIXED.test(reason));
  return fixed ? 'completed' : 'not-planned';
}

function bodyOf({ fields, multilineFieldsFormat }: WorkItem): string {
  const texts = TEXT_FIELDS.map((name) => {
    const read = multilineFieldsFormat?.[name]?.toLowerCase() === 'markdown' ? unescapeMarkdown : fromStoredHtml;
    return read(fields[name] ?? '');
  });
  return [...new Set(texts.filter(Boolean))].join('\n\n');
}
