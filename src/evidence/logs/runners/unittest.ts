import { endOfBlock, findLastLine, findLine } from '../../../traces/trace.js';
import { exceptionOn } from '../stated-lines.js';
import { anyOf, brief, MAX_BODY_LINES, matching, type Runner, type Sighting } from './runner.js';

const HEADER = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS)(?: \[[\d.]+s\])?: (\w+) \(([\w.]+)\)(.*)/;
const NOSE_HEADER = /^(?:FAIL|ERROR): (\w+(?:\.\w+)*\.test\w*)$/;
const PROGRESS = /^(\w+) \(([\w.]+)\) \.\.\. (?:FAIL|ERROR)$/;
// With -v, what a test prints stands between its name and its result.
const BEGUN = /^(\w+) \(([\w.]+)\) \.\.\.(?: (.*))?$/;
const RESULT = /^(?:ok|FAIL|ERROR|expected failure|unexpected success|skipped .*)$/;
const OUTPUT_END = anyOf(BEGUN, RESULT, /^\[…\]$/);
const BODY_END = anyOf(/^={20}|^Ran \d+ tests? in|^FAILED \(/, HEADER);
const TEST_END = anyOf(RESULT, BODY_END);
const MAX_RUNNING_DISTANCE = 50;

/** Since Python 3.11 the parentheses hold the method too. */
function fullName(method: string, place: string): string {
  return place.endsWith(`.${method}`) ? place : `${place}.${method}`;
}

/** With -v, the test whose line was begun shortly before `at`, and has no result. */
export function runningUnittest(lines: readonly string[], at: number): string | null {
  const begun = findLastLine(lines, at - MAX_RUNNING_DISTANCE, at + 1, BEGUN);
  if (begun < 0) return null;
  const [, method, place = '', said = ''] = BEGUN.exec(lines[begun] ?? '') ?? [];
  const ended = RESULT.test(said) || findLine(lines, begun + 1, at + 1, TEST_END) >= 0;
  return method && !ended ? fullName(method, place) : null;
}

export const unittest: Runner = {
  needles: [
    'FAIL: ',
    'ERROR: test',
    'ERROR: setUp',
    'ERROR: tearDown',
    '... FAIL',
    '... ERROR',
    'FAILED (',
    'UNEXPECTED SUCCESS',
    '='.repeat(70),
  ],
  marker: anyOf(HEADER, NOSE_HEADER, BEGUN, /^FAILED \((?:failures|errors)=/),
  totals: /^FAILED \((?:failures|errors)=/,
  runs: [
    { tool: 'unittest', underWay: PROGRESS, closing: /^FAILED \(/ },
    { tool: 'unittest', underWay: /^test\w* \([\w.]+\) \.\.\.$/, closing: /^Ran \d+ tests? in /, byProgress: true },
  ],
  read(lines) {
    const sightings: Sighting[] = [];
    for (const [start, line] of lines.entries()) {
      const header = HEADER.exec(line);
      const test = header ? fullName(header[1] ?? '', header[2] ?? '') + header[3] : NOSE_HEADER.exec(line)?.[1];
      if (!test) continue;
      const traceback = findLine(lines, start + 1, start + 5, /^Traceback|^\s*File "/);
      const stated = traceback >= 0 || exceptionOn(lines[start + 1] ?? '');
      if (!stated && !lines[start - 1]?.startsWith('=====')) continue;
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
      const body = lines.slice(traceback < 0 ? start + 1 : traceback, end).filter((text) => !/^-{20,}$/.test(text));
      const printed = endOfBlock(body, 0, body.length, /^Std(?:out|err):$|>> begin captured/);
      sightings.push({
        test,
        testFile: header?.[2] ?? null,
        start,
        end,
        trace: body.slice(0, printed),
        output: body.slice(printed),
      });
    }
    for (const [at, match] of matching(lines, PROGRESS))
      sightings.push(brief(fullName(match[1] ?? '', match[2] ?? ''), at));
    const passing = [...matching(lines, BEGUN)].flatMap(([start, [, , , said = '']]) => {
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, OUTPUT_END);
      return !RESULT.test(said) && lines[end] === 'ok' ? { start, end } : [];
    });
    return { sightings, passing };
  },
};
