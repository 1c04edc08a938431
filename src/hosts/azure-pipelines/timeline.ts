import { ServiceError } from '../../model/errors.js';
import type { Job, JobDirectory } from '../../model/host.js';
import { buildUrl } from './builds.js';
import type { AzureClient } from './client.js';

export const MAX_LOG_BYTES = 4 * 1024 ** 3;
/** What a pipeline with no stages calls its only one. */
const IMPLICIT_STAGE = '__default';

/** A stage holds phases, a phase holds a job for each leg of its matrix, and a job holds tasks. */
export interface TimelineRecord {
  id: string;
  parentId: string | null;
  type: string;
  name: string;
  order?: number;
  attempt?: number;
  state: 'pending' | 'inProgress' | 'completed';
  result: 'succeeded' | 'succeededWithIssues' | 'failed' | 'canceled' | 'skipped' | 'abandoned' | null;
  startTime: string | null;
  finishTime: string | null;
  errorCount?: number;
  warningCount?: number;
  task?: { id: string } | null;
  log?: { id: number } | null;
}

export async function readTimeline(client: AzureClient, buildId: string): Promise<TimelineRecord[]> {
  const timeline = await client.call<{ records: TimelineRecord[] } | null>({
    path: `build/builds/${encodeURIComponent(buildId)}/timeline`,
    what: `read the timeline of build ${buildId}`,
    needs: 'viewBuilds',
  });
  return timeline?.records ?? [];
}

export async function saveRecordLog(
  client: AzureClient,
  buildId: string,
  record: Pick<TimelineRecord, 'name' | 'log'>,
  file: string,
): Promise<void> {
  const what = `read the log of "${record.name}"`;
  if (!record.log) throw new ServiceError(`Could not ${what}: its agent has not uploaded it.`, 'not-found');
  const address = client.url({ path: `build/builds/${encodeURIComponent(buildId)}/logs/${record.log.id}` });
  await client.download(address, file, { what, needs: 'viewBuilds', accept: 'text/plain', maxBytes: MAX_LOG_BYTES });
}

/** Two stages may each have a job of one name. */
export function jobName(stage: string | null | undefined, job: string): string {
  return stage && stage !== IMPLICIT_STAGE ? `${stage} / ${job}` : job;
}

function resultOf({ state, result }: TimelineRecord): Job['result'] {
  if (state !== 'completed') return 'running';
  if (result === 'succeeded' || result === 'succeededWithIssues') return 'success';
  if (result === 'skipped') return 'skipped';
  return result === 'canceled' ? 'cancelled' : 'failure';
}

export function timelineJobs(client: AzureClient): JobDirectory {
  const timelines = new Map<string, TimelineRecord[]>();
  return {
    async list(runId) {
      const records = await readTimeline(client, runId);
      timelines.set(runId, records);
      const byId = new Map<string | null | undefined, TimelineRecord>(records.map((record) => [record.id, record]));
      return records
        .filter((record) => record.type === 'Job')
        .map((record) => ({
          id: record.id,
          name: jobName(byId.get(byId.get(record.parentId)?.parentId)?.name, record.name),
          attempt: record.attempt ?? 1,
          result: resultOf(record),
          url: buildUrl(client, runId, record.id),
        }));
    },
    async saveLog(runId, job, file) {
      const records = timelines.get(runId) ?? (await readTimeline(client, runId));
      await saveRecordLog(client, runId, records.find((record) => record.id === job.id) ?? job, file);
    },
    async rerunFailed(runId) {
      await client.call({
        method: 'PATCH',
        path: `build/builds/${encodeURIComponent(runId)}`,
        query: { retry: true },
        body: {},
        once: true,
        what: `re-run the failed jobs of build ${runId}`,
        needs: 'queueBuilds',
      });
    },
  };
}
