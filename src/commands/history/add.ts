import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_STORED_REPORT_BYTES } from '../../history/downloads.js';
import { toRecords } from '../../history/from-report.js';
import type { JobRecord } from '../../history/record.js';
import { HistoryStore } from '../../history/store.js';
import { decodeText } from '../../model/decode.js';
import { codeOf, messageOf, UsageError } from '../../model/errors.js';
import type { Logger } from '../../model/logger.js';
import { parseReport } from '../../model/report-schema.js';

const SAVE_EVERY_RECORDS = 2000;

export interface AddResult {
  added: number;
  alreadyThere: number;
  /** How many files could not be read. Each has had a warning. */
  refused: number;
}

/** Each path is a report, or a folder whose `.json` files are. One that cannot be read does not stop the rest. */
export function addReports(
  paths: readonly string[],
  { store: dir, defaultBranch, log }: { store: string; defaultBranch?: string; log: Logger },
): AddResult {
  const store = HistoryStore.open(dir, log);
  const result = { added: 0, alreadyThere: 0, refused: 0 };
  let unsaved: JobRecord[] = [];
  const save = (): void => {
    const added = store.add({ records: unsaved }).length;
    result.added += added;
    result.alreadyThere += unsaved.length - added;
    unsaved = [];
  };
  const orRefuse = <Item>(path: string, read: () => Item[]): Item[] => {
    try {
      return read();
    } catch (error) {
      result.refused++;
      const cause = codeOf(error) === 'ENOENT' ? 'no such file' : messageOf(error);
      log.warning(error instanceof UsageError ? error.message : `${path}: ${cause}. Check the path.`);
      return [];
    }
  };

  const files = paths.flatMap((path) => orRefuse(path, () => reportFiles(path)));
  for (const [index, file] of files.entries()) {
    log.progress(`Adding report ${index + 1} of ${files.length}`);
    const read = (): JobRecord[] => toRecords(parseReport(readText(file), file), { kind: 'file', defaultBranch });
    for (const record of orRefuse(file, read)) unsaved.push(record);
    if (unsaved.length >= SAVE_EVERY_RECORDS) save();
  }
  save();
  log.progress(null);
  return result;
}

function reportFiles(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const files = readdirSync(path, { withFileTypes: true }).flatMap(function walk(entry): string[] {
    const inner = join(entry.parentPath, entry.name);
    if (entry.isDirectory()) return readdirSync(inner, { withFileTypes: true }).flatMap(walk);
    return entry.isFile() && /\.json$/i.test(entry.name) ? [inner] : [];
  });
  if (!files.length) throw new UsageError(`${path}: the folder holds no .json file. Unzip downloaded artifacts first.`);
  return files.sort();
}

function readText(file: string): string {
  if (statSync(file).size > MAX_STORED_REPORT_BYTES) {
    throw new UsageError(
      `${file}: larger than the ${MAX_STORED_REPORT_BYTES / 2 ** 20} MiB that a report may be. Check the path.`,
    );
  }
  return decodeText(readFileSync(file));
}
