import { compatible, lacksDetail, sameStatement, statementOf, TestIndex } from '../evidence/logs/sameness.js';
import type { Failure } from '../model/failure.js';
import { baseName } from '../model/text.js';
import { reportsChild } from '../traces/child-failure.js';
import { isProgramFrame } from '../traces/gdb/stacks.js';

/** Frames of a printed stack that a core must have too. */
const FRAMES_COMPARED = 3;
/** Failures that say the same, which a nameless one is compared with. */
const MAX_COMPARED = 200;

/** How much of a log's statement a report must have, within the start of its text, to be of the same failure. */
const [SHARED_WORDS, MAX_COMPARED_LENGTH] = [0.75, 8000];

/** One entry of the result, and the logs in which it has been seen. */
interface Entry {
  failure: Failure;
  logs: Set<string>;
}

function saysLittle(failure: Failure): boolean {
  return lacksDetail(failure) || reportsChild(failure.message);
}

/** The report's entry stays, with whatever only the log knew. */
function joined(kept: Failure, seen: Failure): Failure {
  const fuller = (saysLittle(kept) && !saysLittle(seen)) || (kept.frames.length === 0 && seen.frames.length > 0);
  const { type, message, frames, trace } = fuller ? seen : kept;
  return {
    ...kept,
    type,
    message,
    frames,
    trace,
    test: kept.test ?? seen.test,
    output: kept.output || seen.output,
    crash: kept.crash ?? seen.crash,
    stoppedRun: kept.stoppedRun ?? seen.stoppedRun,
    passedOnRetry: kept.passedOnRetry && (kept.source === 'junit' || seen.passedOnRetry),
  };
}

/** A report and a console may word one failure differently. Two logs do not, and a waiver must not rest on it. */
function wordedApart(kept: Failure, seen: Failure): boolean {
  if (kept.source !== 'junit' || kept.passedOnRetry || seen.crash || !compatible(kept, seen)) return false;
  if (seen.frames.length === 0 && seen.message.startsWith('The test ended with: ')) return true;
  const words = statementOf(seen).match(/\w+/g) ?? [];
  const reported = new Set(`${kept.message} ${kept.trace.slice(0, MAX_COMPARED_LENGTH)}`.match(/\w+/g));
  return words.filter((word) => reported.has(word)).length >= words.length * SHARED_WORDS;
}

function programCalls({ frames }: Failure): string[] {
  return frames.filter(isProgramFrame).map((frame) => (frame.function ?? '').replace(/<.*/, ''));
}

/** Whether a core is of the crash, or of the test that never ended, that a log shows. */
function sameCrash(core: Failure, seen: Failure): boolean {
  if (!core.crash || core.unreadable) return false;
  const signals = [core.crash.signal, seen.crash?.signal];
  // A sanitizer aborts after its report, whatever the fault was.
  if (signals[0] && signals[1] && signals[0] !== signals[1] && !seen.message.includes('Sanitizer')) return false;
  const dumped = core.crash.threads.flatMap(({ frames }) =>
    frames.map((frame) => (frame.function ?? '').replace(/<.*/, '')),
  );
  const printed = seen.crash ? programCalls(seen).slice(0, FRAMES_COMPARED) : [];
  if (printed.length > 0) {
    const lines = [core, seen].map(({ frames }) => frames.find((frame) => frame.function === printed[0])?.line);
    return printed.every((name) => dumped.includes(name)) && (!lines[0] || !lines[1] || lines[0] === lines[1]);
  }
  const [, suite, name] = /\b(\w+)\.(\w+)(?:\/\w+)?$/.exec(seen.test ?? '') ?? [];
  if (
    (seen.crash || seen.frames.length === 0) &&
    seen.stoppedRun &&
    dumped.some((call) => call.endsWith(`${suite}_${name}_Test::TestBody`))
  )
    return true;
  if (!seen.crash || core.crash.hang) return false;
  const binaries = [core.crash.binary, seen.crash.binary].map((path) => path && baseName(path));
  const bare = seen.frames.length === 0 && !/\n|Assertion/.test(seen.message);
  return (bare || sameStatement(core, seen)) && (!binaries[0] || !binaries[1] || binaries[0] === binaries[1]);
}

