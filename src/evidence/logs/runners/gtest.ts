import { endedDuring } from '../../../model/failure.js';
import { findTraces } from '../../../traces/find-traces.js';
import { withoutRepeats } from '../../../traces/repeats.js';
import { endOfBlock, findLastLine, findLine, frameAt } from '../../../traces/trace.js';
import { anyOf, brief, MAX_BODY_LINES, matching, type Runner, type Sighting, type Span } from './runner.js';

export const NEVER_ENDED = 'The test started and never ended';
/** Not anchored, because a test's output may end without a line break. cmocka prints the same. */
export const GTEST_EVENT = /\[ +(RUN|OK|FAILED|SKIPPED) +\] (?!\d+ test|\w+: \d+ test)([^\s,]*[^\s,:])/;
export const GTEST_BANNER = /\[={10}\] (?:(?:\w+: )?(Running) \d+ test|.{0,100} (?:ran|run)\.)/;
export const GTEST_PROGRESS = ['[ RUN ', ' OK ] ', ' SKIPPED ] ', '[==========] '];

const ASSERTION = /(?::\d+|unknown file): Failure$|^(?:\S.*\.(?:cc|cpp|cxx|h|hpp)\(\d+\)|unknown file): error: (?!C\d)/;
/** gtest passes a test in which ThreadSanitizer found a race. The binary fails as it exits, with this count. */
const [RACE, RACE_COUNT] = [/WARNING: ThreadSanitizer: /, /^ThreadSanitizer: reported \d+ warnings/];
/** So it does with Valgrind's errors, which fail the run only if Valgrind is told so: they may explain a failure. */
const [MEMCHECK, MEMCHECK_COUNT] = [/^==\d+== \S/, /^==\d+== ERROR SUMMARY: [1-9]/];
const CMOCKA_ERROR = /^\[ +ERROR +\] --- /;
const OUTSIDE_THE_BINARY = anyOf(
  GTEST_EVENT,
  GTEST_BANNER,
  /^\s*Start +\d+: |Test +#\d+: |% tests passed|^##\[group\]/,
);

function fromCmocka(output: readonly string[]): Pick<Sighting, 'trace' | 'frames'> | null {
  const said = findLine(output, 0, output.length, CMOCKA_ERROR);
  if (said < 0) return null;
  const [place] = matching(output, /^\[ +LINE +\] --- (.+):(\d+): error/);
  const trace = output.slice(said, endOfBlock(output, said + 1, MAX_BODY_LINES, /^\[ +[A-Z]+ +\]/));
  return {
    trace: trace.map((line) => line.replace(CMOCKA_ERROR, '')),
    frames: place ? [frameAt(null, place[1][1], place[1][2])] : [],
  };
}

function shapeOf(line: string): string {
  return line.replace(/\d+/g, '0');
}

/** Before 1.13, gtest ends a message with nothing. A line that passing tests print too is surely no part of it. */
function withoutChatter(sightings: Sighting[], lines: readonly string[], passing: readonly Span[]): Sighting[] {
  if (sightings.length === 0) return sightings;
  const chatter = new Set(passing.flatMap(({ start, end }) => lines.slice(start, end).map(shapeOf)));
  return sightings.map((sighting) => {
    const { trace = [] } = sighting;
    const from = ASSERTION.test(trace[0] ?? '')
      ? trace.findIndex((line, at) => at > 1 && chatter.has(shapeOf(line)))
      : -1;
    return from < 0 ? sighting : { ...sighting, trace: trace.toSpliced(from, 0, '') };
  });
}

function failed(lines: readonly string[], test: string | null, start: number, end: number): Sighting {
  const output = lines.slice(Math.max(start, end - MAX_BODY_LINES), end);
  const first = findLine(lines, start, end, ASSERTION);
  const cmocka = first < 0 ? fromCmocka(output) : null;
  if (cmocka) return { test, start, end, output, family: 'gtest', ...cmocka };
  return {
    test,
    start,
    end,
    output,
    family: 'gtest',
    trace: first < 0 ? [] : withoutRepeats(lines.slice(first, end), ASSERTION).slice(0, MAX_BODY_LINES),
  };
}

