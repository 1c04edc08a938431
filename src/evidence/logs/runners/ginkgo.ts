import { endOfBlock, findLastLine, findLine, frameAt } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, matching, type Runner, type Sighting } from './runner.js';

const HEADER = /^• \[(?:FAILED|PANICKED|TIMEDOUT)\]/;
const STATED = /^\s*\[(?:FAILED|PANICKED|TIMEDOUT)\] (?!in \[)/;
const PLACE = /^\s*In \[[^\]]+\] at: (\S+):(\d+)/;
const BODY_END = anyOf(HEADER, /^-{30}$|^Summarizing \d/);
const MAX_TITLE_DISTANCE = 5;
const MAX_MESSAGE_DISTANCE = 200;

export const ginkgo: Runner = {
  needles: ['• [FAILED]', '• [PANICKED]', '• [TIMEDOUT]', 'In [It] at: '],
  marker: anyOf(HEADER, PLACE),
  read(lines) {
    const sightings: Sighting[] = [];
    let floor = 0;
    for (const [at, [, file, line]] of matching(lines, PLACE)) {
      const stated = at < floor ? -1 : findLastLine(lines, Math.max(floor, at - MAX_MESSAGE_DISTANCE), at, STATED);
      if (stated < 0) continue;
      const header = findLastLine(lines, Math.max(floor, stated - MAX_BODY_LINES), stated, HEADER);
      const named = findLine(
        lines,
        header < 0 ? Math.max(floor, stated - MAX_TITLE_DISTANCE) : header,
        stated,
        /\[It\] /,
      );
      const title = lines[named] ?? (header < 0 ? '' : lines[header + 1]);
      // With -v the failure is also printed as it happens, before the header that names the spec.
      if (header < 0 && findLine(lines, at, at + MAX_MESSAGE_DISTANCE, HEADER) >= 0) continue;
      floor = endOfBlock(lines, at, MAX_BODY_LINES, BODY_END);
      const trace = lines.slice(stated, at).map((text) => text.replace(STATED, ''));
      const test = title?.replace('[It] ', '').trim() || null;
      sightings.push({
        test,
        family: 'go',
        start: header < 0 ? stated : header,
        end: floor,
        trace,
        frames: [frameAt(null, file, line)],
      });
    }
    return { sightings };
  },
};
