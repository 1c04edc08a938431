import { endOfBlock, frameAt, MAX_MESSAGE_LINES, type Trace, type TraceFormat, toMessage } from './trace.js';

// The log has `a.cc:7: Failure`, or `a.cc(7): error: text` on Windows; the XML report has `a.cc:7` alone.
const IN_LOG = /(?:^|\s)(?:((?:\w:)?[^\s:]+):(\d+)|unknown file): Failure$/;
const ON_WINDOWS = /^(?:(\S.*\.(?:cc|cpp|cxx|h|hpp))\((\d+)\)|unknown file): error: (.*)/;
const IN_REPORT = /^(?:((?:\w:)?[^:]+\.(?:cc?|cpp|cxx|cu|mm|h|hh|hpp|inl))[:(](\d+)\)?|unknown file)$/;
const MESSAGE_END =
  /^\s*$|\[ +[A-Z]+ +\]|^\[[-=]{10}\]|: (?:Failure|Skipped)$|\(\d+\): error: |^(?:Google Test trace|Stack trace):|^terminate called|^\[[\w.-]*[:\d.]{6}|^[IWEF]\d{4,8} \d|^\[?(?:DEBUG|INFO|WARN(?:ING)?|ERROR)\b[^:]|^\d{4}[-/]\d\d[-/]\d\d|^==+\d*=|^\*\*\* |^##\[|^make(?:\[\d+\])?: |Assertion `|Segmentation fault|\bAborted\b/;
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
      const limit = endOfBlock(lines, at + 1, MAX_MESSAGE_LINES, MESSAGE_END);
      const end = Math.min(limit, endOfBlock(lines, at + 1, limit - at - 1, LAST_LINE) + 1);
      const message = toMessage([match[3] ?? '', ...lines.slice(at + 1, end)]) || 'Failed';
      traces.push({ type: null, message, frames: match[1] ? [frameAt(null, match[1], match[2])] : [], start: at, end });
      at = end - 1;
    }
    return traces;
  },
};
