import { endedDuring } from '../../../model/failure.js';
import { rust } from '../../../traces/rust.js';
import { endOfBlock, findLastLine, findLine } from '../../../traces/trace.js';
import { NEXTEST, NEXTEST_NEEDLES, NEXTEST_RUN, withNextest } from './nextest.js';
import { anyOf, brief, MAX_BODY_LINES, matching, type Runner, type Sighting, type Span, type Stop } from './runner.js';
import { SECOND_HAND, statement } from './rust-statement.js';

const PROGRESS = /^\s*test (\S+|\S.* \(line \d+\))(?: - should panic| - compile(?: fail)?)? \.\.\. FAILED/;
const HEADER = /^\s*-{2,4} (\S.*) stdout -{2,4}$/;
/** A harness of the project's own may leave out the stream. */
const BARE_HEADER = /^\s*---- (\w+(?:::[\w-]+)+) ----$/;
const BODY_END = anyOf(HEADER, BARE_HEADER, /^\s*(?:failures:|successes:|test result: )/);
const STOPPED = /^(?:test \S+ \.\.\. )?error: (?:doc)?test failed, to rerun pass [`'](.*)[`']/;
const PANIC = /thread '([^']+)'(?: \(\d+\))? panicked/;
const SIGNALLED = /^\s*process didn't exit successfully: .*\(signal: /;
/** The harness itself exits with 101. */
const EXITED = /^\s*process didn't exit successfully: .*\(exit (?:status|code): (?!101\))/;
const FAILS_FAST = 'cargo test stops at the first target that fails, unless it is given --no-fail-fast';
const BEGUN = /^\s*test (\S+)(?: - should panic)? \.\.\.(?: |$)/;
const ENDED = /(?:^|\.\.\. )(?:ok|FAILED|ignored|bench)\b|^\s*test result: |^\s*(?:Running|Doc-tests) /;
const TEST_EVENT = anyOf(BEGUN, ENDED, STOPPED, NEXTEST);
const RETURNED = /^Error: /;
const MAX_SIGNAL_DISTANCE = 5;

/** With --nocapture, the panics of tests that pass are printed too. */
function expectedPanics(lines: readonly string[]): Span[] {
  const passed = new Set(
    [...matching(lines, /^test (\S+)(?: - should panic)? \.\.\. ok$/)].map(([, match]) => match[1]),
  );
  const panics = passed.size > 0 ? [...matching(lines, PANIC)] : [];
  return panics.flatMap(([start, [, thread]]) => (passed.has(thread) ? { start, end: start + 1 } : []));
}

/** With --nocapture, what a test prints parts its name from its result, so that only this list shows both. */
function closingList(lines: readonly string[], from: number): Sighting[] {
  const end = endOfBlock(lines, from, MAX_BODY_LINES, /^(?! {4})|^\s*failures:$/);
  if (findLine(lines, end, end + 2, /^\s*test result: FAILED/) < 0) return [];
  return lines.slice(from, end).flatMap((line, at) => (/^\s*[\w:]+$/.test(line) ? brief(line.trim(), from + at) : []));
}

/** With --nocapture, the cause may be a panic in one of the program's own threads, just above the result. */
function failedUncaptured(lines: readonly string[], test: string, at: number, ownPanic = at): Sighting {
  const from = findLastLine(lines, at - MAX_BODY_LINES, at, TEST_EVENT) + 1;
  const above = lines.slice(Math.max(from, at - MAX_BODY_LINES), at);
  const returned = findLastLine(above, 0, above.length, RETURNED);
  const panics = rust.read(above, false);
  // A test that returns an error has outlived any panic before it.
  if (panics.length > 0 && returned > (panics.at(-1)?.start ?? 0) && ownPanic >= at)
    return { test, start: at - above.length + returned, end: at + 1, trace: above.slice(returned) };
  const [cause, ...later] = panics;
  const adjacent = (panics.at(-1)?.end ?? 0) >= above.length - 1;
  const passedOn = later.every((panic) => SECOND_HAND.test(panic.message) && (panic.test ?? test) === test);
  if (!cause || cause.test || !adjacent || !passedOn || ownPanic < from) return brief(test, at);
  return { test, start: at - above.length + cause.start, end: at + 1, trace: above.slice(cause.start) };
}

