import { escapeRegExp } from '../../../model/text.js';
import { statesFailure } from '../../../traces/go-test-log.js';
import { endOfBlock, findLastLine, findLine, indentOf } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, type Runner, type Sighting, type Span } from './runner.js';

const SWITCH = /(?:^|\s)=== (?:RUN|CONT|NAME|PAUSE) +(\S+)/;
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

const ENTRY = /^\s*\S+\.go:\d+:(?: |$)|^\s*Error Trace:/;
/** An entry's further lines are indented by this much more. They may be the output of a child that runs tests. */
const ENTRY_STEP = 4;
const TESTIFY = /^\s*Error Trace:/;
const DUMP_END = anyOf(PACKAGE, SWITCH, RESULT);
const ERRORS_END = anyOf(PACKAGE, /^# /);

/** What `t.Log` and `t.Error` printed is indented, unless a paste lost that. */
function logged(lines: readonly string[]): readonly string[] {
  if (lines.some((line) => /^\s+\S+\.go:\d+:/.test(line))) return lines.filter((line) => /^\s/.test(line));
  return lines.some((line) => ENTRY.test(line)) ? lines : [];
}

/** A test whose result is not in the text, but which has said that it failed: `own` is what it printed. */
function cutShort(lines: readonly string[], name: string | null, own: readonly string[], start: number): Sighting[] {
  const trace = logged(own);
  const testify = findLine(trace, 0, trace.length, TESTIFY);
  if (testify < 0) return [];
  const test =
    /^\s*Test:\s+(\S+)/.exec(trace[findLine(trace, testify, trace.length, /^\s*Test:\s/)] ?? '')?.[1] ?? name;
  return [{ test, start, end: lines.length, trace, unfinished: true }];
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
    const dumpEnd = endOfBlock(lines, end, MAX_BODY_LINES, DUMP_END);
    const output = [...own, ...lines.slice(at + 1, end)];
    return { test, start: at, end: dumpEnd, trace: lines.slice(end, dumpEnd), output, stoppedRun: `${test} panicked` };
  }
  const after = lines.slice(at + 1, end);
  const output = own.length > 0 ? own : before;
  // A paste of -v output may lack the line that began the test.
  const said = logged([...own, ...after]);
  const trace =
    said.length > 0
      ? said
      : logged(before.some((line) => /^\s*\S+_test\.go:\d+: \S|^\s*Error Trace:/.test(line)) ? before : []);
  if (trace.length > 0 || test.includes('/')) return { test, start: at, end, trace, output };
  // It logged nothing itself, so it may only be the entry to a suite of Ginkgo or gocheck.
  return { test, start: at - before.length, end, output: [...output, ...after], container: true };
}

function failedPackage(
  lines: readonly string[],
  start: number,
  at: number,
  [, name = '', phase]: RegExpExecArray,
): Sighting {
  // `go vet` and the compiler head their errors with the package, and may print them well before its result.
  const heading = phase
    ? findLastLine(lines, at - MAX_BODY_LINES, at, new RegExp(`^# ${escapeRegExp(name)}(?: |$)`))
    : -1;
  const output =
    heading < 0
      ? lines.slice(Math.max(start, at - MAX_BODY_LINES), at)
      : lines.slice(heading + 1, endOfBlock(lines, heading + 1, 50, ERRORS_END));
  const finished = findLastLine(lines, Math.max(start, at - 4), at, /^FAIL$/) >= 0;
  const stoppedRun = phase ? `${name} did not build` : finished ? null : `the tests of ${name} did not finish`;
  return { test: name, start: phase ? at : start, end: at + 1, output, container: true, stoppedRun };
}

/** A test fails with its subtests; it is a failure of its own only if it says so itself. */
function withParentsMarked(sightings: readonly Sighting[]): Sighting[] {
  const parents = new Set<string>();
  for (const { test } of sightings) {
    const name = test ?? '';
    for (let slash = name.indexOf('/'); slash > 0; slash = name.indexOf('/', slash + 1))
      parents.add(name.slice(0, slash));
  }
  return sightings.map((sighting) => ({
    ...sighting,
    parent: parents.has(sighting.test ?? '') && !sighting.stoppedRun && !statesFailure(sighting.trace ?? []),
  }));
}

export const goTest: Runner = {
  needles: ['--- FAIL: ', '=== FAIL: ', 'FAIL\t', ' failed]'],
  marker: anyOf(/--- FAIL: /, SUMMED, FAILED_PACKAGE, TESTIFY),
  totals: /^DONE \d+ (?:tests?|runs)\b/,
  read(lines) {
    const sightings: Sighting[] = [];
    const passing: Span[] = [];
    const passedLater: string[] = [];
    const hasFailed = new Set<string>();
    /** With -v, what each running test has printed. */
    const printed = new Map<string, string[]>();
    let current: string[] | undefined;
    let entryIndent = Infinity;
    let inPackage: Sighting[] = [];
    let [packageStart, lastEvent] = [0, -1];
    const closePackage = (name: string | null): void => {
      for (const sighting of withParentsMarked(inPackage)) sightings.push({ ...sighting, testFile: name });
      [inPackage, current] = [[], undefined];
      printed.clear();
    };
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] ?? '';
      if (current && (line === '' || indentOf(line) >= entryIndent + ENTRY_STEP)) {
        if (current.length < MAX_BODY_LINES) current.push(line);
        continue;
      }
      entryIndent = current && /^\s/.test(line) && ENTRY.test(line) ? indentOf(line) : Infinity;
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
    const open = lines.slice(Math.max(lastEvent + 1, lines.length - MAX_BODY_LINES));
    const name = SWITCH.exec(lines[lastEvent] ?? '')?.[1] ?? null;
    for (const sighting of cutShort(lines, name, open, lastEvent + 1)) sightings.push(sighting);
    closePackage(null);
    return { sightings: sightings.map((sighting) => ({ ...sighting, family: 'go' })), passing, passedLater };
  },
};
