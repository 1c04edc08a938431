import { endOfBlock, findLine } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, matching, type Runner, type Sighting } from './runner.js';

const TOTAL = /^\s*\d+ failing$/;
const NUMBERED = /^\s*\d+\) +(\S.*)$/;
const BODY_END = anyOf(NUMBERED, /^\s*\d+ passing|^npm (?:ERR!|error)|^-{5,}\||^={5,} Coverage /);
const TITLE_END = anyOf(/:$|^\s*$|[✓✔]|^\s*\w*Error\b/, NUMBERED);
const JS_ERROR = /^\s*at .*(?:\.[cm]?[jt]sx?|node:[\w/]{1,100}):\d+:\d+\)?$|^\s*Error: [Tt]imeout of \d+ms/;
const STATED_ERROR = /^\s+\w*Error(?: \[\w+\])?: /;
const MAX_SUITE_DEPTH = 12;

/** Only blank lines end the last failure, and the next command's output follows them. */
function endOfBody(lines: readonly string[], from: number): number {
  const limit = endOfBlock(lines, from, MAX_BODY_LINES, BODY_END);
  for (let at = from; at < limit; at++)
    if (lines[at + 1] === '' && lines[at + 2] === '' && JS_ERROR.test(lines[at] ?? '')) return at + 1;
  return limit;
}

export const mocha: Runner = {
  needles: [' failing'],
  marker: anyOf(TOTAL, NUMBERED),
  totals: TOTAL,
  read(lines) {
    const sightings: Sighting[] = [];
    const totals = [...matching(lines, TOTAL)].map(([at]) => at);
    let announced = 0;
    for (const [start, [, first = '']] of matching(lines, NUMBERED)) {
      while ((totals[0] ?? Infinity) < start) announced = Number.parseInt(lines[totals.shift() ?? 0] ?? '', 10);
      // The title has one suite to a line and ends in a colon, which the same number in the progress above lacks.
      const last = first.endsWith(':') ? start : endOfBlock(lines, start + 1, MAX_SUITE_DEPTH, TITLE_END);
      if (!lines[last]?.endsWith(':') || (last > start && /^\s*(?:\w*Error\b|\d+\) )/.test(lines[last] ?? '')))
        continue;
      const end = endOfBody(lines, last + 1);
      const nested = last > start && findLine(lines, last + 1, last + 3, STATED_ERROR) >= 0;
      if (announced <= 0 && !nested && findLine(lines, last, end, JS_ERROR) < 0) continue;
      announced--;
      const test = [first, ...lines.slice(start + 1, last + 1)]
        .map((part) => part.trim())
        .join(' ')
        .slice(0, -1);
      const stoppedRun = /"(?:before|after) (?:all|each)" hook/.test(test)
        ? 'Mocha skips the rest of a suite whose hook fails'
        : null;
      sightings.push({ test, start, end, trace: lines.slice(last + 1, end), stoppedRun });
    }
    return { sightings };
  },
};
