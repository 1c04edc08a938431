import { messageOf, ServiceError } from '../model/errors.js';
import type { Artifact, ArtifactStore } from '../model/host.js';
import type { Logger } from '../model/logger.js';
import { count } from '../model/text.js';
import { CARRIED_STORE, readCarried, trustedCopies } from './carried.js';
import { artifactKey, asPassingFault } from './downloads.js';
import { isFromFork } from './record.js';
import { decodeSegment, encodeSegment, type Segment } from './segment.js';
import { inOrderOfTime } from './sightings.js';
import type { HistoryStore } from './store.js';

export interface Restored {
  /** Null if no run has carried a store forward yet. */
  copy: Artifact | null;
  added: number;
  syncedUpTo: Segment['syncedUpTo'];
}

/**
 * Adds the newest copy that `mode: history` uploaded to `store`, and older ones too for as long as the newer are
 * damaged. Throws if the service fails, since starting afresh would bury the real store under an empty one.
 */
export async function restoreStore(
  store: HistoryStore,
  artifacts: ArtifactStore,
  { temp, log }: { temp: string; log: Logger },
): Promise<Restored> {
  let added = 0;
  let unreadable = false;
  for await (const copy of trustedCopies(artifacts, CARRIED_STORE)) {
    if (store.hasRead(artifactKey(copy)) && !store.isDamaged) return { copy, added, syncedUpTo: {} };
    const name = `The store artifact of run ${copy.runId}`;
    let bytes: Buffer | null = null;
    try {
      bytes = await readCarried(artifacts, copy, CARRIED_STORE, temp);
    } catch (error) {
      if (asPassingFault(error)) throw error;
      log.warning(`${name} cannot be read: ${messageOf(error)}`);
    }
    const segment = bytes?.length ? decodeSegment(bytes, name) : null;
    const whole = segment?.damaged === 0;
    const read = whole ? [...segment.artifacts, artifactKey(copy)] : [];
    added += store.add({ records: segment?.records, artifacts: read }).length;
    if (whole) return { copy, added, syncedUpTo: segment.syncedUpTo };
    unreadable = true;
    log.warning(`${name} is damaged. Looking for an older copy.`);
  }
  if (unreadable && !store.records.length) {
    const remedy = `To start afresh, delete the artifacts named ${CARRIED_STORE.artifact}.`;
    throw new ServiceError(`No copy of the history store can be read. ${remedy}`, 'rejected');
  }
  return { copy: null, added, syncedUpTo: {} };
}

/** The whole store as one file. Past `maxBytes`, reports of forks go first, and then the oldest. */
export function packStore(store: HistoryStore, log: Logger, maxBytes = CARRIED_STORE.maxBytes): Buffer {
  const { records, ...rest } = store.contents;
  const ordered = inOrderOfTime(records);
  let room = maxBytes - encodeSegment({ ...rest, records: [] }).length;
  const kept = new Set<string>();
  for (const record of [...ordered.filter(isFromFork), ...ordered.filter((r) => !isFromFork(r))].reverse()) {
    room -= Buffer.byteLength(`${JSON.stringify({ failed: record })}\n`);
    if (room < 0) break;
    kept.add(record.id);
  }
  if (kept.size < records.length) {
    log.warning(
      `The store is at its limit of ${count(maxBytes, 'byte')}, so ${count(records.length - kept.size, 'report')} of forks or old runs had to go. \`history sync\` keeps a local store with no limit.`,
    );
  }
  return encodeSegment({ ...rest, records: ordered.filter(({ id }) => kept.has(id)) });
}
