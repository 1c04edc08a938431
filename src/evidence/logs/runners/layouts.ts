import { endOfBlock, findLine, frameAt } from '../../../traces/trace.js';
import { fromJUnit4Name } from './maven.js';
import { anyOf, brief, matching, type RunBounds, type Runner, type Sighting, type Span } from './runner.js';

/** A runner that names a failed test on one line, and says why below it. */
interface Layout {
  needles: readonly string[];
  /** Where the header holds no needle, a line of totals that does. */
  closing?: RegExp;
  /** The groups are `test` and, where the line has them, `file`, `line` and `message`. */
  header: RegExp;
  /** Where many other lines look like the header: the line that shows this runner. */
  marker?: RegExp;
  /** The body goes on from the header's `message`. */
  continues?: boolean;
  /** The first line that is no longer about the test. */
  end: RegExp;
  /** The body goes on past a blank line if such a line follows. */
  resumes?: RegExp;
  /** The line above must match too, unless the text was cut there; or one of the next few. */
  above?: RegExp;
  below?: RegExp;
  /** Where the header has no name: finds it in the lines above. The last match counts. */
  title?: RegExp;
  /** Lines of the body that are not about the failure, such as where the test is declared. */
  ignored?: RegExp;
  /** What the runner puts before the body's first line. */
  label?: RegExp;
  /** A body with such a line is that of a suite, whose tests have their own. */
  subtotals?: RegExp;
  /** A line before `caseEnd` which says that the test was meant to fail. */
  allowed?: RegExp;
  caseEnd?: RegExp;
  family?: Sighting['family'];
  /** A header without `below` is that of a test whose subtests failed. */
  headsParents?: boolean;
  /** It names a program or a file, whose output is elsewhere. */
  container?: boolean;
  stoppedRun?: string;
  /** For a runner that prints each failure as it happens: the line with which it ends, which its needles find. */
  run?: Pick<RunBounds, 'closing' | 'listsUntil'>;
  /** Heads the error of a test that was allowed to fail. */
  excused?: RegExp;
}

const MAX_LINES = 200;
const JENKINS_HEADING = /^Failing for the past |^Error (?:Message|Details)$/;
const EXUNIT_END = /^\s*\d+\) |^Finished in|^\.+$/;