/** On one thread, a test's name is printed as it begins, so a name without a result is where the binary died. */
function diedIn(lines: readonly string[], stopped: number): Sighting[] {
  const start = BEGUN.test(lines[stopped] ?? '')
    ? stopped
    : findLastLine(lines, stopped - MAX_BODY_LINES, stopped, TEST_EVENT);
  const [begun, test] = BEGUN.exec(lines[start] ?? '') ?? [];
  if (!begun || !test || ENDED.test(lines[start] ?? '')) return [];
  const end = Math.max(stopped, findLine(lines, stopped, stopped + MAX_SIGNAL_DISTANCE, SIGNALLED)) + 1;
  const output = [lines[start]?.slice(begun.length) ?? '', ...lines.slice(start + 1, stopped)];
  return [{ test, start, end, output, container: true, stoppedRun: endedDuring(test) }];
}

/** With --nocapture on one thread, what a test prints stands between its name and its result. */
function failedAfterOutput(lines: readonly string[], result: number): Sighting[] {
  const start = findLastLine(lines, result - MAX_BODY_LINES, result, TEST_EVENT);
  const [begun, test] = BEGUN.exec(lines[start] ?? '') ?? [];
  if (!begun || !test || ENDED.test(lines[start] ?? '')) return [];
  const output = [lines[start]?.slice(begun.length) ?? '', ...lines.slice(start + 1, result)];
  return [{ test, start, end: result + 1, trace: statement(output, test), output }];
}

export const cargo: Runner = {
  needles: [
    '... FAILED',
    ' stdout ----',
    'test failed, to rerun',
    'successes:',
    ...NEXTEST_NEEDLES,
    'targets failed:',
    'target failed:',
  ],
  marker: anyOf(
    PROGRESS,
    HEADER,
    BARE_HEADER,
    STOPPED,
    NEXTEST,
    /^successes:$|^test result: FAILED|^error: \d+ targets? failed:/,
  ),
  totals: /^\s*test result: FAILED|^\s*Summary \[/,
  repeatsTotals: true,
  runs: [
    { tool: 'cargo test', underWay: anyOf(PROGRESS, /^[\w:]+ --- FAILED$/), closing: /^\s*test result: FAILED/ },
    {
      tool: 'cargo test',
      underWay: /^test \S+ \.\.\.$/,
      closing: anyOf(/^\s*test result: /, STOPPED, NEXTEST),
      byProgress: true,
    },
    NEXTEST_RUN,
  ],
  read(lines) {
    const sightings: Sighting[] = [];
    const quiet: Span[] = [];
    let stops: Stop[] = [];
    let succeeded = false;
    const panics = new Map([...matching(lines, PANIC)].map(([at, [, thread]]) => [thread, at]));
    const captured = lines.some((line) => HEADER.test(line));
    for (const [start, line] of lines.entries()) {
      if (/^\s*(?:successes|failures):$/.test(line)) succeeded = line.includes('successes');
      const failed = PROGRESS.exec(line)?.[1];
      if (failed)
        sightings.push(captured ? brief(failed, start) : failedUncaptured(lines, failed, start, panics.get(failed)));
      if (line === 'FAILED') sightings.push(...failedAfterOutput(lines, start));
      if (line.trim() === 'failures:') sightings.push(...closingList(lines, start + 1));
      const target = STOPPED.exec(line)?.[1];
      if (target) sightings.push(...diedIn(lines, start));
      // The documentation tests run last, and only --no-fail-fast ends with a list of targets.
      if (target?.endsWith('--doc') === false) stops.push({ at: start, reason: FAILS_FAST });
      if (/^error: \d+ targets? failed:/.test(line)) stops = stops.filter(({ reason }) => reason !== FAILS_FAST);
      if (target && findLine(lines, start, start + MAX_SIGNAL_DISTANCE, EXITED) >= 0)
        stops.push({ at: start, reason: 'a test binary exited before its last test' });
      if (SIGNALLED.test(line)) stops.push({ at: start, reason: 'a test binary was ended by a signal' });
      const test = HEADER.exec(line)?.[1] ?? BARE_HEADER.exec(line)?.[1];
      if (!test) continue;
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
      const output = lines.slice(start + 1, end);
      // Any program may print such a heading, so it counts only above a panic that no thread's name explains.
      if (!HEADER.test(line) && findLine(output, 0, output.length, /^\s*panicked at /) < 0) continue;
      if (succeeded) quiet.push({ start, end });
      else
        sightings.push({
          test,
          start,
          end,
          trace: statement(output, test),
          output,
          sealed: BODY_END.test(lines[end] ?? ''),
        });
    }
    return { sightings: withNextest(lines, sightings), stops, quiet, passing: expectedPanics(lines) };
  },
};
