import { endOfBlock } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, matching, type Runner, type Sighting } from './runner.js';

/** How this runner's TAP output states a test that it killed. */
export const TIMED_OUT = 'timeout';
const HEADER = /^Path: ([\w/-]+\/test-[\w.-]+)$/;
const BODY_END = anyOf(HEADER, /^Command: |^=== |^\[\d\d:\d\d\|/);
// GitHub shows the first line of an annotation behind `Error: `.
const STREAM = /^(?:Error: )?--- std(?:err|out) ---$/;

/** The runner of Node's own tests, and of the runtimes that descend from it. */
export const nodeSuite: Runner = {
  needles: ['Path: parallel/', 'Path: sequential/', '=== release ', '=== debug '],
  marker: anyOf(HEADER, /^=== (?:release|debug) test-/),
  read: (lines) => ({
    sightings: [...matching(lines, HEADER)].map(([start, [, test = null]]): Sighting => {
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
      const printed = lines.slice(start + 1, end).filter((line) => !STREAM.test(line));
      return lines[end + 1] === '--- TIMEOUT ---'
        ? { test, start, end: end + 2, message: TIMED_OUT, output: printed }
        : { test, start, end, trace: printed };
    }),
  }),
};
