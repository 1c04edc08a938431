import { messageOf } from '../../model/errors.js';
import { createFailure, type Failure } from '../../model/failure.js';
import type { EvidenceFile, Findings } from '../../model/findings.js';
import type { LogWatcher } from '../../model/log-watcher.js';
import type { Logger } from '../../model/logger.js';
import { baseName, count } from '../../model/text.js';
import { readChunks, readHead } from '../chunks.js';
import { unreadable } from '../unreadable.js';
import { Audit, type Shortfall } from './audit.js';
import { LogReading } from './log-reading.js';
import { Excerpt } from './scan/excerpt.js';
import { createScanBuffer, MAX_LINE_BYTES, Scanner } from './scan/scanner.js';
import { WatchedLog } from './scan/watched-log.js';
import { MAX_FAILURES_PER_LOG } from './test-failures.js';

export interface LogOptions {
  watcher: LogWatcher | null;
  outcome?: 'success' | 'failure' | undefined;
  log: Logger;
  /** The size in which files are read. It changes no result. */
  chunkBytes?: number;
}

export interface LogFindings extends Findings {
  /** The lines that most likely say why the step failed, for when nothing else does. */
  likeliest: Failure | null;
  /** Where no line is likely: how a named log ends. */
  lastLines: string;
  /** Logs that tell of more failures than the `read` that they gave. A report or another log may have the rest. */
  shortfalls: (Shortfall & { path: string; read: number })[];
}

/** Build systems write their probes here, which are meant to fail and to crash. */
const PROBE_LOG = /^(?:config\.log|CMake(?:Error|Output)\.log|meson-log\.txt)$/;

/** With no log named, this many of the newest are searched for the likeliest lines. */
const MAX_CONSULTED_LOGS = 20;
const UNPACKED_CHUNK_BYTES = 256 * 1024;

async function* chunksOf(path: string, chunkBytes: number | undefined): AsyncGenerator<Iterable<Buffer>> {
  const head = readHead(path, 2);
  if (head[0] !== 0x1f || head[1] !== 0x8b) return yield readChunks(path, chunkBytes);
  const [{ createReadStream }, { createGunzip }, { pipeline }] = await Promise.all([
    import('node:fs'),
    import('node:zlib'),
    import('node:stream'),
  ]);
  // The pipeline hands any error to the stream that is read here.
  for await (const chunk of pipeline(
    createReadStream(path),
    createGunzip({ chunkSize: UNPACKED_CHUNK_BYTES }),
    () => {},
  ))
    yield [chunk];
}

/** A discovered log may be any program's, so its lines are shown but do not name the cause. */
function asHint({ trace, evidence }: Failure): Failure {
  const message =
    'The test step failed. These lines of a discovered log may say why; name the log to have them linked.';
  return createFailure({ source: 'job', message, trace, evidence });
}

/** Reads each log once, for its failures and for the lines that `watcher` asks for. */
export async function readLogs(
  files: readonly EvidenceFile[],
  { watcher, outcome, log, chunkBytes }: LogOptions,
): Promise<LogFindings> {
  const findings: LogFindings = {
    failures: [],
    warnings: [],
    gaps: [],
    likeliest: null,
    lastLines: '',
    shortfalls: [],
  };
  const buffer = createScanBuffer();
  const unnamed = outcome === 'failure' && !files.some(({ named }) => named);
  const consulted = new Set(
    unnamed ? files.toSorted((a, b) => b.modified - a.modified).slice(0, MAX_CONSULTED_LOGS) : [],
  );
  let [bestScore, failed] = [0, false];

  async function scan(file: EvidenceFile, reading: LogReading): Promise<void> {
    const watch = watcher?.watch({
      name: baseName(file.name).split('.')[0] ?? '',
      path: file.name,
      modified: file.modified,
    });
    const probes = !file.named && PROBE_LOG.test(baseName(file.name));
    const excerpt = new Excerpt(
      file.named || consulted.has(file),
      (lines, before) => probes || reading.read(lines, before),
    );
    let scanner: Scanner | undefined;
    let complete = true;
    try {
      scanner = new Scanner(buffer, new WatchedLog(file, excerpt, watch ?? null));
      for await (const chunks of chunksOf(file.path, chunkBytes)) for (const chunk of chunks) scanner.push(chunk);
    } catch (error) {
      if (!(error instanceof Error && 'code' in error)) throw error;
      complete = false;
      const damaged = String(error.code).startsWith('Z_');
      const problem = damaged
        ? `${file.name}: cannot be unpacked (${messageOf(error)}). Keep the whole file.`
        : unreadable(file.name, error);
      (file.named ? findings.gaps : findings.warnings).push(problem);
    }
    scanner?.end();
    const overlong = scanner?.overlongLine ?? null;
    if (overlong !== null) {
      findings.warnings.push(
        `${file.name}:${overlong}: a line is longer than ${MAX_LINE_BYTES / 2 ** 20} MiB, and was read in pieces. Keep data dumps out of the log.`,
      );
    }
    watch?.end(complete && overlong === null);
  }

  for (const file of files) {
    log.progress(`Reading ${file.name}`);
    const mayHaveFailed = outcome === 'failure' || (file.named && outcome === undefined);
    const audit = mayHaveFailed ? new Audit() : undefined;
    const reading = new LogReading(file.name, { named: file.named, outcome, consulted: consulted.has(file) }, audit);
    await scan(file, reading);
    const { failures, unexplainedStops } = reading.finish();
    for (const failure of failures) findings.failures.push(failure);
    if (reading.overflowed || audit?.overflowed)
      findings.gaps.push(
        `${file.name}: has more than ${count(MAX_FAILURES_PER_LOG, 'failure')}, and the rest were not read. Split the job.`,
      );
    for (const reason of mayHaveFailed ? unexplainedStops : [])
      findings.gaps.push(`${file.name}: the run stopped early, so some tests may not have run: ${reason}.`);
    const shortfall = audit?.finish();
    if (shortfall) findings.shortfalls.push({ ...shortfall, path: file.name, read: failures.length });
    failed ||= reading.failed;
    findings.lastLines = reading.lastLines || findings.lastLines;
    // Of several logs, the one that holds the failed step is the job's own.
    const score = reading.guess ? reading.guess.score + (reading.failed && reading.guess.score > 10 ? 100 : 0) : 0;
    if (reading.guess && score > bestScore) [findings.likeliest, bestScore] = [reading.guess.failure, score];
  }
  if (unnamed && findings.likeliest) findings.likeliest = asHint(findings.likeliest);
  // Nobody said how the step ended, but its log does.
  if (
    failed &&
    outcome === undefined &&
    findings.likeliest &&
    findings.failures.every(({ passedOnRetry }) => passedOnRetry)
  ) {
    findings.failures.push(findings.likeliest);
  }
  return findings;
}
