import { matchesRun } from '../../history/filter.js';
import { type Pattern, studyHistory } from '../../history/flakiness/evidence.js';
import { HistoryStore } from '../../history/store.js';
import { requireStore } from '../../history/store-files.js';
import { causeJson, HISTORY_JSON_VERSION } from '../../render/history/causes-json.js';
import { renderCauses } from '../../render/history/causes-text.js';
import { inertJson, inertText } from '../../render/inert-text.js';
import type { Listing } from './search.js';

/** Gives what to print. The filter picks causes; their evidence always comes from the whole store. */
export function causesCommand(patterns: readonly Pattern[], { store, filter, limit, json, log }: Listing): string {
  requireStore(store);
  const causes = studyHistory(HistoryStore.open(store, log).records).filter(
    ({ evidence, verdict, sightings }) =>
      (!patterns.length || patterns.includes(evidence.pattern)) &&
      (!filter.verdicts?.length || filter.verdicts.includes(verdict)) &&
      sightings.some(({ record }) => matchesRun(record, filter)),
  );
  const shown = causes.slice(0, limit);
  if (!json) return inertText(renderCauses(shown, causes.length));
  return `${inertJson({ schemaVersion: HISTORY_JSON_VERSION, total: causes.length, causes: shown.map(causeJson) })}\n`;
}