const LAYOUTS: Readonly<Record<string, Layout>> = {
  'JUnit 4': {
    needles: ['FAILURES!!!'],
    closing: /^FAILURES!!!/,
    header: /^\d+\) (?<test>\S+\((?:\w+\.)*[A-Z][\w$]*\))$/,
    end: /^\d+\) |^FAILURES!!!/,
  },
  Ant: {
    needles: ['Testcase: '],
    header: /^Testcase: (?<test>\S+\([\w.$]+\)):\s+(?:FAILED|Caused an ERROR)$/,
    end: /^Testcase: |^Test \S+ FAILED/,
  },
  ScalaTest: {
    needles: ['*** FAILED ***'],
    header: /^\s*(?:- )?(?<test>\S.*) \*\*\* FAILED \*\*\*/,
    end: /^\s*- |^\w+:$|^Run completed/,
  },
  'a ScalaTest suite': {
    needles: ['*** ABORTED ***'],
    header: /^\s*(?<test>[\w.$]+) \*\*\* ABORTED \*\*\*/,
    end: /^\s*- |^\w+:$|^Run completed|\*\*\* ABORTED /,
    stoppedRun: 'ScalaTest skips the rest of a suite that aborts',
  },
  'JUnit under sbt': {
    needles: [' failed: java.', ' failed: org.', ' failed: expected'],
    header: /^Test (?<test>\w+\.\S+) failed: (?<message>.*), took [\d.]+ sec$/,
    end: /^(?!\s|Caused by: )/,
  },
  'node:test': {
    needles: ['✖ failing', 'ℹ fail '],
    // The dot reporter prints only the list.
    run: { closing: /^ℹ fail [1-9]|^✖ failing tests:|^Failed tests:$/, listsUntil: /^\s*✔ / },
    excused: /^\s*[✖⚠] \S.* \([\d.]+ms\) # /,
    closing: /^✖ failing tests:/,
    header: /^\s*✖ (?<test>\S.*) \([\d.]+ms\)$/,
    end: /^\s*(?:[✔✖⚠▶ℹ﹣]|test at )/,
    below: /^\s+(?!'\d+ subtests? failed|[✔✖▶ℹ﹣])\S/,
    headsParents: true,
  },
  Minitest: {
    needles: ['#test_'],
    header: /^(?<test>[A-Z][\w:]*#test_[^[]*?)(?: \[(?<file>[^\]]+):(?<line>\d+)\])?:$/,
    above: /(?:Failure|Error):$/,
    resumes: /^\s+\S.*:\d+:in [`']/,
    end: /^$/,
  },
  PHPUnit: {
    needles: [', Assertions: '],
    closing: /^Tests: \d+, Assertions: \d+, (?:Errors|Failures)/,
    header: /^\d+\) (?<test>[\w\\]+::\w+(?: with data set \S+)?)/,
    below: /^Failed asserting|^[\w\\]*(?:Exception|Error): /,
    end: /^\d+\) |^(?:FAILURES|ERRORS)!|^--$/,
  },
  ExUnit: {
    needles: [') test ', ') doctest ', ') property ', 'Finished in '],
    run: { closing: /^Finished in [\d.]+ seconds/ },
    ignored: /^\s*\S+\.exs:\d+$/,
    header: /^\s*\d+\) (?:test|doctest|property) (?<test>.+ \([A-Z][\w.]*\))$/,
    end: EXUNIT_END,
  },
  'an ExUnit module': {
    needles: ['failure on setup_all'],
    header: /^\s*\d+\) (?<test>[A-Z][\w.]*): failure on setup_all callback/,
    end: EXUNIT_END,
    stoppedRun: 'ExUnit skips the tests of a module whose setup_all fails',
  },
  Deno: {
    needles: [' => ./'],
    header: /^(?<test>\S.{0,300}) => (?<file>\.\/[^\s:]+):\d+:\d+$/,
    below: /^error: /,
    label: /^error: (?:\(in promise\) )?/,
    end: /^ ?FAILURES$|^FAILED \| /,
  },
  'Robot Framework': {
    needles: ['| FAIL |'],
    // It pads the line to the console's width, unlike a row of a table.
    header: /^(?=[^|]{50,200}\| FAIL \|$)(?<test>\S+(?: (?!:: )[^\s|]+)*)/,
    subtotals: /^\d+ (?:critical )?tests?, \d+ passed/,
    end: /^[-=]{40}/,
  },
  'Boost.Test': {
    needles: ['error: in "'],
    header:
      /^(?:unknown location\(0\)|(?<file>\S+?)[(:](?<line>\d+)\)?): (?:fatal )?error: in "(?<test>[^"]+)": (?<message>.*)/,
    end: /^/,
  },
  XCTest: {
    needles: [': error: -['],
    header: /^(?<file>\S+):(?<line>\d+): error: -\[(?<test>[^\]]+)\] : (?<message>.*)/,
    end: /^/,
  },
  Catch2: {
    needles: [': FAILED:'],
    run: { closing: /^test cases: +\d/ },
    header: /^(?<file>\S+?)[(:](?<line>\d+)\)?: FAILED:$/,
    title: /^-{40,}\n(\S.*)\n(?: .*\n)*-{40,}$/gm,
    // Only the totals tell which kind of failure it was, and then only if all were expected.
    allowed: /^test cases:(?!.*\d failed(?! as)).* failed as expected/,
    caseEnd: /^assertions: /,
    end: /^$/,
  },
  doctest: {
    needles: ['is NOT correct!', ' THREW ', 'case CRASHED', 'did NOT throw'],
    run: { closing: /^\[doctest\] test cases: / },
    header:
      /^(?<file>\S+?)[(:](?<line>\d+)\)?: (?:FATAL )?ERROR: (?<message>(?:[A-Z_]+\( .* \)|test case) (?:is NOT correct!|THREW |CRASHED|did NOT throw).*)/,
    title: /^TEST CASE: +(.+)/gm,
    end: /^$/,
    allowed: /^(?:Allowed to fail|Failed as expected|Failed exactly \d+ times as expected) /,
    caseEnd: /^={40}/,
  },
  Check: {
    needles: ['%: Checks: '],
    closing: /^\d+%: Checks: \d+, /,
    header: /^(?<file>[^\s:]+):(?<line>\d+):[FE]:(?<test>[^:]+:\w+):\d+: (?:\(after this point\) )?(?<message>.*)/,
    end: /^/,
  },
  gocheck: {
    family: 'go',
    needles: ['FAIL: ', 'PANIC: '],
    header: /^(?:FAIL|PANIC): \S+\.go:\d+: (?<test>\w+\.\w+)/,
    end: /^-{20}|^OOPS: |^--- FAIL/,
  },
  Automake: {
    needles: ['FAIL: '],
    header: /^(?:FAIL|XPASS): (?<test>[\w./+-]+)$/,
    below: /^(?:X?PASS|X?FAIL|SKIP|ERROR): |^={5}|^make/,
    end: /^/,
    container: true,
  },
  "Automake's test-suite.log": {
    needles: ['FAIL: '],
    header: /^FAIL: (?<test>[\w./+-]+)$/,
    above: /^$/,
    below: /^={7,60}$/,
    end: /^FAIL \S+ \(exit status: |^={61}/,
    container: true,
  },
  "ClickHouse's runner": {
    needles: ['[ FAIL ]'],
    header:
      /^(?:\[\d+ \/ \d+\] )?(?<test>[\w.-]+): +\[ FAIL \](?= - | [\d.]+ sec\.)(?: [\d.]+ sec\.)?(?: - (?<message>.*))?/,
    continues: true,
    label: /^Reason: /,
    end: /^(?:\[\d+ \/ \d+\] )?[\w.-]+: +\[ [A-Z]+ \]|^Settings used in|^Database: /,
  },
  "Jenkins' page of a test": {
    needles: ['Failing for the past '],
    marker: JENKINS_HEADING,
    header: /^(?<test>(?:\w+\.)+[A-Z]\w*\.\w+(?:\[.*\])?)(?: \(from .+\))?$/,
    above: /^(?:Failed|Regression)?$/,
    below: JENKINS_HEADING,
    ignored: /^(?:Failing for the past |Took \d|Error (?:Message|Details)$|Stack ?[Tt]race$|$)/,
    end: /^Standard (?:Output|Error)$/,
  },
  Bazel: {
    needles: ['FAILED in ', 'TIMEOUT in '],
    header: /^(?<test>@?[\w.-]*\/\/\S+) +(?:FAILED|TIMEOUT) in /,
    end: /^/,
    container: true,
  },
  Meson: {
    needles: [' FAIL ', ' TIMEOUT ', 'Fail:  '],
    run: { closing: /^Fail: +\d/ },
    header: /^\s*\d+\/\d+ (?<test>\S+(?: \S+)*?) +(?:FAIL|TIMEOUT|ERROR) +[\d.]+s/,
    end: /^\s*\d+\/\d+ |^Ok: |^Summary of/,
    container: true,
  },
};

function read(lines: readonly string[], layout: Layout, bodyEnd: RegExp): Sighting[] {
  return [...matching(lines, layout.header)].flatMap(([start, { groups = {} }]): Sighting[] => {
    if (layout.above && start > 0 && !layout.above.test(lines[start - 1] ?? '')) return [];
    let end = endOfBlock(lines, start + 1, MAX_LINES, bodyEnd);
    if (layout.resumes?.test(lines[end + 1] ?? '')) end = endOfBlock(lines, end + 1, MAX_LINES, bodyEnd);
    if (layout.below && findLine(lines, start + 1, Math.min(end + 1, start + 3), layout.below) < 0)
      return layout.headsParents ? [brief(groups.test ?? '', start, { parent: true })] : [];
    if (layout.subtotals && findLine(lines, start + 1, end, layout.subtotals) >= 0) return [];
    const caseEnd = layout.caseEnd ? endOfBlock(lines, end, MAX_LINES, layout.caseEnd) : end;
    if (layout.allowed && findLine(lines, end, caseEnd, layout.allowed) >= 0) return [];
    const { file = null, line, message = '' } = groups;
    const above =
      layout.title &&
      lines
        .slice(Math.max(0, start - MAX_LINES), start)
        .join('\n')
        .matchAll(layout.title);
    const test = groups.test ?? [...(above ?? [])].at(-1)?.[1];
    const body = lines.slice(start + 1, end).filter((text) => !layout.ignored?.test(text));
    if (layout.label && body[0]) body[0] = body[0].replace(layout.label, '');
    if (layout.continues && message) body.unshift(message);
    const sighting = {
      test: test ? fromJUnit4Name(test) : null,
      testFile: file,
      family: layout.family,
      stoppedRun: layout.stoppedRun ?? null,
      start,
      end,
      message: layout.continues ? '' : message,
      ...(line && { frames: [frameAt(null, file, line)] }),
    };
    return [
      layout.container
        ? { ...sighting, output: body, container: true, brief: body.length === 0 }
        : { ...sighting, trace: body },
    ];
  });
}

function excusedIn(lines: readonly string[], { excused }: Layout, bodyEnd: RegExp): Span[] {
  const headings = excused ? [...matching(lines, excused)] : [];
  return headings.map(([start]) => ({ start, end: endOfBlock(lines, start + 1, MAX_LINES, anyOf(bodyEnd, /^\S/)) }));
}

function withoutNames({ source }: RegExp): RegExp {
  return new RegExp(source.replace(/\(\?<\w+>/g, '(?:'));
}

export const layoutRunners: readonly Runner[] = Object.entries(LAYOUTS).map(([tool, layout]) => {
  const header = withoutNames(layout.header);
  const bodyEnd = anyOf(layout.end, header);
  return {
    needles: layout.needles,
    marker: layout.marker ?? (layout.closing ? anyOf(header, layout.closing) : header),
    runs: layout.run ? [{ tool, underWay: header, ...layout.run }] : [],
    read: (lines) => ({ sightings: read(lines, layout, bodyEnd), quiet: excusedIn(lines, layout, bodyEnd) }),
  };
});
