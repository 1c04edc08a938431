import { readArtifactFile } from '../evidence/archives/artifact-file.js';
import { decodeText } from '../model/decode.js';
import { messageOf, ServiceError, UsageError } from '../model/errors.js';
import { type Artifact, type ArtifactStore, REPORT_FILE } from '../model/host.js';
import type { Logger } from '../model/logger.js';
import { parseReport } from '../model/report-schema.js';
import { toRecords } from './from-report.js';
import type { JobRecord } from './record.js';
import type { HistoryStore } from './store.js';

export const MAX_STORED_REPORT_BYTES = 64 * 2 ** 20;
/** A fork chooses what it uploads, and must not be able to crowd everything else out of the store. */
const MAX_FORK_REPORT_BYTES = 4 * 2 ** 20;
const DOWNLOADS_AT_ONCE = 4;
/** A kill costs at most this many downloads, or this long. */
const SAVE_EVERY = { artifacts: 100, ms: 5000 };
const MAX_FAILED_DOWNLOADS = 8;

export interface ReportSource {
  /** Names the listing, under which the store notes how far it has read. */
  id: string;
  artifacts: ArtifactStore;
  runUrl: (runId: string) => string | null;
}

export function artifactKey({ runId, id }: Artifact): string {
  return `${runId}/${id}`;
}

/** Reads report artifacts into a store, a few at a time, and saves as it goes. */
export class Downloads {
  asked = 0;
  readonly added: JobRecord[] = [];
  readonly failures: ServiceError[] = [];
  private batch: Artifact[] = [];
  private unsaved: { records: JobRecord[]; artifacts: string[] } = { records: [], artifacts: [] };
  private savedAt = Date.now();

  constructor(
    private readonly store: HistoryStore,
    private readonly source: ReportSource,
    private readonly options: { temp: string; log: Logger },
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
      const maxBytes = artifact.fork ? MAX_FORK_REPORT_BYTES : MAX_STORED_REPORT_BYTES;
      const bytes = await readArtifactFile(artifacts, artifact, REPORT_FILE, { temp: this.options.temp, maxBytes });
      if (!bytes) throw new UsageError(`it holds no ${REPORT_FILE}`);
      const report = parseReport(decodeText(bytes), REPORT_FILE);
      for (const record of toRecords(report, { kind: 'artifact', artifact, runUrl })) this.unsaved.records.push(record);
    } catch (error) {
      const passing = asPassingFault(error);
      if (passing) return void this.failures.push(passing);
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
