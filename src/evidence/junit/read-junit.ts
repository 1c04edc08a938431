import type { EvidenceFile, Findings } from '../../model/findings.js';
import type { Logger } from '../../model/logger.js';
import type { TestCounts } from '../../model/report.js';
import { readChunks } from '../chunks.js';
import { unreadable } from '../unreadable.js';
import { Allowance } from './allowance.js';
import { FOREIGN_FORMATS } from './foreign-formats.js';
import { type ReaderSettings, ReportReader } from './report-reader.js';
import { MAX_ELEMENT_BYTES, Splitter } from './splitter.js';

/** Strings of this size are collected with the young generation, which keeps memory flat on a huge report. */
const CHUNK_BYTES = 96 * 1024;

export interface JUnitSettings {
  repeatsAreRetries: boolean;
  /** Whether to work out when each failed test ran. Only cores and logs make that worth its cost. */
  timed: boolean;
  log: Logger;
}

export interface JUnitFindings extends Findings {
  tests: TestCounts;
  /** Warnings about files that hold no JUnit report. */
  skippedFiles: string[];
}

function notJUnit(root: string | null, blank: boolean): string {
  const format = FOREIGN_FORMATS.get(root ?? '');
  if (format) return `not a JUnit report (${format.name}). ${format.fix}`;
  if (blank) return 'not a JUnit report (the file is empty). Check that the test runner finished writing it.';
  return `not a JUnit report (${root ? `its root is <${root}>` : 'no XML elements'}). Narrow the junit glob to leave it out.`;
}

/** Reads one report from its bytes. What was read before a cut or an error is kept. */
export function readReport(name: string, chunks: Iterable<Buffer>, settings: ReaderSettings): JUnitFindings {
  const reader = new ReportReader(settings);
  const splitter = new Splitter(reader);
  let stoppedBy: string | null = null;
  let blank = true;
  try {
    for (const chunk of chunks) {
      blank &&= chunk.every((byte) => byte <= 0x20);
      if (splitter.write(chunk)) continue;
      stoppedBy = `${name}: one tag is over ${MAX_ELEMENT_BYTES / 2 ** 20} MiB, so the rest was not read. Shorten the failure's message.`;
      break;
    }
  } catch (error) {
    stoppedBy = unreadable(name, error);
  }
  const tagsWhole = splitter.end();
  const whole = reader.end() && tagsWhole;

  const gaps = reader.isJUnit ? [...reader.doubts].map((doubt) => `${name}: ${doubt}`) : [];
  if (stoppedBy) gaps.push(stoppedBy);
  else if (!whole && (reader.isJUnit || reader.root === null)) {
    gaps.push(
      `${name}: the report is cut off (truncated), so later tests are missing. Find out what stopped the test runner.`,
    );
  }
  const skippedFiles = reader.isJUnit || gaps.length > 0 ? [] : [`${name}: ${notJUnit(reader.root, blank)}`];
  return { ...reader.tally.finish(name), gaps, warnings: [], skippedFiles };
}

export function readJUnit(
  files: readonly EvidenceFile[],
  { repeatsAreRetries, timed, log }: JUnitSettings,
): JUnitFindings {
  const allowance = new Allowance();
  const reports = files.map(({ name, path, modified }, index) => {
    log.progress(`Reading report ${index + 1} of ${files.length}: ${name}`);
    return readReport(name, readChunks(path, CHUNK_BYTES), {
      repeatsAreRetries,
      written: timed ? modified : null,
      allowance,
    });
  });
  const sum = (key: keyof TestCounts): number => reports.reduce((total, { tests }) => total + tests[key], 0);
  return {
    tests: { total: sum('total'), failed: sum('failed'), skipped: sum('skipped'), flaky: sum('flaky') },
    failures: reports.flatMap((report) => report.failures),
    skippedFiles: reports.flatMap((report) => report.skippedFiles),
    warnings: [],
    gaps: [...reports.flatMap((report) => report.gaps), ...allowance.gaps()],
  };
}
