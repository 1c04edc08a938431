import { endOfBlock, frameAt, MAX_MESSAGE_LINES, type Trace, type TraceFormat, toMessage } from './trace.js';

// The log has `a.cc:7: Failure`, or `a.cc(7): error: text` on Windows; the XML report has `a.cc:7` alone.
const IN_LOG = /(?:^|[\s:])(?:((?:\w:)?[^\s:]+):(\d+)|unknown file): Failure$/;
const ON_WINDOWS = /^(?:(\S.*\.(?:cc|cpp|cxx|h|hpp))\((\d+)\)|unknown file): error: (.*)/;
const IN_REPORT = /^(?:((?:\w:)?[^:]+\.(?:cc?|cpp|cxx|cu|mm|h|hh|hpp|inl))[:(](\d+)\)?|unknown file)$/;
const MESSAGE_END =
  /^\s*$|\[ +[A-Z]+ +\]|^\[[-=]{10}\]|: (?:Failure|Skipped)$|\(\d+\): error: |^(?:Google Test trace|Stack trace):|^terminate called|^\[[\w.-]*[:\d.]{6}|^[IWEF]\d{4,8} \d|^\[?(?:DEBUG|INFO|WARN(?:ING)?|ERROR)\b[^:]|^\d{4}[-/]\d\d[-/]\d\d|^==+\d*=|^\*\*\* |^##\[|^make(?:\[\d+\])?: |Assertion `|Segmentation fault|\bAborted\b/;
const FROM_GMOCK = /^\s*(?:Unexpected|Uninteresting) mock function call/;
const EXPECTATION = /^\s*((?:\w:)?[^\s:]+):(\d+): (?:tried expectation #\d+: )?EXPECT_CALL\(/;
/** A test can add no words of its own to these. */
const LAST_LINE =
  / thrown in (?:the test|SetUp|TearDown).*\.$|^\s*Actual: .* - (?:over-saturated|unsatisfied) and \w+$/;

export const gtestAssertion: TraceFormat = {
  clues: [': Failure', '): error: ', 'unknown file', '.c', '.h', '.mm:', '.inl:'],
  read(lines, alone) {
    const traces: Trace[] = [];
    for (let at = 0; at < lines.length; at++) {
      const line = (lines[at] ?? '').trimEnd();
      const match =
        (line.endsWith(': Failure') ? IN_LOG.exec(line) : null) ??
        (line.includes(': error: ') ? ON_WINDOWS.exec(line) : null) ??
        (alone && at === 0 ? IN_REPORT.exec(line) : null);
      if (!match) continue;
      // gMock puts a blank line before its words, and the place of the expectation after another.
      const from = lines[at + 1]?.trim() === '' && FROM_GMOCK.test(lines[at + 2] ?? '') ? at + 2 : at + 1;
      const limit = endOfBlock(lines, from, MAX_MESSAGE_LINES, MESSAGE_END);
      const end = Math.min(limit, endOfBlock(lines, from, limit - from, LAST_LINE) + 1);
      const message = toMessage([match[3] ?? '', ...lines.slice(from, end)]) || 'Failed';
      const [, file, number] = match[1] ? match : (EXPECTATION.exec(lines[end + 1] ?? '') ?? []);
      traces.push({ type: null, message, frames: file ? [frameAt(null, file, number)] : [], start: at, end });
      at = end - 1;
    }
    return traces;
  },
};
