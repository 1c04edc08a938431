import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { restoreStore } from '../../history/carry-forward.js';
import { HistoryStore } from '../../history/store.js';
import { type SyncOptions, syncReports } from '../../history/sync.js';
import { ServiceError } from '../../model/errors.js';
import { count } from '../../model/text.js';
import { openSource, type SourceFlags } from './source.js';

export type SyncFlags = SourceFlags & Omit<SyncOptions, 'temp'> & { store: string };

/** False if the service stopped it early. What was read is kept either way. */
export async function syncCommand(flags: SyncFlags): Promise<boolean> {
  const { log } = flags;
  const source = await openSource(flags, process.env, log);
  const store = HistoryStore.open(flags.store, log);
  const temp = mkdtempSync(join(tmpdir(), 'dejafail-sync-'));
  try {
    // One download in place of thousands, and the only way to reports whose own artifacts have expired.
    const restored = await restoreStore(store, source.artifacts, { temp, log }).catch((error: unknown) => {
      if (!(error instanceof ServiceError) || error.kind !== 'rejected') throw error;
      log.warning(error.message);
    });
    if (restored?.added)
      log.info(`Took ${count(restored.added, 'report')} from the store that \`mode: history\` keeps.`);

    const { added, stopped } = await syncReports(store, source, { ...flags, temp });
    log.info(`Added ${count(added.length, 'report')}; ${flags.store} holds ${count(store.records.length, 'report')}.`);
    if (stopped) log.warning(`${stopped.message} Run it again to go on from here.`);
    return !stopped || stopped.kind === 'limit';
  } finally {
    rmSync(temp, { recursive: true, force: true });
  }
}
