import { join } from 'node:path';
import type { Evidence } from '../evidence/find-evidence.js';
import { readJUnit } from '../evidence/junit/read-junit.js';
import type { LogFindings } from '../evidence/logs/read-logs.js';
import { createFailure, type Failure } from '../model/failure.js';
import type { Findings } from '../model/findings.js';
import type { LogWatcher } from '../model/log-watcher.js';
import { SILENT } from '../model/logger.js';
import type { TestCounts } from '../model/report.js';
import { count } from '../model/text.js';
import type { TriageOptions } from './options.js';

export interface Reading extends Findings {
  tests: TestCounts;
  /** The likeliest cause of a failed step, for when nothing else explains it. */
  stepFailure: Failure | null;
}

const DUMPING_SIGNAL = /^SIG(?:SEGV|ABRT|BUS|FPE|ILL)$/;
const NOTHING: Findings = { failures: [], warnings: [], gaps: [] };

async function readAllLogs(
  evidence: Evidence,
  watcher: LogWatcher,
  { outcome, log = SILENT }: TriageOptions,
): Promise<LogFindings> {
  if (evidence.logs.length === 0) return { ...NOTHING, likeliest: null, lastLines: '', shortfalls: [] };
  const { readLogs } = await import('../evidence/logs/read-logs.js');
  return readLogs(evidence.logs, { watcher, outcome, log });
}

async function readAllCores(
  dir: string,
  evidence: Evidence,
  daemons: readonly string[],
  { since, coreOptions, log = SILENT }: TriageOptions,
): Promise<Findings> {
  const { cores, backtraces, binaries } = evidence;
  if (cores.length === 0 && backtraces.length === 0 && !coreOptions) return NOTHING;
  const { readCores } = await import('../evidence/cores/read-cores.js');
  const workspaceFiles = (): string[] =>
    [evidence.tree, ...evidence.downloads].flatMap((tree) =>
      tree.folders.flatMap(({ path, files }) => files.map((name) => join(path, name))),
    );
  return readCores({ dir, cores, backtraces, binaries, workspaceFiles, daemons, since, options: coreOptions, log });
}

async function missingCoreAdvice(failures: readonly Failure[], { coreOptions }: TriageOptions): Promise<string[]> {
  if (!coreOptions?.system || coreOptions.ifNoCore || failures.some(({ source }) => source === 'core')) return [];
  if (!failures.some(({ crash }) => DUMPING_SIGNAL.test(crash?.signal ?? ''))) return [];
  const { whyNoCore } = await import('../evidence/cores/missing-core.js');
  return [`A process crashed and left no core. ${whyNoCore(coreOptions.coreLimit)}`];
}

/** A waiver of the failures that were read must not cover those that a log only counts or hints at. */
function unreadFailures(
  { shortfalls }: LogFindings,
  failures: readonly Failure[],
  stepFailure: Failure | null,
): string[] {
  const standsIn = stepFailure && failures.every(({ passedOnRetry }) => passedOnRetry) ? 1 : 0;
  return shortfalls.flatMap(({ path, line, text, missing, read }) => {
    const unread = missing - Math.max(0, failures.length - read) - standsIn;
    if (unread <= 0) return [];
    return `${path}:${line}: "${text}" shows ${count(unread, 'failure')} more than could be read. Have that tool write a JUnit report, or run it in a step of its own.`;
  });
}

function bareStepFailure(evidence: Evidence, surroundings: string): Failure {
  const advice = evidence.logs.length > 0 ? '' : ' Keep its output in a .log file to see the likeliest lines here.';
  return createFailure({
    source: 'job',
    message: `The test step failed, but no report, log or core shows why.${advice}`,
    surroundings,
  });
}

/** Reads every file that was found, and lets `watcher` see the logs on the way. */
export async function readEvidence(
  dir: string,
  evidence: Evidence,
  { watcher, daemons }: { watcher: LogWatcher; daemons: readonly string[] },
  options: TriageOptions,
): Promise<Reading> {
  const { outcome, repeatsAreRetries = false, log = SILENT } = options;
  const cores = await readAllCores(dir, evidence, daemons, options);
  const timed = cores.failures.length > 0 || evidence.logs.length > 0;
  const junit = readJUnit(evidence.junit, { repeatsAreRetries, timed, log });
  const logs = await readAllLogs(evidence, watcher, options);

  let failures = [...junit.failures, ...logs.failures, ...cores.failures];
  if (logs.failures.length > 0 || cores.failures.length > 0) {
    failures = (await import('./same-failure.js')).mergeSightings(failures);
  }
  const parts = [evidence, junit, logs, cores];
  const warnings = [...parts.flatMap((part) => part.warnings), ...junit.skippedFiles, ...evidence.missingReports];
  warnings.push(...(await missingCoreAdvice(failures, options)));
  const gaps = parts.flatMap((part) => part.gaps);
  // When the step failed, the report that we could not read may be the one that says why.
  if (outcome === 'failure') gaps.push(...junit.skippedFiles);
  // With no report at all where the user expects them, nothing shows that any test ran.
  if (outcome !== 'success' && evidence.junit.length === 0 && failures.length === 0)
    gaps.push(...evidence.missingReports);

  const nothingFound = [evidence.junit, evidence.logs, failures, warnings, gaps].every((list) => list.length === 0);
  if (nothingFound && !outcome)
    warnings.push('Found no JUnit report, log or core. Name them with the junit, logs or cores option.');
  const stepFailure = outcome === 'failure' ? (logs.likeliest ?? bareStepFailure(evidence, logs.lastLines)) : null;
  gaps.push(...unreadFailures(logs, failures, stepFailure));
  return { tests: junit.tests, failures, stepFailure, warnings, gaps };
}
