import { endOfBlock, findLine } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, matching, type Runner, type Sighting } from './runner.js';

// VSTest, xUnit's own runner, Microsoft.Testing.Platform, and xUnit's runners for devices and browsers.
const HEADER =
  /^\s*(?:(?:Failed|X) +(\S.*) \[[<\d][\w .]*\]|(\S.*) \[FAIL\]|failed (\S.*) \(\d[\dhms ]*s\)|\[FAIL\] ([A-Z]\w*(?:[.+]\w+){2,}(?:\(.*)?))$/;
const ABORTED = /The active test run was aborted(?:\. Reason: (.*))?/;
const REASON_END = anyOf(/^Test Run Aborted/, ABORTED);
const BLAMED = /^The test running when the crash occurred:$/;
const MAX_BLAME_DISTANCE = 10;
const TEST_NAME = /^\w+(?:[.+]\w+){2,}(?:\(|$)/;
const OUTPUT = /^\s*(?:Standard (?:Output|Error)(?: Messages)?|Output):$/;
const BODY_END = anyOf(
  HEADER,
  /^\s*(?:(?:Passed|Skipped) +\S.* \[|(?:Failed|Passed)! |Finished: |Results File: |Test Run |Total tests: |=== TEST EXECUTION)|\[SKIP\]$/,
);
const TOTALS = /^\s*(?:Failed! +- )?[Ff]ailed: +\d|\bTotal: \d+, Errors: \d|^Test summary: /;
const EVIDENCE = /^\s*(?:Error Message:|Stack Trace:|at \S+\(|Assert\.|Expected\b|[\w.+]+Exception ?:)/;

export const dotnetTest: Runner = {
  needles: [
    'Error Message:',
    ' [FAIL]',
    '[FAIL] ',
    'Stack Trace:',
    'active test run was aborted',
    'Test run summary: Failed',
    'Failed! ',
    'Test Run Failed',
  ],
  marker: anyOf(HEADER, ABORTED, /^\s*Error Message:$|^Test run summary: Failed/),
  totals: TOTALS,
  repeatsTotals: true,
  runs: [
    {
      tool: 'dotnet test',
      underWay: /^\s*Failed \S.* \[[<\d][\w .]* m?s\]$/,
      closing: anyOf(TOTALS, /^Test Run Failed/),
    },
  ],
  read(lines) {
    const sightings: Sighting[] = [];
    for (const [start, [, vstest, xunit, platform, device]] of matching(lines, HEADER)) {
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
      const stated = findLine(lines, start + 1, Math.min(end, start + 60), EVIDENCE) >= 0;
      // Init scripts also end a line with [FAIL].
      if (!stated && !TEST_NAME.test(vstest ?? xunit ?? device ?? '')) continue;
      const test = vstest ?? xunit ?? platform ?? device ?? null;
      const printed = endOfBlock(lines, start + 1, end - start - 1, OUTPUT);
      const trace = lines.slice(start + 1, printed).filter((line) => !/^\s*Error Message:$/.test(line));
      sightings.push(
        stated
          ? { test, start, end, trace, output: lines.slice(printed, end) }
          : { test, start, end: start + 1, brief: true },
      );
    }
    for (const [start, [whole, reason]] of matching(lines, ABORTED)) {
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, REASON_END);
      const output = lines.slice(start, end);
      // `--blame` lists the tests that were running, which shows the culprit only if there is one.
      const blamed = findLine(lines, end, end + MAX_BLAME_DISTANCE, BLAMED);
      const [running = null, another] = blamed < 0 ? [] : lines.slice(blamed + 1, blamed + 3);
      sightings.push({
        test: TEST_NAME.test(another ?? '') ? null : running,
        start,
        end,
        message: reason ?? whole,
        output,
        stoppedRun: 'the test host ended early',
      });
    }
    return { sightings };
  },
};
