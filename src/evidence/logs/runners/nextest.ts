import { endOfBlock } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, matching, type RunBounds, type Sighting } from './runner.js';
import { statement } from './rust-statement.js';

export const NEXTEST =
  /^\s*(?:TRY \d+ )?(FAIL|TIMEOUT|TMT|ABORT|ABRT|SEGV|SIG[A-Z]+|FLAKY \d+\/\d+|PASS) \[ *[\d.]+s\] (?:\([^)]*\) )?\S+ (\S+)$/;
export const NEXTEST_NEEDLES = ['FAIL [', 'TIMEOUT [', 'ABORT [', 'ABRT [', 'SEGV [', 'FLAKY ', 'Summary ['];
export const NEXTEST_RUN: RunBounds = {
  tool: 'nextest',
  underWay: /^\s*(?:TRY \d+ )?FAIL \[ *[\d.]+s\] /,
  closing: /^\s*Summary \[/,
  listsUntil: /^error: test run failed|^\s*Starting \d+ tests? across /,
};
const OUTPUT_END = anyOf(NEXTEST, /^\s*(?:Summary \[|Cancell?ing due to |error: test run failed)/);
const MAX_TRIES = 100;

function attempt(lines: readonly string[], start: number, status: string, test: string): Sighting {
  const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, OUTPUT_END);
  const output = lines.slice(start + 1, end);
  const brief = output.length < 2;
  // A bare line of the closing list is no container, so that it gets the panic that names its test.
  if (status === 'FAIL') return { test, start, end, trace: statement(output, test), output, container: !brief, brief };
  const message = /^T/.test(status) ? 'The test timed out' : `The test ended with: ${status}`;
  return { test, start, end, message, output, container: true, brief };
}

/** Adds nextest's results to libtest's. It runs each test alone, so libtest's lines in its output only repeat it. */
export function withNextest(lines: readonly string[], libtest: readonly Sighting[]): Sighting[] {
  const sightings: Sighting[] = [];
  const tries = new Map<string, Sighting[]>();
  const statedIn: (string | undefined)[] = [];
  for (const [start, [, status = '', test = '']] of matching(lines, NEXTEST)) {
    if (status.startsWith('FLAKY')) for (const earlier of tries.get(test) ?? []) earlier.passedOnRetry = true;
    if (/^(?:FLAKY|PASS)/.test(status)) continue;
    const earlier = lines[start]?.includes('TRY 1 ') ? [] : (tries.get(test) ?? []);
    const sighting = attempt(lines, start, status, test);
    sightings.push(sighting);
    if (sighting.trace?.length) for (let at = start; at < sighting.end; at++) statedIn[at] = test;
    if (lines[start]?.includes('TRY ')) tries.set(test, [...earlier.slice(-MAX_TRIES), sighting]);
  }
  return [...libtest.filter(({ brief, start, test }) => !brief || statedIn[start] !== test), ...sightings];
}
