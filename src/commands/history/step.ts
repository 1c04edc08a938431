import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CARRIED_DIGEST, CARRIED_STORE, DASHBOARD_ARTIFACT } from '../../history/carried.js';
import { packStore, restoreStore } from '../../history/carry-forward.js';
import { makeDigest } from '../../history/flakiness/digest.js';
import { studyHistory } from '../../history/flakiness/evidence.js';
import { isFromFork, type JobRecord, timeOf, toReport } from '../../history/record.js';
import { HistoryStore } from '../../history/store.js';
import { syncReports } from '../../history/sync.js';
import { DEFAULT_DEADLINE_MS } from '../../hosts/deadline.js';
import { messageOf } from '../../model/errors.js';
import type { Artifact, Host } from '../../model/host.js';
import type { Run } from '../../model/report.js';
import { count } from '../../model/text.js';
import { DAY_MS } from '../../model/time.js';
import type { Tracker } from '../../model/tracker.js';
import type { PublishSettings } from '../../publish/settings.js';
import { repairTallies } from '../../publish/tally/repair.js';
import { renderDashboard } from '../../render/dashboard/dashboard.js';
import { renderHistorySummary } from '../../render/history/step-summary.js';

/** Half of the hourly requests that GitHub gives a repository's workflows. */
const DEFAULT_MAX_REPORTS = 500;
/** A hundred more requests. */
const MAX_ARTIFACTS_LISTED = 10_000;
/** A missed sighting is offered again for this long, in case the repair itself fails. */
const REPAIR_WINDOW_MS = 7 * DAY_MS;
/** For the digest, the dashboard and all copies of the store but one a week. */
const SHORT_RETENTION_DAYS = 8;
const SOURCE_ID = 'this repository';

export interface HistorySettings {
  maxReports?: number;
  /** For all requests of the step, in milliseconds. */
  apiTimeout?: number;
  dryRun?: boolean;
  publish: Partial<PublishSettings>;
  flakyLabel?: string;
}

/** `mode: history`. Throws if the store could not be carried forward; the last copy then stays the newest. */
export async function historyStep(host: Host, tracker: Tracker | null, settings: HistorySettings): Promise<void> {
  const { log, artifacts, run } = host;
  const { maxReports = DEFAULT_MAX_REPORTS, dryRun = false, flakyLabel } = settings;
  const temp = mkdtempSync(join(host.temp, 'dejafail-history-'));
  const store = HistoryStore.open(join(temp, 'store'), log);
  const { copy, syncedUpTo } = await restoreStore(store, artifacts, { temp, log }).catch((error: unknown) => {
    throw new Error(`The history store was left as it is. ${messageOf(error)}`, { cause: error });
  });
  store.add({ syncedUpTo });

  const source = { id: SOURCE_ID, artifacts, runUrl: (runId: string) => urlOfRun(run, runId) };
  // The other half of the time is for the uploads, without which the work would be lost.
  const reach = { artifacts: MAX_ARTIFACTS_LISTED, ms: (settings.apiTimeout ?? DEFAULT_DEADLINE_MS) / 2 };
  const { added, stopped } = await syncReports(store, source, { temp, log, maxReports, reach });
  const { records } = store;
  const remarks = [`Added ${count(added.length, 'report')}; the store holds ${count(records.length, 'report')}.`];
  if (stopped) remarks.push(`${stopped.message} The next run goes on from there.`);
  if (stopped && stopped.kind !== 'limit') log.warning(stopped.message);
  if (run.defaultBranch && run.branch !== run.defaultBranch) {
    log.warning(`Later runs will ignore this store: only one made on ${run.defaultBranch} is believed.`);
  }

  const causes = studyHistory(records);
  const keep = async (
    name: string,
    file: string,
    content: Buffer | string,
    retentionDays?: number,
  ): Promise<string> => {
    const folder = join(temp, name);
    mkdirSync(folder);
    writeFileSync(join(folder, file), content);
    if (dryRun) log.info(`Dry run: would upload the artifact ${name}.`);
    else await uploadUnlessThere(host, name, folder, retentionDays);
    return join(folder, file);
  };
  await keep(CARRIED_STORE.artifact, CARRIED_STORE.file, packStore(store, log), retentionAfter(copy));
  const digest = JSON.stringify(makeDigest(causes, Date.now()));
  await keep(CARRIED_DIGEST.artifact, CARRIED_DIGEST.file, digest, SHORT_RETENTION_DAYS);
  const dashboard = renderDashboard(records, causes, { flakyLabel });
  host.setOutput('dashboard', await keep(DASHBOARD_ARTIFACT, 'index.html', dashboard, SHORT_RETENTION_DAYS));

  if (tracker) {
    const reports = toRepair(records, added).map(toReport);
    const { repaired, warnings } = await repairTallies(reports, tracker, { ...settings.publish, dryRun, log });
    for (const warning of warnings) log.warning(warning);
    if (repaired) remarks.push(`Repaired ${count(repaired, 'tally', 'tallies')}.`);
  }
  log.info(remarks.join(' '));
  await host.writeSummary(renderHistorySummary(causes, remarks));
}

/** A re-run may be refused a name that its earlier attempt took. That copy then stands until the next run. */
async function uploadUnlessThere(host: Host, name: string, folder: string, retentionDays?: number): Promise<void> {
  const { artifacts, run, log } = host;
  const earlier = run.attempt > 1 ? await artifacts.list() : [];
  try {
    await artifacts.upload(name, folder, { retentionDays });
  } catch (error) {
    if (!earlier.some((artifact) => artifact.name === name) || !/already exists/.test(messageOf(error))) throw error;
    log.info(`An earlier attempt uploaded ${name}, so that copy stands until the next run.`);
  }
}

/** The first copy of each week is kept as long as the repository allows, and bridges a pause of the schedule. */
function retentionAfter(previous: Artifact | null): number | undefined {
  const weekOf = (time: number): number => Math.floor(time / (7 * DAY_MS));
  const sameWeek = weekOf(Date.parse(previous?.createdAt ?? '')) === weekOf(Date.now());
  return sameWeek ? SHORT_RETENTION_DAYS : undefined;
}

function toRepair(records: readonly JobRecord[], added: readonly JobRecord[]): JobRecord[] {
  const recent = records.filter((record) => (timeOf(record) ?? 0) > Date.now() - REPAIR_WINDOW_MS);
  return [...new Set([...added, ...recent])].filter(
    (record) => !isFromFork(record) && record.failures.some(({ issue }) => issue),
  );
}

/** Another run's address, in the form of this run's. */
function urlOfRun({ url }: Run, runId: string): string | null {
  const start = url?.match(/^.*(?:\/actions\/runs\/|[?&]buildId=)/)?.[0];
  return start ? start + encodeURIComponent(runId) : null;
}
