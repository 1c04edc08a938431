import { endOfBlock, findLastLine, findLine } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, matching, type Runner, type Sighting } from './runner.js';

const FAILED = /^(?:\*\*\* )?\[err\]: (.+) in (\S+\.tcl)$/;
const THREW = /^\[exception\]: Executing test client: (.+?)\.?$/;
const TIMED_OUT = /^\[TIMEOUT\]: clients state report/;
const IN_PROGRESS = /^sock\w+ => \(IN PROGRESS\) (.+)/;
// Tcl's stack quotes each command that was running, the test's among them.
const TEST_COMMAND = /^"test (?:"([^"]+)"|\{([^}]+)\}) /;
const NEXT_RESULT = /^(?:\*\*\* )?\[\w[^\]]{0,40}\]: |^Cleanup: |^Killing still running |^### Starting test /;
const CASE_FAILED = /^==== (\S+) FAILED$/;
const ERROR_INFO = /^---- errorInfo(?:\(\w+\))?: /;
const MESSAGE_END = anyOf(NEXT_RESULT, /^$/);

function failed(lines: readonly string[]): Sighting[] {
  return [...matching(lines, FAILED)].map(([start, [, test = null, testFile = null]]) => {
    const crashed = lines[start + 1]?.startsWith('Logged crash report');
    const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, crashed ? NEXT_RESULT : MESSAGE_END);
    return { test, testFile, start, end, trace: lines.slice(start + 1, end) };
  });
}

function threw(lines: readonly string[]): Sighting[] {
  return [...matching(lines, THREW)].map(([start, [, message = '']]) => {
    const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, NEXT_RESULT);
    const [, quoted, braced] = TEST_COMMAND.exec(lines[findLine(lines, start, end, TEST_COMMAND)] ?? '') ?? [];
    const output = lines.slice(start + 1, end);
    return { test: quoted ?? braced ?? null, start, end, message, output, stoppedRun: 'an exception ends the run' };
  });
}

function timedOut(lines: readonly string[]): Sighting[] {
  return [...matching(lines, TIMED_OUT)].flatMap(([start]) => {
    const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, /^(?!sock\w+ => )/);
    const running = [...matching(lines.slice(start, end), IN_PROGRESS)].map(([, [, test = null]]) => test);
    const stated = { start, end, message: 'The test timed out', stoppedRun: 'the tests ran out of time' };
    return (running.length > 0 ? running : [null]).map((test) => ({ ...stated, test }));
  });
}

function failedCases(lines: readonly string[]): Sighting[] {
  return [...matching(lines, CASE_FAILED)].map(([last, [, test = '']]) => {
    const above = findLastLine(lines, last - MAX_BODY_LINES, last, /^==== .* FAILED$/);
    const start = lines[above]?.startsWith(`==== ${test} `)
      ? above
      : findLine(lines, above + 1, last + 1, /^---- |^====/);
    const error = findLine(lines, start, last, ERROR_INFO);
    const stated = lines.slice(findLine(lines, start, last + 1, /^---- |^==== \S+ FAILED$/), last);
    const trace =
      error < 0 ? [stated.join(' ').replaceAll('---- ', '')] : [lines[error]?.replace(ERROR_INFO, '') ?? ''];
    return { test, start, end: last + 1, trace, output: lines.slice(start + 1, last) };
  });
}

/** Tcl's own tcltest, and the runner of Redis and its descendants. */
export const tcl: Runner = {
  needles: ['[err]: ', '[exception]: ', '[TIMEOUT]: ', '---- Result ', '---- errorCode'],
  marker: anyOf(FAILED, THREW, TIMED_OUT, CASE_FAILED),
  read: (lines) => ({ sightings: [...failed(lines), ...threw(lines), ...timedOut(lines), ...failedCases(lines)] }),
};
