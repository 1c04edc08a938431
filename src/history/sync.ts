import { ServiceError } from '../model/errors.js';
import { type Artifact, REPORT_ARTIFACT_PREFIX } from '../model/host.js';
import type { Logger } from '../model/logger.js';
import { count } from '../model/text.js';
import { DAY_MS, dayOf } from '../model/time.js';
import { artifactKey, Downloads, type ReportSource } from './downloads.js';
import type { JobRecord } from './record.js';
import type { HistoryStore } from './store.js';

/** Listings are not strictly in order of time: a long run's artifacts can show up behind those of later runs. */
const OVERLAP_MS = DAY_MS;
const TIME_IS_UP = Symbol('time is up');

export interface SyncOptions {
  temp: string;
  log: Logger;
  /** The most artifacts to download. */
  maxReports?: number;
  /** In epoch milliseconds. Older artifacts are left. */
  since?: number;
  /** List every artifact, not only those since the last complete sync. */
  full?: boolean;
  /**
   * How many artifacts it may list, and for how many milliseconds it may work. A listing always starts at the newest,
   * so what lies beyond reach would stay there: it is given up, lest every later sync pay for trying again.
   */
  reach?: { artifacts: number; ms: number };
}

export interface SyncResult {
  added: JobRecord[];
  /** Why some artifacts are left for the next sync; null if none is. */
  stopped: { kind: 'limit' | ServiceError['kind']; message: string } | null;
}

/** Reads the reports that the store lacks, newest first. A failing service ends it early, and what was read is kept. */
export async function syncReports(
  store: HistoryStore,
  source: ReportSource,
  options: SyncOptions,
): Promise<SyncResult> {
  const { log, maxReports = Number.POSITIVE_INFINITY, since = 0, reach } = options;
  const mark = options.full ? null : store.syncedUpTo(source.id);
  const readBefore = mark === null ? 0 : mark - OVERLAP_MS;
  const downloads = new Downloads(store, source, options);
  let [listed, newest, reached, lastAsked] = [0, 0, Date.now(), Date.now()];
  let stopped: SyncResult['stopped'] = null;
  try {
    for await (const artifact of within(reach?.ms, source.artifacts.search({}))) {
      if (artifact === TIME_IS_UP || listed++ === reach?.artifacts) {
        if (mark !== null && reached < mark) break;
        const fruitless = mark === null && Date.now() - lastAsked > (reach?.ms ?? 0) / 2;
        if (artifact === TIME_IS_UP && !fruitless)
          stopped = { kind: 'limit', message: 'Stopped at the limit of time.' };
        else log.warning(`Artifacts from before ${dayOf(reached)} are too far back to list, and are left out.`);
        break;
      }
      reached = artifact.createdAt ? Date.parse(artifact.createdAt) : reached;
      if (reached < Math.max(readBefore, since)) break;
      if (artifact.createdAt) newest = Math.max(newest, reached);
      log.progress(`${count(downloads.asked, 'report')} read, back to ${dayOf(reached)}`);
      if (!artifact.name.startsWith(REPORT_ARTIFACT_PREFIX) || store.hasRead(artifactKey(artifact))) continue;
      if (downloads.asked >= maxReports) {
        stopped = { kind: 'limit', message: `Stopped at the limit of ${count(maxReports, 'report')}.` };
        break;
      }
      await downloads.add(artifact);
      lastAsked = Date.now();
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
  return { added: downloads.added, stopped };
}

/** Azure DevOps can go through thousands of builds without yielding an artifact, so the clock cannot wait for one. */
async function* within(
  ms: number | undefined,
  listing: AsyncIterable<Artifact>,
): AsyncGenerator<Artifact | typeof TIME_IS_UP> {
  if (ms === undefined) return yield* listing;
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<typeof TIME_IS_UP>((resolve) => {
    timer = setTimeout(resolve, ms, TIME_IS_UP);
  });
  try {
    for (const iterator = listing[Symbol.asyncIterator](); ; ) {
      const next = await Promise.race([expiry, iterator.next()]);
      if (next === TIME_IS_UP) return yield next;
      if (next.done) return;
      yield next.value;
    }
  } finally {
    clearTimeout(timer);
  }
}