/** The core's own words name the cause, so that its fingerprint is the same with or without a log. */
function withCore(core: Failure, seen: Failure): Failure {
  const crash = core.crash && {
    ...core.crash,
    privateText: `${core.crash.privateText}\n${seen.crash?.privateText ?? ''}`,
  };
  return {
    ...core,
    crash,
    test: core.test ?? seen.test,
    output: core.output || seen.trace,
    stoppedRun: core.stoppedRun ?? seen.stoppedRun,
  };
}

/**
 * One entry for a failure that was seen more than once: in a report and a log, in two logs, or as a core and in a log.
 * A test that failed in two ways keeps both, and every report's case and every core keeps its own entry.
 */
export function mergeSightings(failures: readonly Failure[]): Failure[] {
  const entries = new Map<Failure, Entry>();
  const byTest = new TestIndex<Entry>();
  const byStatement = new Map<string, Entry[]>();
  const cores: Entry[] = [];
  const keep = (failure: Failure): void => {
    const entry = { failure, logs: new Set(failure.source === 'log' ? [failure.evidence?.path ?? ''] : []) };
    entries.set(failure, entry);
    if (failure.source === 'core') cores.push(entry);
    if (failure.source === 'core' || failure.source === 'job') return;
    if (failure.test) byTest.add(failure.test, entry);
    if (!byStatement.get(statementOf(failure))?.push(entry)) byStatement.set(statementOf(failure), [entry]);
  };
  for (const failure of failures) if (failure.source !== 'log') keep(failure);

  const absorb = (
    seen: Failure,
    candidates: readonly Entry[],
    fits: (kept: Failure) => boolean,
    join = joined,
  ): boolean => {
    const log = seen.evidence?.path ?? '';
    // One log that shows two failures has seen two, however alike they are.
    const entry = candidates.find(({ failure, logs }) => !logs.has(log) && fits(failure));
    if (entry) Object.assign(entry, { failure: join(entry.failure, seen), logs: entry.logs.add(log) });
    return entry !== undefined;
  };
  const named = (seen: Failure): Entry[] => (seen.test ? byTest.find(seen.test) : []);
  const agrees = (seen: Failure) => (kept: Failure) => sameStatement(kept, seen) && compatible(kept, seen);
  // The surest pairs are made first, so that a looser one cannot take their place.
  const rest = failures
    .filter((seen) => seen.source === 'log' && !absorb(seen, named(seen), agrees(seen)))
    .filter(
      (seen) => !absorb(seen, named(seen), (kept) => saysLittle(kept) || saysLittle(seen) || wordedApart(kept, seen)),
    );
  for (const seen of rest) {
    const alike = lacksDetail(seen) ? [] : (byStatement.get(statementOf(seen)) ?? []).slice(0, MAX_COMPARED);
    // CTest's report names the program where its log names the test in it.
    const renamed = (kept: Failure): boolean =>
      !seen.test || !kept.test || (kept.source === 'junit' && kept.output.includes(seen.test));
    const merged =
      absorb(seen, cores, (core) => sameCrash(core, seen), withCore) ||
      absorb(seen, named(seen), (kept) => agrees(seen)(kept) || lacksDetail(kept) || lacksDetail(seen)) ||
      absorb(seen, alike, (kept) => renamed(kept) && compatible(kept, seen));
    if (!merged) keep(seen);
  }

  const kept = failures.flatMap((failure) => entries.get(failure)?.failure ?? []);
  // The likeliest lines of a log stand in only for a failure that nothing else shows.
  const isGuess = ({ source, evidence, stoppedRun }: Failure): boolean =>
    source === 'job' && evidence !== null && !stoppedRun;
  return kept.some((failure) => !isGuess(failure) && !failure.passedOnRetry)
    ? kept.filter((failure) => !isGuess(failure))
    : kept;
}
