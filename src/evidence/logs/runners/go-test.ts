import { statesFailure } from '../../../traces/go-test-log.js';
import { endOfBlock, findLastLine, findLine } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, type Runner, type Sighting, type Span } from './runner.js';

const SWITCH = /^\s*=== (?:RUN|CONT|NAME|PAUSE) +(\S+)/;
const RESULT = /(?:^\s*|\S)--- (FAIL|PASS|SKIP): (\S+)(?: \(|$)/;
// gotestsum's closing list.
const SUMMED = /^=== (FAIL): \S+ (\S+)(?: \(re-run \d+\))? \(/;
const FAILED_PACKAGE = /^FAIL\s+(\S+)\s+(?:[\d.]+s|\[(build|setup) failed\])$/;
const PACKAGE = anyOf(FAILED_PACKAGE, /^(?:ok|\?)\s+\S+\s+(?:[\d.]+s|\(cached\)|\[no test)/);
const BODY_END = anyOf(
  SWITCH,
  RESULT,
  SUMMED,
  PACKAGE,
  /^(?:FAIL|PASS)$|^exit status \d+$|^panic: |^fatal error: |^DONE \d/,
);

/** What `t.Log` and `t.Error` printed is indented, unless a paste lost that. */
function logged(lines: readonly string[]): readonly string[] {
  return lines.some((line) => /^\s+\S+\.go:\d+:/.test(line)) ? lines.filter((line) => /^\s/.test(line)) : lines;
}

function failedTest(
  lines: readonly string[],
  test: string,
  at: number,
  before: readonly string[],
  own: readonly string[],
): Sighting {
  const end = endOfBlock(lines, at + 1, MAX_BODY_LINES, BODY_END);
  if (lines[end]?.startsWith('panic: ') && findLine(lines, end, end + 10, /\[recovered/) >= 0) {
    const dumpEnd = endOfBlock(lines, end, MAX_BODY_LINES, anyOf(PACKAGE, SWITCH, RESULT));
    const output = [...own, ...lines.slice(at + 1, end)];
    return { test, start: at, end: dumpEnd, trace: lines.slice(end, dumpEnd), output, stoppedRun: `${test} panicked` };
  }
  const said = [...own, ...lines.slice(at + 1, end)];
  return { test, start: at, end, trace: logged(said), output: own.length > 0 ? own : before };
}

function failedPackage(
  lines: readonly string[],
  start: number,
  at: number,
  [, name = '', phase]: RegExpExecArray,
): Sighting {
  // `go vet` and the compiler head their errors with the package, and may print them well before its result.
  const heading = phase
    ? lines.findLastIndex((line, index) => index < at && (line === `# ${name}` || line.startsWith(`# ${name} `)))
    : -1;
  const output =
    heading < 0
      ? lines.slice(Math.max(start, at - MAX_BODY_LINES), at)
      : lines.slice(heading + 1, endOfBlock(lines, heading + 1, 50, anyOf(PACKAGE, /^# /)));
  const finished = findLastLine(lines, Math.max(start, at - 4), at, /^FAIL$/) >= 0;
  const stoppedRun = phase ? `${name} did not build` : finished ? null : `the tests of ${name} did not finish`;
  return { test: name, start: phase ? at : start, end: at + 1, output, container: true, stoppedRun };
}

/** A test fails with its subtests; it is a failure of its own only if it says so itself. */
function withoutMereParents(sightings: readonly Sighting[]): Sighting[] {
  const parents = new Set<string>();
  for (const { test } of sightings) {
    const name = test ?? '';
    for (let slash = name.indexOf('/'); slash > 0; slash = name.indexOf('/', slash + 1))
      parents.add(name.slice(0, slash));
  }
  return sightings.filter(
    ({ test, trace, stoppedRun }) => !parents.has(test ?? '') || stoppedRun || statesFailure(trace ?? []),
  );
}

export const goTest: Runner = {
  needles: ['--- FAIL: ', '=== FAIL: ', 'FAIL\t', ' failed]'],
  marker: anyOf(/--- FAIL: /, SUMMED, FAILED_PACKAGE),
  read(lines) {
    const sightings: Sighting[] = [];
    const passing: Span[] = [];
    const passedLater: string[] = [];
    const hasFailed = new Set<string>();
    /** With -v, what each running test has printed. */
    const printed = new Map<string, string[]>();
    let current: string[] | undefined;
    let inPackage: Sighting[] = [];
    let [packageStart, lastEvent] = [0, -1];
    const closePackage = (name: string | null): void => {
      for (const sighting of withoutMereParents(inPackage)) sightings.push({ ...sighting, testFile: name });
      [inPackage, current] = [[], undefined];
      printed.clear();
    };
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] ?? '';
      const switched = SWITCH.exec(line)?.[1];
      const [, result, test = ''] = RESULT.exec(line) ?? SUMMED.exec(line) ?? [];
      if (switched) {
        current = printed.get(switched) ?? [];
        printed.set(switched, current);
      } else if (result) {
        if (result === 'FAIL') {
          const sighting = failedTest(
            lines,
            test,
            at,
            lines.slice(Math.max(lastEvent + 1, at - MAX_BODY_LINES), at),
            printed.get(test) ?? [],
          );
          const alone = SWITCH.exec(lines[lastEvent] ?? '')?.[1] === test;
          inPackage.push(alone ? { ...sighting, start: lastEvent } : sighting);
          hasFailed.add(test);
          at = sighting.end - 1;
        } else {
          if (SWITCH.test(lines[lastEvent] ?? '')) passing.push({ start: lastEvent, end: at });
          if (result === 'PASS' && hasFailed.has(test)) passedLater.push(test);
        }
        printed.delete(test);
        current = undefined;
      } else if (PACKAGE.test(line)) {
        const failed = FAILED_PACKAGE.exec(line);
        closePackage(failed?.[1] ?? null);
        if (failed) sightings.push(failedPackage(lines, packageStart, at, failed));
        packageStart = at + 1;
      } else {
        if (current && current.length < MAX_BODY_LINES) current.push(line);
        continue;
      }
      lastEvent = at;
    }
    closePackage(null);
    return { sightings, passing, passedLater };
  },
};
