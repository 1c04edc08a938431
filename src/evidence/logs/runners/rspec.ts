import { endOfBlock, findLine } from '../../../traces/trace.js';
import { anyOf, brief, MAX_BODY_LINES, type Runner, type Sighting, type Span } from './runner.js';

const NUMBERED = /^\s*\d+\) (\S.*)$/;
const LISTED = /^rspec '?\.?\/?([^\s:[']+\.rb)(?:[:['][^ ]*)? # (.+)/;
const OUTSIDE = /^An error occurred (?:while loading|in an? `\w+\(:\w+\)` hook)/;
const TOTALS = /^\d+ examples?, \d+ failures?/;
const BODY_END = anyOf(
  NUMBERED,
  OUTSIDE,
  TOTALS,
  LISTED,
  /^(?:Finished in|Failures:|Failed examples:|No examples found)/,
);

export const rspec: Runner = {
  needles: ['Failure/Error:', 'Failed examples:', 'Pending: (Failures', 'An error occurred while loading', 'rspec ./'],
  marker: anyOf(/^\s*Failure\/Error:|^Pending: \(Failures|^Failures:$/, LISTED, OUTSIDE),
  totals: TOTALS,
  read(lines) {
    const sightings: Sighting[] = [];
    const quiet: Span[] = [];
    let pending = false;
    for (const [start, line] of lines.entries()) {
      if (/^(?:Pending:|Failures:|Finished in)/.test(line)) pending = line.startsWith('Pending');
      const listed = LISTED.exec(line);
      if (listed) sightings.push(brief(listed[2] ?? '', start, { testFile: listed[1] ?? null }));
      const test = NUMBERED.exec(line)?.[1] ?? null;
      if (!test && !OUTSIDE.test(line)) continue;
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
      const from = findLine(lines, start + 1, Math.min(end, start + 6), /Failure\/Error:|Expected pending/);
      if (pending) quiet.push({ start, end });
      else if (from >= 0 || !test) {
        const trace = lines.slice(from < 0 ? start + 1 : from, end);
        sightings.push({
          test,
          start,
          end,
          trace,
          stoppedRun: test ? null : 'RSpec met an error outside its examples',
        });
      }
    }
    return { sightings, quiet };
  },
};
