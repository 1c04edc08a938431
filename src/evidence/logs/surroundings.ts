import { createFailure } from '../../model/failure.js';
import { STEP_FAILED, STEP_START } from './endings.js';
import { GAP } from './line.js';
import type { Found, Passage } from './passage.js';
import { anyOf } from './runners/runner.js';
import { lacksDetail } from './sameness.js';

const LINES_AROUND = 30;
/** Of a long span, only this many lines at each end are kept. */
const LINES_AT_EACH_END = 60;
const MAX_LINE_LENGTH = 600;
const STEP_BOUNDARY = anyOf(STEP_START, STEP_FAILED);

/** Gives each failure the lines around it, up to the nearest that belong to another failure, a passing test or another step. */
export function keepSurroundings(passage: Passage, found: readonly Found[], others = found): void {
  if (found.length === 0) return;
  const { passing } = passage;
  // A debugger prints the values of variables, which are never kept.
  const withValues = passage.mark(passage.traces.filter(({ shown }) => shown));
  const texts = passage.texts.map((text, at) => (withValues[at] ? '' : text));
  const owners: (Found | undefined)[] = new Array(texts.length);
  for (const one of others) if (!lacksDetail(one.failure)) owners.fill(one, one.start, one.end);
  for (const { failure, start, end } of found) {
    const isFree = (at: number): boolean => {
      const [text, owner] = [texts[at], owners[at]?.failure];
      if (text === undefined || text === GAP || passing[at] || STEP_BOUNDARY.test(text)) return false;
      return !owner || owner === failure || (owner.test !== null && owner.test === failure.test);
    };
    let [from, to] = [start, end];
    while (from > start - LINES_AROUND && isFree(from - 1)) from--;
    while (to < end + LINES_AROUND && isFree(to)) to++;
    const headEnd = Math.min(to, start + LINES_AT_EACH_END);
    const lines = [...texts.slice(from, headEnd), ...texts.slice(Math.max(headEnd, end - LINES_AT_EACH_END), to)];
    failure.surroundings = lines.map((line) => line.slice(0, MAX_LINE_LENGTH)).join('\n');
  }
}

/** Where no line reads as a failure, the last ones may still be those that somebody pasted. */
export function lastLinesOf(passage: Passage): string {
  const end = passage.texts.length;
  const found = { start: end, end, failure: createFailure({ source: 'job', message: '' }) };
  keepSurroundings(passage, [found]);
  return found.failure.surroundings ?? '';
}
