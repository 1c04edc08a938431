import { existsSync, renameSync, rmSync } from 'node:fs';
import type { Logger } from '../model/logger.js';
import { count } from '../model/text.js';
import type { JobRecord } from './record.js';
import { decodeSegment, END_OF_FAILED, encodeSegment, type Segment } from './segment.js';
import { listSegments, readSegment, removeAbandonedWrites, writeSegment } from './store-files.js';

/** With more files than this, the small ones are merged. */
const MAX_SEGMENTS = 32;
/** A file this large is left as it is, so that merging never rewrites the whole of a large store. */
const SETTLED_SEGMENT_BYTES = 32 * 2 ** 20;

/**
 * A folder of files that never change once written. A change adds a file, and a merge adds one before it removes any,
 * so a process that is killed, or two that run at once, can leave a record twice but never lose one.
 */
export class HistoryStore {
  private readonly byId = new Map<string, JobRecord>();
  private readonly artifacts = new Set<string>();
  private readonly synced = new Map<string, number>();
  /** The files that may be merged, with what each holds. */
  private readonly small = new Map<string, Segment>();
  private readonly damaged = new Set<string>();

  private constructor(readonly dir: string) {}

  static open(dir: string, log: Logger): HistoryStore {
    const store = new HistoryStore(dir);
    store.load(log);
    return store;
  }

  /** Only the records with a failure whose JSON matches all `patterns`, which is much quicker than `open`. */
  static readFailed(dir: string, log: Logger, patterns: readonly RegExp[] = []): JobRecord[] {
    const store = new HistoryStore(dir);
    store.load(log, patterns);
    return store.records;
  }

  get records(): JobRecord[] {
    return [...this.byId.values()];
  }

  get contents(): Segment {
    return { records: this.records, artifacts: [...this.artifacts], syncedUpTo: Object.fromEntries(this.synced) };
  }

  get isDamaged(): boolean {
    return this.damaged.size > 0;
  }

  hasRead(artifact: string): boolean {
    return this.artifacts.has(artifact);
  }

  /** After damage nothing counts as complete, so that a sync finds what was lost. */
  syncedUpTo(source: string): number | null {
    return this.isDamaged ? null : (this.synced.get(source) ?? null);
  }

  /** Writes what is new in one step, and gives the records that were. */
  add({ records = [], artifacts = [], syncedUpTo = {} }: Partial<Segment>): JobRecord[] {
    const fresh: Segment = {
      records: [...new Map(records.filter(({ id }) => !this.byId.has(id)).map((r) => [r.id, r])).values()],
      artifacts: artifacts.filter((artifact) => !this.artifacts.has(artifact)),
      syncedUpTo: Object.fromEntries(
        Object.entries(syncedUpTo).filter(([source, time]) => time > (this.synced.get(source) ?? 0)),
      ),
    };
    if (fresh.records.length || fresh.artifacts.length || Object.keys(fresh.syncedUpTo).length) {
      this.write(fresh);
      if (this.small.size > MAX_SEGMENTS) this.mergeSmall();
      removeAbandonedWrites(this.dir);
    }
    return fresh.records;
  }

  /** Rewrites what is left of damaged files, and keeps the originals beside them as `*.damaged`. */
  setDamageAside(): void {
    if (this.isDamaged) this.mergeSmall();
  }

  private load(log: Logger, failedWith?: readonly RegExp[]): void {
    const tried = new Set<string>();
    // Another process may merge files while they are being read; the merged file then shows in the next listing.
    for (let paths = listSegments(this.dir); paths.length; paths = listSegments(this.dir)) {
      const unread = paths.filter((path) => !tried.has(path));
      if (!unread.length) return;
      for (const path of unread) {
        tried.add(path);
        const bytes = readSegment(path, failedWith && END_OF_FAILED);
        if (!bytes) continue;
        const segment = decodeSegment(bytes, path, failedWith);
        this.take(path, segment, segment.damaged ? 0 : bytes.length);
        if (!segment.damaged) continue;
        this.damaged.add(path);
        log.warning(
          `${path}: skipped ${count(segment.damaged, 'damaged line')}. The rest was read; \`history sync\` fetches lost reports again while their artifacts last.`,
        );
      }
    }
  }

  private write(segment: Segment): void {
    const bytes = encodeSegment(segment);
    this.take(writeSegment(this.dir, bytes), segment, bytes.length);
  }

  private take(path: string, segment: Segment, size: number): void {
    for (const record of segment.records) if (!this.byId.has(record.id)) this.byId.set(record.id, record);
    for (const artifact of segment.artifacts) this.artifacts.add(artifact);
    for (const [source, time] of Object.entries(segment.syncedUpTo)) {
      this.synced.set(source, Math.max(time, this.synced.get(source) ?? 0));
    }
    if (size < SETTLED_SEGMENT_BYTES) this.small.set(path, segment);
  }

  private mergeSmall(): void {
    const paths = [...this.small.keys()];
    const parts = [...this.small.values()];
    const ids = new Set(parts.flatMap(({ records }) => records.map(({ id }) => id)));
    this.small.clear();
    this.write({
      records: [...ids].flatMap((id) => this.byId.get(id) ?? []),
      artifacts: [...new Set(parts.flatMap(({ artifacts }) => artifacts))],
      syncedUpTo: Object.fromEntries(this.synced),
    });
    for (const path of paths) {
      if (this.damaged.delete(path) && existsSync(path)) renameSync(path, `${path}.damaged`);
      else rmSync(path, { force: true });
    }
  }
}
