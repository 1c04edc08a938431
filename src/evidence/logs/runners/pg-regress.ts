import { endOfBlock, findLastLine, findLine } from '../../../traces/trace.js';
import { anyOf, brief, MAX_BODY_LINES, matching, type Runner, type Sighting } from './runner.js';

const RESULTS = /^\+\+\+ \S*[\\/]results[\\/]([\w.-]+)\.out\b/;
const PROGRESS = /^(?:test | {5})([\w-]+) +\.\.\. FAILED(?: \(.*\))? +\d+ ms$/;
const DIFF_END = /^diff |^\+\+\+ |^--- \S*[\\/]expected[\\/]|^[^-+ @]/;
const CHANGE = /^(?:\+|-(?!-{3}))/;

/** The statement above the first change, and that change. */
function firstChange(diff: readonly string[]): string {
  const from = findLine(diff, 0, diff.length, CHANGE);
  if (from < 0) return '';
  const statement = diff[findLastLine(diff, 0, from, /;$/)]?.trim() ?? '';
  const changed = diff.slice(from, endOfBlock(diff, from, diff.length, /^(?![-+])/));
  return [`The output differs: ${statement}`, ...changed].join('\n');
}

/** PostgreSQL's runner, which its extensions use too, shows a failure as a diff of the expected and the real output. */
export const pgRegress: Runner = {
  needles: ['+++ /', '+++ .', '... FAILED'],
  marker: anyOf(RESULTS, PROGRESS),
  read(lines) {
    const diffs = [...matching(lines, RESULTS)].map(([start, [, test = '']]): Sighting => {
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, DIFF_END);
      const output = lines.slice(start + 1, end);
      return { test, start, end, message: firstChange(output), output };
    });
    return { sightings: [...diffs, ...[...matching(lines, PROGRESS)].map(([at, [, test = '']]) => brief(test, at))] };
  },
};
