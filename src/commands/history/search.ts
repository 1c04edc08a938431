import type { HistoryFilter } from '../../history/filter.js';
import { jsonPatternsFor, searchHistory } from '../../history/search.js';
import { HistoryStore } from '../../history/store.js';
import { requireStore } from '../../history/store-files.js';
import type { Logger } from '../../model/logger.js';
import { HISTORY_JSON_VERSION, hitJson } from '../../render/history/causes-json.js';
import { renderHits } from '../../render/history/causes-text.js';
import { inertJson, inertText } from '../../render/inert-text.js';

export interface Listing {
  store: string;
  filter: HistoryFilter;
  /** The most causes to print. */
  limit: number;
  json: boolean;
  log: Logger;
}

/** Gives what to print. */
export function searchCommand(text: string, { store, filter, limit, json, log }: Listing): string {
  requireStore(store);
  const hits = searchHistory(HistoryStore.readFailed(store, log, jsonPatternsFor(text)), text, filter);
  const shown = hits.slice(0, limit);
  if (!json) return inertText(renderHits(shown, hits.length, text));
  const causes = shown.map((hit) => hitJson(hit, text));
  return `${inertJson({ schemaVersion: HISTORY_JSON_VERSION, total: hits.length, causes })}\n`;
}
