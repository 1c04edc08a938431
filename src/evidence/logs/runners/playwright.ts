import { endOfBlock } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, matching, type Runner } from './runner.js';

const TITLE = String.raw`((?:\[[^\]]+\] › )?(\S+\.[cm]?[jt]sx?)):\d+:\d+( › [^─]*[^─ ])`;
const HEADER = new RegExp(String.raw`^\s*\d+\) ${TITLE}`);
const LISTED = new RegExp(String.raw`^\s*${TITLE}`);
const TOTAL = /^\s*\d+ (failed|flaky|passed|skipped|interrupted|did not run)(?: \(|$)/;
const BODY_END = anyOf(HEADER, TOTAL, /^\s*(?:Retry #\d|attachment #\d)/);

export const playwright: Runner = {
  needles: [') [chromium', ') [firefox', ') [webkit', ' flaky', ' did not run', '1 failed', '─────'],
  marker: anyOf(HEADER, /^\s*\d+ (?:failed|flaky|did not run)$/),
  read(lines) {
    const sightings = [...matching(lines, HEADER)].map(([start, [, place, testFile = null, title]]) => {
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
      return { test: `${place}${title}`, testFile, start, end, trace: lines.slice(start + 1, end) };
    });
    const retried: string[] = [];
    const stops = [];
    for (const [at, [, state]] of sightings.length > 0 ? matching(lines, TOTAL) : []) {
      if (state === 'did not run' || state === 'interrupted') stops.push({ at, reason: 'Playwright left tests unrun' });
      for (let next = at + 1; state === 'flaky'; next++) {
        const listed = LISTED.exec(lines[next] ?? '');
        if (!listed) break;
        retried.push(`${listed[1]}${listed[3]}`);
      }
    }
    return { sightings, stops, retried };
  },
};