function neverEnded(lines: readonly string[], test: string, start: number): Sighting {
  const sighting = failed(lines, test, start, endOfBlock(lines, start + 1, lines.length, OUTSIDE_THE_BINARY));
  const stoppedRun = endedDuring(test);
  if (sighting.trace?.length) return { ...sighting, stoppedRun, unfinished: true };
  const output = sighting.output ?? [];
  const crashes = findTraces(output, false).filter((trace) => trace.crash);
  const crash = crashes.find(({ fatal }) => fatal) ?? crashes[0];
  const stated = crash ? { trace: output.slice(crash.start) } : { message: NEVER_ENDED };
  return { ...sighting, ...stated, stoppedRun, unfinished: true };
}

/** Its result is the binary's exit code, which the lines do not show. A child with a count of its own is not the test. */
function raced(lines: readonly string[], test: string, start: number, end: number): Sighting[] {
  const race = findLine(lines, start, end, RACE);
  if (race < 0 || findLine(lines, race, end, RACE_COUNT) >= 0) return [];
  const trace = lines.slice(race, Math.min(end, race + MAX_BODY_LINES));
  return [{ test, start, end, trace, family: 'gtest', unfinished: true }];
}

/** A paste may begin within the only test that failed, which the closing list names. */
function withFirstNamed(sightings: Sighting[], firstEvent: number): Sighting[] {
  const [first, ...others] = sightings;
  const listed = new Set(others.map(({ test }) => test));
  if (first?.test !== null || first.start > firstEvent || listed.size !== 1 || others.some(({ brief }) => !brief))
    return sightings;
  return [{ ...first, test: others[0]?.test ?? null }, ...others];
}

export const gtest: Runner = {
  needles: [' FAILED  ]', ' FAILED ]', ': Failure'],
  marker: anyOf(GTEST_EVENT, /(?::\d+|unknown file): Failure$/),
  totals: /^\s*\d+ FAILED TEST(?:S|\(S\))?$/,
  read(lines) {
    const sightings: Sighting[] = [];
    const passing: Span[] = [];
    const passedLater: string[] = [];
    const running = new Map<string, number>();
    const unended: [string, number][] = [];
    const hasFailed = new Set<string>();
    const lastRaceCount = findLastLine(lines, 0, lines.length, RACE_COUNT);
    const lastMemcheckCount = findLastLine(lines, 0, lines.length, MEMCHECK_COUNT);
    let [started, finished, previous] = [0, 0, -1];
    /** An assertion outside any test: in a suite's set-up, or in a paste that lacks the lines around it. */
    const stray = (end: number): void => {
      const first = running.size === 0 ? findLine(lines, previous + 1, end, /: Failure$/) : -1;
      if (first >= 0 && ASSERTION.test(lines[first] ?? '')) sightings.push(failed(lines, null, first, end));
    };
    for (const [at, line] of lines.entries()) {
      const banner = GTEST_BANNER.exec(line);
      const [, event, test = ''] = GTEST_EVENT.exec(line) ?? [];
      if (!event && !banner) continue;
      const start = running.get(test);
      if (event === 'FAILED') {
        const sighting = failed(lines, test, start ?? previous + 1, at + 1);
        const bare = start === undefined && !sighting.trace?.length;
        // Without its RUN line, only what follows the assertion is known to be the test's.
        const from = start ?? findLine(lines, previous + 1, at, ASSERTION);
        sightings.push(bare ? brief(test, at) : { ...sighting, start: from });
        hasFailed.add(test);
      } else if (event === 'OK' || event === 'SKIPPED') {
        if (start !== undefined && running.size === 1) {
          const memcheck = at < lastMemcheckCount ? findLine(lines, start, at, MEMCHECK) : -1;
          passing.push({ start, end: memcheck < 0 ? at + 1 : memcheck });
          if (at < lastRaceCount) sightings.push(...raced(lines, test, start, at));
        }
        if (event === 'OK' && hasFailed.has(test)) passedLater.push(test);
      } else stray(at);
      if (event === 'RUN' && start !== undefined) unended.push([test, start]);
      if (event === 'RUN' && (test.includes('.') || line.includes('[ RUN      ]'))) running.set(test, at);
      else running.delete(test);
      if (banner?.[1]) started++;
      else if (banner) finished++;
      previous = at;
    }
    stray(lines.length);
    // If every binary reached its last line, then a result was only garbled by other output.
    if (finished === 0 || started > finished) {
      for (const [test, start] of [...unended, ...running]) sightings.push(neverEnded(lines, test, start));
    }
    const named = withFirstNamed(sightings, findLine(lines, 0, lines.length, anyOf(GTEST_EVENT, GTEST_BANNER)));
    return { sightings: withoutChatter(named, lines, passing), passing, passedLater };
  },
};
