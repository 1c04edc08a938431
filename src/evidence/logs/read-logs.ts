import { readFileSync } from 'node:fs';
import type { Failure } from '../../model/failure.js';
import type { EvidenceFile, Findings } from '../../model/findings.js';
import type { LogWatcher } from '../../model/log-watcher.js';
import type { Logger } from '../../model/logger.js';
import { baseName } from '../../model/text.js';

export interface LogOptions {
  watcher: LogWatcher | null;
  outcome?: 'success' | 'failure' | undefined;
  log: Logger;
}

export interface LogFindings extends Findings {
  likeliest: Failure | null;
}

export async function readLogs(files: readonly EvidenceFile[], { watcher }: LogOptions): Promise<LogFindings> {
  for (const file of files) {
    const watch = watcher?.watch({
      name: baseName(file.name).split('.')[0] ?? '',
      path: file.name,
      modified: file.modified,
    });
    for (const [i, text] of readFileSync(file.path, 'utf8').split('\n').entries()) watch?.line({ text, number: i + 1 });
    watch?.end(true);
  }
  return { failures: [], warnings: [], gaps: [], likeliest: null };
}
