import { endedDuring, type ParentLog } from '../../../model/failure.js';
import { loggedByTest, ownEntries, parentsOf, statesFailure, TESTIFY } from '../../../traces/go-test-log.js';
import { withoutRepeats } from '../../../traces/repeats.js';
import { endOfBlock, findLastLine, findLine, indentOf } from '../../../traces/trace.js';
import { DUMP_END, FAILED_PACKAGE, PACKAGE, RESULT, SUMMED, SWITCH } from './go-lines.js';
import { failedPackage, RUNS, repeatedByGotestsum, TOTALS } from './go-package.js';
import { anyOf, MAX_BODY_LINES, MAX_TEXT_LENGTH, type Runner, type Sighting, type Span } from './runner.js';

const BODY_END = anyOf(
  SWITCH,
  RESULT,
  SUMMED,
  PACKAGE,
  /^(?:FAIL|PASS)$|^exit status \d+$|^panic: |^fatal error: |^DONE \d/,
);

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
    return { test, start: at, end, trace: said, output: after, stoppedRun: endedDuring(test) };
  // A paste of -v output may lack the line that began the test. Without -v, a race is reported above all the results.
  const before = preamble.test === test || after.some((line) => RACE.test(line)) ? preamble.lines : [];
  const output = own.length > 0 ? own : before;
  const trace = said.length > 0 ? said : logged(before.some((line) => SURELY_ENTRY.test(line)) ? before : []);
  const runsSuite = output.some((line) => GOCHECK_TOTALS.test(line));
  if ((trace.length > 0 && !runsSuite) || test.includes('/')) return { test, start: at, end, trace, output };
  // It logged nothing itself, so it may only be the entry to a suite of Ginkgo or gocheck.
  return { test, start: preamble.start, end, output: [...output, ...after], container: true };
}

/** A test fails with its subtests; it is a failure of its own only if it says so. Else its log goes with the next. */
function withParentsMarked(sightings: readonly Sighting[]): Sighting[] {
  const parents = new Set(sightings.flatMap(({ test }) => parentsOf(test)));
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
