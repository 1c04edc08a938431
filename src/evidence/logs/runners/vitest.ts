import { endOfBlock } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, matching, type Runner, type Sighting } from './runner.js';

const HEADER = /^\s*FAIL +(?:\|[^|]+\| +|[\w@/-]+ +)?(\S+\.[cm]?[jt]sx?)(?::\d+)? (?:> (.+)|\[ .+ \])$/;
const UNHANDLED = /^⎯+ (?:Unhandled Rejection|Uncaught Exception|Unhandled Error) ⎯+$/;
const MARKER = anyOf(HEADER, UNHANDLED);
const BODY_END = anyOf(HEADER, /^⎯{3}|^\s*Test Files /);

export const vitest: Runner = {
  needles: ['FAIL ', '⎯ Un'],
  marker: MARKER,
  totals: /^\s*Tests +\d+ failed/,
  repeatsTotals: true,
  read(lines) {
    const sightings: Sighting[] = [];
    let shared = { from: 0, end: 0, trace: lines };
    for (const [start, [, file = null, test]] of matching(lines, MARKER)) {
      // Tests that failed alike are listed together above one error.
      if (start >= shared.from) {
        let from = start + 1;
        while (HEADER.test(lines[from] ?? '')) from++;
        const end = endOfBlock(lines, from, MAX_BODY_LINES, BODY_END);
        shared = { from, end, trace: lines.slice(from, end) };
      }
      const stoppedRun = file && !test ? `the tests of ${file} did not run` : null;
      sightings.push({ test: test ?? file, testFile: file, start, end: shared.end, trace: shared.trace, stoppedRun });
    }
    return { sightings };
  },
};
