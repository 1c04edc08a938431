import { readArtifactFile } from '../evidence/archives/artifact-file.js';
import { decodeText } from '../model/decode.js';
import { messageOf, ServiceError, UsageError } from '../model/errors.js';
import { type Artifact, type ArtifactStore, REPORT_ARTIFACT_PREFIX, REPORT_FILE } from '../model/host.js';
import type { Logger } from '../model/logger.js';
import { parseReport } from '../model/report-schema.js';
import { count } from '../model/text.js';
import { toRecords } from './from-report.js';
import type { JobRecord } from './record.js';
import type { HistoryStore } from './store.js';

export const MAX_REPORT_BYTES = 64 * 2 ** 20;
/** A fork chooses what it uploads, and must not be able to crowd everything else out of the store. */
export const MAX_FORK_REPORT_BYTES = 4 * 2 ** 20;
const DOWNLOADS_AT_ONCE = 4;
/** A kill costs at most this many downloads, or this long. */
const SAVE_EVERY = { artifacts: 100, ms: 5000 };
/** Listings are not strictly in order of time: a long run's artifacts can show up behind those of later runs. */
const OVERLAP_MS = 86_400_000;
const MAX_FAILED_DOWNLOADS = 8;

export interface ReportSource {
  /** Names the listing, under which the store notes how far it has read. */
  id: string;
  artifacts: ArtifactStore;
  runUrl: (runId: string) => string | null;
}

export interface SyncOptions {
  temp: string;
  log: Logger;
  /** The most artifacts to download. */
  maxReports?: number;
  /** In epoch milliseconds. Older artifacts are left. */
  since?: number;
  /** List every artifact, not only those since the last complete sync. */
  full?: boolean;
}

export interface SyncResult {
  added: JobRecord[];
  /** Artifacts that held no usable report. They are not tried again. */
  unusable: number;
  /** Why some artifacts are left for the next sync; null if none is. */
  stopped: { kind: 'limit' | ServiceError['kind']; message: string } | null;
}

/** Azure DevOps numbers artifacts within a build. */
export function artifactKey({ runId, id }: Artifact): string {
  return `${runId}/${id}`;
}

/** Reads the reports that the store lacks, newest first, and saves as it goes. A failing service ends it early. */
export async function syncReports(
  store: HistoryStore,
  source: ReportSource,
  options: SyncOptions,
): Promise<SyncResult> {
  const { log, maxReports = Number.POSITIVE_INFINITY, since = 0 } = options;
  const mark = options.full ? null : store.syncedUpTo(source.id);
  const readBefore = mark === null ? 0 : mark - OVERLAP_MS;
  const downloads = new Downloads(store, source, options);
  let newest = 0;
  let stopped: SyncResult['stopped'] = null;
  try {
    for await (const artifact of source.artifacts.search({})) {
      const created = artifact.createdAt ? Date.parse(artifact.createdAt) : null;
      if (created !== null && created < Math.max(readBefore, since)) break;
      newest = Math.max(newest, created ?? 0);
      log.progress(`${count(downloads.asked, 'report')} read, back to ${artifact.createdAt?.slice(0, 10) ?? '?'}`);
      if (!artifact.name.startsWith(REPORT_ARTIFACT_PREFIX) || store.hasRead(artifactKey(artifact))) continue;
      if (downloads.asked >= maxReports) {
        stopped = { kind: 'limit', message: `Stopped at the limit of ${count(maxReports, 'report')}.` };
        break;
      }
      await downloads.add(artifact);
    }
    await downloads.finishBatch();
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    stopped = { kind: error.kind, message: error.message };
  } finally {
    log.progress(null);
    downloads.save();
  }
  const [failure] = downloads.failures;
  stopped ??= failure ? { kind: failure.kind, message: failure.message } : null;
  if (!stopped && since <= readBefore) {
    store.add({ syncedUpTo: { [source.id]: newest } });
    store.setDamageAside();
  }
  return { added: downloads.added, unusable: downloads.unusable, stopped };
}

class Downloads {
  asked = 0;
  unusable = 0;
  readonly added: JobRecord[] = [];
  readonly failures: ServiceError[] = [];
  private batch: Artifact[] = [];
  private unsaved: { records: JobRecord[]; artifacts: string[] } = { records: [], artifacts: [] };
  private savedAt = Date.now();

  constructor(
    private readonly store: HistoryStore,
    private readonly source: ReportSource,
    private readonly options: SyncOptions,
  ) {}

  async add(artifact: Artifact): Promise<void> {
    this.asked++;
    this.batch.push(artifact);
    if (this.batch.length >= DOWNLOADS_AT_ONCE) await this.finishBatch();
  }

  /** Throws a ServiceError when asking again would not help. */
  async finishBatch(): Promise<void> {
    await Promise.all(this.batch.splice(0).map((artifact) => this.read(artifact)));
    if (this.unsaved.artifacts.length >= SAVE_EVERY.artifacts || Date.now() - this.savedAt > SAVE_EVERY.ms) this.save();
    const refusal = this.failures.find(({ kind }) => kind === 'rate-limit' || kind === 'permission');
    if (refusal || this.failures.length >= MAX_FAILED_DOWNLOADS) throw refusal ?? this.failures.at(-1);
  }

  save(): void {
    for (const record of this.store.add(this.unsaved)) this.added.push(record);
    this.unsaved = { records: [], artifacts: [] };
    this.savedAt = Date.now();
  }

  private async read(artifact: Artifact): Promise<void> {
    const { artifacts, runUrl } = this.source;
    const name = `artifact "${artifact.name}" of run ${artifact.runId}`;
    try {
      const maxBytes = artifact.fork ? MAX_FORK_REPORT_BYTES : MAX_REPORT_BYTES;
      const bytes = await readArtifactFile(artifacts, artifact, REPORT_FILE, { temp: this.options.temp, maxBytes });
      if (!bytes) throw new UsageError(`it holds no ${REPORT_FILE}`);
      const report = parseReport(decodeText(bytes), REPORT_FILE);
      for (const record of toRecords(report, { kind: 'artifact', artifact, runUrl })) this.unsaved.records.push(record);
    } catch (error) {
      const passing = asPassingFault(error);
      if (passing) return void this.failures.push(passing);
      this.unusable++;
      this.options.log.warning(`Skipped ${name}: ${messageOf(error)}`);
    }
    this.unsaved.artifacts.push(artifactKey(artifact));
  }
}

/** A fault of the service or of this machine, as opposed to one of the artifact, which is there to stay. */
export function asPassingFault(error: unknown): ServiceError | null {
  if (error instanceof ServiceError) return error.kind === 'not-found' || error.kind === 'rejected' ? null : error;
  return error instanceof Error && 'syscall' in error ? new ServiceError(error.message, 'unavailable') : null;
}
