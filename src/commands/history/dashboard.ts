import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { studyHistory } from '../../history/flakiness/evidence.js';
import { HistoryStore } from '../../history/store.js';
import { requireStore } from '../../history/store-files.js';
import { messageOf, UsageError } from '../../model/errors.js';
import type { Logger } from '../../model/logger.js';
import { count } from '../../model/text.js';
import { renderDashboard } from '../../render/dashboard/dashboard.js';

export function dashboardCommand({
  store,
  out,
  title,
  log,
}: {
  store: string;
  out: string;
  title?: string;
  log: Logger;
}): void {
  requireStore(store);
  const { records } = HistoryStore.open(store, log);
  const causes = studyHistory(records);
  const html = renderDashboard(records, causes, { title });
  try {
    mkdirSync(dirname(out), { recursive: true });
    writeFileSync(out, html);
  } catch (error) {
    throw new UsageError(
      `Cannot write ${out}: ${messageOf(error)}. Give --out the path of a file, such as history.html.`,
    );
  }
  log.info(`Wrote ${out}: ${count(causes.length, 'cause')} from ${count(records.length, 'report')}.`);
}
