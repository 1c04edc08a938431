import { findTraces } from '../../../traces/find-traces.js';
import { dedent, endOfBlock, findLastLine, findLine, frameAt, MAX_MESSAGE_LINES } from '../../../traces/trace.js';
import { toLine } from '../line.js';
import { MAX_BODY_LINES, matching, type Runner, type Sighting } from './runner.js';

export const BATS_STACK = /^\s*\(?(?:from function `([^']+)' )?in (?:test )?file (\S+), line (\d+)[,)]$/;
const HEADER = /^\s*✗ (\S.*?)(?: \[\d+\])?$/;
const BODY_END = /^\s*[✓✗] |^ - |^\d+ tests?, |^\S+\.bats$/;
const COMMAND = /^\s*`.*' failed/;
// bats-assert heads its report `-- output differs --`.
const ASSERTION = /^-- .+ --$|^\W{0,20}FAIL(?:ED)?\b/;
const OF_STATUS = /\b(?:exit code|status)\b|command failed/;
/** Unix programs give their name, what they were doing, and why that failed. */
const COMPLAINT = /^(?:error|fatal): |^[\w.-]+: [^:]+: \S/i;

/** Bats names only the command that failed, which may be a helper's call. What the test printed says why. */
function reason(output: readonly string[]): readonly string[] | null {
  const crash = findTraces(output, false).find(({ fatal }) => fatal);
  if (crash) return output.slice(crash.start, crash.end);
  const assertion = findLine(output, 0, output.length, ASSERTION);
  const complaint = findLastLine(output, 0, output.length, COMPLAINT);
  if (complaint >= 0 && (assertion < 0 || OF_STATUS.test(output.slice(assertion, assertion + 2).join())))
    return output.slice(complaint, complaint + 1);
  return assertion < 0 ? null : output.slice(assertion, endOfBlock(output, assertion + 1, MAX_MESSAGE_LINES, /^\W*$/));
}

/** From the lines below a test's name, without TAP's `#`. */
export function fromBats(body: readonly string[]): Partial<Sighting> {
  const calls = [...matching(body, BATS_STACK)];
  // Every assertion passes through the same helpers, so only the test's own file tells failures apart.
  const own = calls.filter(([, [, , file]]) => file === calls.at(-1)?.[1][2]);
  const frames = own.map(([, [, name, file, line]]) => frameAt(name, file, line));
  const rest = body.slice((calls.at(-1)?.[0] ?? -1) + 1);
  const output = rest.filter((line) => !COMMAND.test(line)).map((text) => toLine({ text, number: 0 }).text);
  return { trace: reason(output) ?? rest, output, frames };
}

/** What Bats prints to a terminal. Elsewhere it prints TAP. */
export const bats: Runner = {
  needles: ['in test file '],
  marker: /in test file \S+, line \d+\)$/,
  read: (lines) => ({
    sightings: [...matching(lines, HEADER)].flatMap(([start, [, test = null]]) => {
      if (findLine(lines, start + 1, start + 3, BATS_STACK) < 0) return [];
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
      return { test, start, end, ...fromBats(dedent(lines.slice(start + 1, end))) };
    }),
  }),
};
