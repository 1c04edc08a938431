import { UsageError } from '../model/errors.js';
import type { JobRecord } from './record.js';

const STORE_VERSION = 1;
const FORMAT = 'dejafail-history';
const NEWLINE = 0x0a;
const HEADER = `${JSON.stringify({ format: FORMAT, version: STORE_VERSION })}\n`;
/** Records with a failure come first, so a search can stop reading here. */
export const END_OF_FAILED = '\n{"passed":';

/** What one file of a store holds. */
export interface Segment {
  records: JobRecord[];
  /** The artifacts that have been read, as `run/artifact`. */
  artifacts: string[];
  /** For each source, the time in epoch milliseconds up to which all its artifacts have been read. */
  syncedUpTo: Record<string, number>;
}

/** One line of a segment. */
interface Line {
  failed?: JobRecord;
  passed?: JobRecord;
  artifacts?: string[];
  syncedUpTo?: Record<string, number>;
}

/** A header, then one JSON object a line, so that damage to a line costs only that line. */
export function encodeSegment({ records, artifacts, syncedUpTo }: Segment): Buffer {
  const lines: Line[] = [
    ...records.filter(({ failures }) => failures.length).map((failed) => ({ failed })),
    ...records.filter(({ failures }) => !failures.length).map((passed) => ({ passed })),
  ];
  // Last, so that a file that is cut off never claims reports that it has lost.
  if (artifacts.length) lines.push({ artifacts });
  if (Object.keys(syncedUpTo).length) lines.push({ syncedUpTo });
  return Buffer.concat([Buffer.from(HEADER), ...lines.map((line) => Buffer.from(`${JSON.stringify(line)}\n`))]);
}

export interface DecodedSegment extends Segment {
  /** How many lines could not be read. */
  damaged: number;
}

/**
 * Parses only the lines that match all `patterns`.
 * Throws a UsageError only for a later version of the format, which must be neither misread nor rewritten.
 */
export function decodeSegment(bytes: Buffer, name: string, patterns: readonly RegExp[] = []): DecodedSegment {
  const segment: DecodedSegment = { records: [], artifacts: [], syncedUpTo: {}, damaged: 0 };
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(NEWLINE, start);
    if (end < 0) end = bytes.length;
    const text = bytes.toString('utf8', start, end).trim();
    if (start > 0 && patterns.some((pattern) => !pattern.test(text))) continue;
    if (text && !readLine(text, segment, name)) segment.damaged++;
  }
  // Whatever was lost can then be fetched again.
  return segment.damaged ? { ...segment, artifacts: [], syncedUpTo: {} } : segment;
}

function readLine(text: string, segment: Segment, name: string): boolean {
  let line: (Line & { format?: string; version?: number }) | null;
  try {
    line = JSON.parse(text);
  } catch {
    return false;
  }
  if (line?.format === FORMAT) {
    if (line.version === STORE_VERSION) return true;
    throw new UsageError(
      `${name} is a history store of version ${line.version}, and this Dejafail reads version ${STORE_VERSION}. Upgrade Dejafail.`,
    );
  }
  const record = line?.failed ?? line?.passed;
  if (record && isWhole(record)) segment.records.push(record);
  else if (Array.isArray(line?.artifacts)) segment.artifacts = segment.artifacts.concat(line.artifacts);
  else if (line?.syncedUpTo) Object.assign(segment.syncedUpTo, line.syncedUpTo);
  else return false;
  return true;
}

/** Records are validated on their way in. This only tells a damaged line, without the cost of loading a schema. */
function isWhole({ id, run, tests, failures, incomplete }: JobRecord): boolean {
  return (
    typeof id === 'string' &&
    (run === null || typeof run?.job === 'string') &&
    typeof tests?.total === 'number' &&
    Array.isArray(incomplete) &&
    Array.isArray(failures) &&
    failures.every(
      (failure) =>
        Array.isArray(failure?.frames) &&
        Array.isArray(failure.proof) &&
        [failure.cause, failure.fingerprint, failure.signature, failure.message, failure.trace].every(isText),
    )
  );
}

function isText(value: unknown): boolean {
  return typeof value === 'string';
}
