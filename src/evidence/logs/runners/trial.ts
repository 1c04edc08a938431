import { endOfBlock, findLastLine } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, matching, type Runner, type Sighting } from './runner.js';

const HEADER = /^\[(?:FAIL|ERROR)\]$/;
const TRACEBACK = /^Traceback \(most recent call last\):$/;
const TEST = /^\w+(?:\.\w+){2,}$/;
const OF_TWISTED = /\btwisted[./\\]trial\b/;
const BLOCK_END = anyOf(HEADER, /^[-=]{79}$|^Ran \d+ tests? in /);

/** Twisted's runner names the tests below their traceback; those that failed alike share one. */
export const trial: Runner = {
  needles: ['='.repeat(70)],
  marker: HEADER,
  read(lines) {
    const sightings = [...matching(lines, HEADER)].flatMap(([start]): Sighting[] => {
      if (!TRACEBACK.test(lines[start + 1] ?? '')) return [];
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BLOCK_END);
      const last = findLastLine(lines, start, end, TEST);
      let first = last;
      while (first > start && TEST.test(lines[first - 1] ?? '')) first--;
      // An exception without a message looks like a test's name, but no blank line comes before it.
      const tests = last >= 0 && lines[first - 1] === '' ? lines.slice(first, last + 1) : [];
      const body = lines.slice(start + 1, tests.length > 0 ? first : end);
      // A program's own logger may head a traceback the same way.
      if (tests.length === 0 && !body.some((line) => OF_TWISTED.test(line))) return [];
      // An error that was never raised has no frames.
      const trace = body[1]?.startsWith('Failure: ') ? [body[1].slice('Failure: '.length), ...body.slice(2)] : body;
      return (tests.length > 0 ? tests : [null]).map((test) => ({ test, start, end, trace }));
    });
    return { sightings };
  },
};
