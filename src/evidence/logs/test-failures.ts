import type { Trace } from '../../traces/trace.js';
import { withCutHead, withLooseTraces } from './loose-traces.js';
import { encloses, type Found, type Passage } from './passage.js';
import { NEVER_ENDED } from './runners/gtest.js';
import type { Sighting } from './runners/runner.js';
import { runningTest } from './running-test.js';
import { lacksDetail, sameStatement } from './sameness.js';
import { endOfStatement, exceptionOn } from './stated-lines.js';
import { toFailure } from './to-failure.js';

/** Failures of one log that are read; past it, the log is reported as not fully read. */
export const MAX_FAILURES_PER_LOG = 10_000;
const TEST_FRAMEWORK = /^testing(?:::|\.)|^pytest_|^test::run_test/;

const byStart = (a: Found, b: Found): number => a.start - b.start;

function believed(passage: Passage): Sighting[] {
  const { final, circumstances, runners } = passage;
  const whole = runners.sightings.filter(
    ({ unfinished, parent }) => !parent && (!unfinished || (final && circumstances.outcome !== 'success')),
  );
  const quoted = passage.mark(whole.flatMap(({ sealed, start, end }) => (sealed ? { start: start + 1, end } : [])));
  return whole.filter(({ start }) => !passage.quiet[start] && !quoted[start]).slice(0, 3 * MAX_FAILURES_PER_LOG);
}

function toFound(sighting: Sighting): Found {
  return { start: sighting.start, end: sighting.end, sighting, failure: toFailure(sighting) };
}

/** Whether a trace shows beyond doubt that a process died. Without a stack, only a job that failed shows that it mattered. */
function isCrash(trace: Trace, { circumstances: { named, outcome }, texts }: Passage): boolean {
  if (
    !trace.fatal ||
    texts.slice(trace.start, trace.end).some((line) => line.includes('conftest') && !line.includes('conftest.py'))
  )
    return false;
  const native = trace.crash?.signal !== null || !/^(?:panic|fatal error)$/.test(trace.type ?? '');
  if (outcome === 'success') return native && trace.frames.length > 1;
  return trace.frames.length > 0 || named || outcome === 'failure';
}

/** Crashes, but for those that a test's own failure already shows. */
function crashes(passage: Passage, tests: readonly Found[]): Found[] {
  const owners = new Int32Array(passage.texts.length).fill(-1);
  for (const [index, { start, end }] of tests.entries()) owners.fill(index, start, end);
  return passage.traces.flatMap((trace): Found | Found[] => {
    if (!isCrash(trace, passage)) return [];
    const around = tests[owners[trace.start] ?? -1] ?? tests[owners[trace.end - 1] ?? -1];
    const shown = around?.failure;
    if (shown?.crash && sameStatement(shown, trace) && shown.frames[0]?.line === trace.frames[0]?.line) return [];
    const owner = around && encloses(around) ? shown : undefined;
    if (owner && trace.frames.length === 0 && (owner.crash || owner.stoppedRun)) return [];
    const test = owner?.test ?? trace.test ?? runningTest(passage.texts, trace.start);
    const underTest = trace.crash?.threads.some(({ frames }) =>
      frames.some((frame) => TEST_FRAMEWORK.test(frame.function ?? '')),
    );
    const stoppedRun = owner ? owner.stoppedRun : underTest || test ? 'the test process died' : null;
    return passage.found(trace, { test, stoppedRun });
  });
}

function familyOf({ sighting, failure }: Found): Sighting['family'] {
  if (sighting) return sighting.family;
  return failure.frames.some(({ file }) => file?.endsWith('.go')) ? 'go' : undefined;
}

/** A program or a package is a failure of its own only if nothing in it failed; else it lends what it knows. */
function containers(passage: Passage, sightings: readonly Sighting[], inner: readonly Found[]): Found[] {
  const startingAt = new Map<number, Found[]>();
  for (const found of inner) if (!startingAt.get(found.start)?.push(found)) startingAt.set(found.start, [found]);
  const explained = new Set<string | null>();
  // One container may hold another, which must be settled first.
  const own = sightings
    .toSorted((a, b) => a.end - a.start - (b.end - b.start))
    .flatMap((sighting): Found[] => {
      const { start, end, test, stoppedRun = null, family } = sighting;
      const within: Found[] = [];
      let foreignEnd = start;
      for (let at = start; at < end; at++) {
        for (const found of startingAt.get(at) ?? []) {
          if (found.sighting?.container && found.sighting.brief) continue;
          if (!family || familyOf(found) === family) within.push(found);
          else foreignEnd = Math.max(foreignEnd, found.end);
        }
      }
      if (within.length === 0) {
        // What another runner's failures printed says nothing of this one.
        const output = passage.texts.slice(foreignEnd, end).filter((_, at) => !passage.passing[foreignEnd + at]);
        const found = toFound(
          foreignEnd > start ? { ...sighting, start: Math.min(foreignEnd, end - 1), output } : sighting,
        );
        startingAt.set(found.start, [...(startingAt.get(found.start) ?? []), found]);
        return [found];
      }
      explained.add(test);
      const onlyTest = passage.texts
        .slice(start, Math.min(end, start + 10))
        .some((line) => line.includes('] Running 1 test from'));
      for (const { failure } of within) {
        failure.test ??= test;
        failure.passedOnRetry ||= sighting.passedOnRetry === true;
        if (failure.message === NEVER_ENDED && sighting.message) failure.message = sighting.message;
        // CTest goes on to the next test, so a binary that ran only this one left none unrun.
        if (onlyTest) failure.stoppedRun = null;
      }
      const last = within.at(-1)?.failure;
      if (last && !onlyTest && within.every(({ failure }) => !failure.stoppedRun)) last.stoppedRun = stoppedRun;
      return [];
    });
  return own.filter(({ sighting, failure }) => !sighting?.brief || !explained.has(failure.test));
}

/** An exception right below the line that lists the only failed test is why it failed. */
function withExceptionBelow({ texts, passing }: Passage, [listed, ...others]: readonly Found[]): void {
  if (!listed?.sighting?.brief || others.length > 0 || !lacksDetail(listed.failure)) return;
  const at = texts[listed.end] === '' ? listed.end + 1 : listed.end;
  const thrown = passing[at] ? null : exceptionOn(texts[at] ?? '');
  if (!thrown) return;
  listed.end = endOfStatement(texts, at);
  const { type, message, trace } = toFailure({
    ...listed.sighting,
    trace: [thrown, ...texts.slice(at + 1, listed.end)],
  });
  Object.assign(listed.failure, { type, message, trace });
}

/** The failures that a test runner's markers or a crash show, in the order of the lines. */
export function testFailures(passage: Passage): Found[] {
  const sightings = believed(passage);
  const tests = sightings.filter(({ container }) => !container).map(toFound);
  const crashed = crashes(
    passage,
    tests.filter(({ sighting }) => !sighting?.brief),
  );
  const wholes = containers(
    passage,
    sightings.filter(({ container }) => container),
    [...tests, ...crashed],
  );
  withLooseTraces(passage, tests);
  const all = [...tests, ...crashed, ...wholes].sort(byStart);
  withCutHead(passage, all);
  withExceptionBelow(passage, all);
  return all.sort(byStart);
}
