import { readFile, stat } from 'node:fs/promises';
import { decodeText } from '../model/decode.js';
import { codeOf, messageOf, UsageError } from '../model/errors.js';
import type { Report } from '../model/report.js';
import { MAX_REPORT_BYTES, parseReport } from '../model/report-schema.js';
import { mergeReports, withGaps } from '../triage/merge/merge.js';

async function readReport(path: string): Promise<Report> {
  let bytes: Buffer;
  try {
    if ((await stat(path)).size > MAX_REPORT_BYTES) throw new Error(`it is over ${MAX_REPORT_BYTES / 2 ** 20} MiB`);
    bytes = await readFile(path);
  } catch (error) {
    const cause = { ENOENT: 'no such file', EISDIR: 'it is a folder' }[codeOf(error) ?? ''] ?? messageOf(error);
    throw new UsageError(`${path}: cannot be read (${cause}). Name the files that \`dejafail triage --json\` wrote.`);
  }
  return parseReport(decodeText(bytes), path);
}

/** A file that cannot be read blocks, and the others are still merged. If none can be, it throws a UsageError. */
export async function mergeFiles(paths: readonly string[]): Promise<Report> {
  const reports: Report[] = [];
  const problems: string[] = [];
  for (const path of new Set(paths)) {
    try {
      reports.push(await readReport(path));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      problems.push(error.message);
    }
  }
  if (reports.length === 0) throw new UsageError(problems.join('\n'));
  return withGaps(mergeReports(reports), problems.sort());
}
