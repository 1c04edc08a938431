import { endOfBlock } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, type Runner, type Sighting, type Stop } from './runner.js';

const TITLE = String.raw`((?:\[[^\]]+\] › )?(\S+\.[cm]?[jt]sx?)):\d+:\d+( › [^─]*[^─ ])`;
const HEADER = new RegExp(String.raw`^\s*\d+\) ${TITLE}`);
const LISTED = new RegExp(String.raw`^\s*${TITLE}`);
const TOTAL = /^\s*\d+ (failed|flaky|passed|skipped|interrupted|did not run)(?: \(|$)/;
const BODY_END = anyOf(HEADER, TOTAL, /^\s*(?:Retry #\d|attachment #\d)/);

export const playwright: Runner = {
  needles: [') [chromium', ') [firefox', ') [webkit', ' flaky', ' did not run', '1 failed', '─────'],
  marker: anyOf(HEADER, /^\s*\d+ (?:failed|flaky|did not run)$/),
  totals: /^\s*\d+ failed$/,
  read(lines) {
    const sightings: Sighting[] = [];
    const stops: Stop[] = [];
    const latest = new Map<string, Sighting>();
    let state: string | undefined;
    for (const [start, line] of lines.entries()) {
      const [, place, testFile = null, title] = HEADER.exec(line) ?? [];
      if (place) {
        const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
        const sighting = { test: `${place}${title}`, testFile, start, end, trace: lines.slice(start + 1, end) };
        sightings.push(sighting);
        latest.set(sighting.test, sighting);
      }
      const listed = LISTED.exec(line);
      const flaky = listed && state === 'flaky' && latest.get(`${listed[1]}${listed[3]}`);
      if (flaky) flaky.passedOnRetry = true;
      if (listed || sightings.length === 0) continue;
      state = TOTAL.exec(line)?.[1];
      if (state === 'did not run' || state === 'interrupted')
        stops.push({ at: start, reason: 'Playwright left tests unrun' });
    }
    return { sightings, stops };
  },
};
