import { findTraces } from '../../../traces/find-traces.js';
import { endOfBlock, findLine } from '../../../traces/trace.js';
import { anyOf, brief, MAX_BODY_LINES, type Runner, type Sighting, type Span } from './runner.js';

export const NEVER_ENDED = 'The test started and never ended';
/** Not anchored, because a test's output may end without a line break. cmocka prints the same. */
export const GTEST_EVENT = /\[ +(RUN|OK|FAILED|SKIPPED) +\] (?!\d+ test|\w+: \d+ test)([^\s,]*[^\s,:])/;
export const GTEST_BANNER = /\[={10}\] (?:(?:\w+: )?(Running) \d+ test|.{0,100} (?:ran|run)\.)/;
export const GTEST_PROGRESS = ['[ RUN ', ' OK ] ', ' SKIPPED ] ', '[==========] '];

const ASSERTION = /(?::\d+|unknown file): Failure$|^(?:\S.*\.(?:cc|cpp|cxx|h|hpp)\(\d+\)|unknown file): error: (?!C\d)/;
const OUTSIDE_THE_BINARY = anyOf(
  GTEST_EVENT,
  GTEST_BANNER,
  /^\s*Start +\d+: |Test +#\d+: |% tests passed|^##\[group\]/,
);

function failed(lines: readonly string[], test: string | null, start: number, end: number): Sighting {
  const output = lines.slice(Math.max(start, end - MAX_BODY_LINES), end);
  const first = findLine(lines, start, end, ASSERTION);
  return {
    test,
    start,
    end,
    output,
    family: 'gtest',
    trace: first < 0 ? [] : lines.slice(first, Math.min(end, first + MAX_BODY_LINES)),
  };
}

function neverEnded(lines: readonly string[], test: string, start: number): Sighting {
  const sighting = failed(lines, test, start, endOfBlock(lines, start + 1, lines.length, OUTSIDE_THE_BINARY));
  const stoppedRun = `the test binary ended during ${test}`;
  if (sighting.trace?.length) return { ...sighting, stoppedRun, unfinished: true };
  const output = sighting.output ?? [];
  const crash = findTraces(output, false).find((trace) => trace.crash);
  const stated = crash ? { trace: output.slice(crash.start) } : { message: NEVER_ENDED };
  return { ...sighting, ...stated, stoppedRun, unfinished: true };
}

export const gtest: Runner = {
  needles: [' FAILED  ]', ' FAILED ]', ': Failure'],
  marker: anyOf(GTEST_EVENT, /(?::\d+|unknown file): Failure$/),
  read(lines) {
    const sightings: Sighting[] = [];
    const passing: Span[] = [];
    const passedLater: string[] = [];
    const running = new Map<string, number>();
    const unended: [string, number][] = [];
    const hasFailed = new Set<string>();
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
        if (start !== undefined && running.size === 1) passing.push({ start, end: at + 1 });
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
    return { sightings, passing, passedLater };
  },
};
