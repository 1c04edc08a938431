import type { ParentLog } from '../../../model/failure.js';
import { escapeRegExp } from '../../../model/text.js';
import { loggedByTest, ownEntries, statesFailure, TESTIFY } from '../../../traces/go-test-log.js';
import { withoutRepeats } from '../../../traces/repeats.js';
import { endOfBlock, findLastLine, findLine, indentOf } from '../../../traces/trace.js';
import { STEP_FAILED } from '../endings.js';
import {
  anyOf,
  MAX_BODY_LINES,
  MAX_TEXT_LENGTH,
  matching,
  type RunBounds,
  type Runner,
  type Sighting,
  type Span,
} from './runner.js';

const SWITCH = /(?:^|\s)=== (?:RUN|CONT|NAME|PAUSE) +(\S+)/;
const RESULT = /(?:^\s*|\S)--- (FAIL|PASS|SKIP): (\S+)(?: \(|$)/;
// gotestsum's closing list.
const SUMMED = /^=== (FAIL): \S+ (\S+)(?: \(re-run \d+\))? \(/;
const NAMED_BY_GOTESTSUM = anyOf(SUMMED, /^FAIL \S*Test\S* (?:\(re-run \d+\) )?\([\d.]+s\)$/);
const FAILED_PACKAGE = /^FAIL\s+(\S+)\s+(?:[\d.]+s|\[(build|setup) failed\])$/;
const PACKAGE = anyOf(FAILED_PACKAGE, /^(?:ok|\?)\s+\S+\s+(?:[\d.]+s|\(cached\)|\[no test)/);
const BODY_END = anyOf(
  SWITCH,
  RESULT,
  SUMMED,
  PACKAGE,
  /^(?:FAIL|PASS)$|^exit status \d+$|^panic: |^fatal error: |^DONE \d/,
);

const TOTALS = /^DONE \d+ (?:tests?|runs)\b/;
/** A test's own output may end without a line break. */
const BINARY_FAILED = /(?:^|[^\sA-Z_])FAIL$/;
const FAILED_END = anyOf(BINARY_FAILED, TOTALS);
const RUNS: readonly RunBounds[] = [
  { tool: 'go test', underWay: /^--- FAIL: /, closing: anyOf(FAILED_END, FAILED_PACKAGE) },
  // After a list of packages it says FAIL once more, but not in JSON, nor for the current folder alone.
  {
    tool: 'go test',
    underWay: FAILED_PACKAGE,
    closing: anyOf(FAILED_END, STEP_FAILED),
    mayBeLast: ({ text, lane }, previous) =>
      lane === FAILED_PACKAGE.exec(text)?.[1] || /^exit status \d/.test(previous?.text ?? ''),
  },
  {
    tool: 'go test',
    underWay: /^=== RUN /,
    closing: anyOf(PACKAGE, BINARY_FAILED, /PASS$/),
    byProgress: true,
    mayBeLast: ({ goTest }) => !goTest,
  },
];

const ENTRY = anyOf(/^\s*\S+\.go:\d+:(?: |$)/, TESTIFY);
const INDENTED_ENTRY = /^\s+\S+\.go:\d+:/;
/** A logger may also put a place before its lines, but does not indent them. */
const SURELY_ENTRY = anyOf(/^\s+\S+\.go:\d+:(?: \S|$)|^\S+_test\.go:\d+: \S/, TESTIFY);
/** An entry's further lines are indented by this much more. They may be the output of a child that runs tests. */
const ENTRY_STEP = 4;
const NAMED_BY_TESTIFY = /^\s*Test:\s+(\S+)/;
const GOCHECK_TOTALS = /^OOPS: \d+ passed/;
const RACE = /\.go:\d+: race detected during/;
const [MAX_SUBTESTS, MAX_PARENT_LINES] = [1000, 500];
const DUMP_END = anyOf(PACKAGE, SWITCH, RESULT);
const ERRORS_END = anyOf(PACKAGE, /^# /);

/** What `t.Log` and `t.Error` printed is indented, unless a paste lost that. */
function logged(lines: readonly string[]): readonly string[] {
  if (!lines.some((line) => INDENTED_ENTRY.test(line))) return lines.some((line) => ENTRY.test(line)) ? lines : [];
  // The race detector indents its frames too, and they say nothing without its other lines.
  const inEntry = lines.some((line) => line.includes('WARNING: DATA RACE')) ? loggedByTest(lines) : undefined;
  return lines.filter((line, at) => /^\s/.test(line) && inEntry?.[at] !== 0);
}

/** What failed a test is mostly at the end of a long log, and only the start of a failure's text is kept. */
function condensed(lines: readonly string[]): readonly string[] {
  const distinct = withoutRepeats(lines, INDENTED_ENTRY);
  if (distinct.join('').length < MAX_TEXT_LENGTH / 2) return distinct;
  const own = ownEntries(distinct);
  return (own.length > 0 ? own : distinct).slice(-MAX_BODY_LINES);
}

function namedByTestify(lines: readonly string[]): string | undefined {
  return NAMED_BY_TESTIFY.exec(lines[findLine(lines, 0, lines.length, NAMED_BY_TESTIFY)] ?? '')?.[1];
}

/** A test whose result is not in the text, but which has said that it failed: `own` is what it printed. */
function cutShort(lines: readonly string[], name: string | null, own: readonly string[], start: number): Sighting[] {
  const trace = logged(own);
  const testify = findLine(trace, 0, trace.length, TESTIFY);
  if (testify < 0) return [];
  const test = namedByTestify(trace.slice(testify)) ?? name;
  return [{ test, start, end: lines.length, trace, unfinished: true }];
}

/** What was printed just above a test's result and those of its subtests, which may be any of these tests' text. */
interface Preamble {
  start: number;
  lines: readonly string[];
  /** The test that is taken to have printed it. */
  test: string;
}

/**
 * The results of subtests follow their parent's, so the text above them all is rather that of a subtest: the one that
 * was running or that testify names, or else the last to fail with nothing else to say.
 */
function ownerOf(before: readonly string[], running: string | undefined, results: readonly Sighting[]): string {
  const named = running ?? namedByTestify(before);
  const silent = ({ test, trace }: Sighting, at: number): boolean =>
    !statesFailure(trace ?? []) && !results[at + 1]?.test?.startsWith(`${test}/`);
  return (results.find(({ test }) => test === named) ?? results.findLast(silent) ?? results[0])?.test ?? '';
}

/** The failures of a test and of its subtests, each with only the text below its result. */
function failedFamily(lines: readonly string[], test: string, from: number): Sighting[] {
  const results: Sighting[] = [];
  for (let start = from, count = 0; count < MAX_SUBTESTS; count++) {
    const [, result, name = ''] = RESULT.exec(lines[start] ?? '') ?? SUMMED.exec(lines[start] ?? '') ?? [];
    if (start > from && !name.startsWith(`${test}/`)) break;
    const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
    if (result === 'FAIL') results.push({ test: name, start, end, trace: lines.slice(start + 1, end) });
    start = end;
  }
  return results;
}

/** Without -v, what a test logs after a subtest stands below that subtest's text, and only its indentation is its own. */
function belowResult(lines: readonly string[], test: string, at: number, end: number): string[] {
  const depth = indentOf(lines[at] ?? '');
  const isEntry = (line: string): boolean => INDENTED_ENTRY.test(line);
  const block = lines.slice(at + 1, end);
  const ofParent = block.findIndex((line) => isEntry(line) && indentOf(line) <= depth);
  if (ofParent >= 0) return block.slice(0, ofParent);
  let own = false;
  for (const line of lines.slice(end, end + MAX_BODY_LINES)) {
    if (RESULT.exec(line)?.[2]?.startsWith(`${test}/`)) own = false;
    else if (BODY_END.test(line)) break;
    else if (isEntry(line) && indentOf(line) <= depth + ENTRY_STEP) own = indentOf(line) === depth + ENTRY_STEP;
    if (own) block.push(line);
  }
  return block;
}

function failedTest(
  lines: readonly string[],
  test: string,
  at: number,
  preamble: Preamble,
  own: readonly string[],
): Sighting {
  const end = endOfBlock(lines, at + 1, lines.length, BODY_END);
  const after = belowResult(lines, test, at, end);
  const said = condensed(logged([...own, ...after]));
  // The testing package prints the result of a test that panics, and then raises the panic again.
  if (lines[end]?.startsWith('panic: ') && findLine(lines, end, end + 10, /\[recovered/) >= 0) {
    const dumpEnd = endOfBlock(lines, end, MAX_BODY_LINES, DUMP_END);
    const output = [...own, ...after];
    return { test, start: at, end: dumpEnd, trace: lines.slice(end, dumpEnd), output, stoppedRun: `${test} panicked` };
  }
  if (SUMMED.test(lines[at] ?? '') && lines[at]?.endsWith('(unknown)'))
    return { test, start: at, end, trace: said, output: after, stoppedRun: `the test binary ended during ${test}` };
  // A paste of -v output may lack the line that began the test. Without -v, a race is reported above all the results.
  const before = preamble.test === test || after.some((line) => RACE.test(line)) ? preamble.lines : [];
  const output = own.length > 0 ? own : before;
  const trace = said.length > 0 ? said : logged(before.some((line) => SURELY_ENTRY.test(line)) ? before : []);
  const runsSuite = output.some((line) => GOCHECK_TOTALS.test(line));
  if ((trace.length > 0 && !runsSuite) || test.includes('/')) return { test, start: at, end, trace, output };
  // It logged nothing itself, so it may only be the entry to a suite of Ginkgo or gocheck.
  return { test, start: preamble.start, end, output: [...output, ...after], container: true };
}

/** With -v, the test that had begun and had no result when the binary ended, unless others ran beside it. */
function onlyRunningTest(output: readonly string[]): string | undefined {
  const last = findLastLine(output, 0, output.length, DUMP_END);
  const parallel = findLine(output, 0, output.length, /^=== PAUSE /) >= 0;
  return parallel ? undefined : SWITCH.exec(output[last] ?? '')?.[1];
}

/** gotestsum repeats a package's result in a form that any script might use. Its totals count what failed there. */
function repeatedByGotestsum(lines: readonly string[]): Span[] {
  if (!lines.some((line) => NAMED_BY_GOTESTSUM.test(line))) return [];
  return [...matching(lines, /^FAIL \S+$/)].map(([start]) => ({ start, end: start + 1 }));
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
  const finished = findLastLine(lines, Math.max(start, at - 4), at, BINARY_FAILED) >= 0;
  const stoppedRun = phase ? `${name} did not build` : finished ? null : `the tests of ${name} did not finish`;
  const running = finished || phase ? undefined : onlyRunningTest(output);
  return { test: running ?? name, start: phase ? at : start, end: at + 1, output, container: true, stoppedRun };
}

/** A test fails with its subtests; it is a failure of its own only if it says so. Else its log goes with the next. */
function withParentsMarked(sightings: readonly Sighting[]): Sighting[] {
  const parents = new Set<string>();
  for (const { test } of sightings) {
    const name = test ?? '';
    for (let slash = name.indexOf('/'); slash > 0; slash = name.indexOf('/', slash + 1))
      parents.add(name.slice(0, slash));
  }
  let logs: ParentLog[] = [];
  return sightings.map((sighting) => {
    const { test, stoppedRun, trace = [] } = sighting;
    const parent = test !== null && parents.has(test) && !stoppedRun && !statesFailure(trace);
    if (parent && trace.length > 0) logs.push({ test, trace: trace.slice(-MAX_PARENT_LINES).join('\n') });
    if (parent || logs.length === 0) return { ...sighting, parent };
    const parentLogs = logs;
    logs = [];
    return { ...sighting, parentLogs };
  });
}

export const goTest: Runner = {
  needles: ['--- FAIL: ', '=== FAIL: ', 'FAIL\t', ' failed]', 'FAIL\n', '"FAIL\\', 'DONE '],
  marker: anyOf(/--- FAIL: /, SUMMED, FAILED_PACKAGE, TESTIFY),
  totals: TOTALS,
  repeatsTotals: true,
  runs: RUNS,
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
    let [packageStart, lastEvent, familyEnd] = [0, -1, 0];
    let preamble: Preamble = { start: 0, lines: [], test: '' };
    const lastSummed = findLastLine(lines, 0, lines.length, SUMMED);
    const closePackage = (name: string | null): void => {
      for (const sighting of withParentsMarked(inPackage)) sightings.push({ ...sighting, testFile: name });
      [inPackage, current] = [[], undefined];
      printed.clear();
    };
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] ?? '';
      if (current && (line === '' || indentOf(line) >= entryIndent + ENTRY_STEP)) {
        current.push(line);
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
          const running = SWITCH.exec(lines[lastEvent] ?? '')?.[1];
          if (at >= familyEnd) {
            const family = failedFamily(lines, test, at);
            const start = Math.max(lastEvent + 1, at - MAX_BODY_LINES);
            const before = lines.slice(start, at);
            preamble = { start, lines: before, test: ownerOf(before, running, family) };
            familyEnd = family.at(-1)?.end ?? at;
          }
          const sighting = failedTest(lines, test, at, preamble, printed.get(test) ?? []);
          inPackage.push(running === test ? { ...sighting, start: lastEvent } : sighting);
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
        const whole = failed && failedPackage(lines, packageStart, at, failed);
        // gotestsum lists what failed in it further down, and its totals count that.
        if (whole && (whole.stoppedRun || lastSummed < at)) sightings.push(whole);
        packageStart = at + 1;
      } else {
        current?.push(line);
        continue;
      }
      lastEvent = at;
    }
    const open = lines.slice(Math.max(lastEvent + 1, lines.length - MAX_BODY_LINES));
    const name = SWITCH.exec(lines[lastEvent] ?? '')?.[1] ?? null;
    for (const sighting of cutShort(lines, name, open, lastEvent + 1)) sightings.push(sighting);
    closePackage(null);
    return {
      sightings: sightings.map((sighting) => ({ ...sighting, family: 'go' })),
      passing,
      passedLater,
      running: repeatedByGotestsum(lines),
    };
  },
};
