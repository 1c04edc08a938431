import { endOfBlock, findLine } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, matching, type Runner, type Sighting } from './runner.js';

const THROWN = /^\s*=> (?=(?:[a-z]\w*\.)+[A-Z][\w$]*(?::|$))/;
const HEADER = /^\s*JUnit (?:Jupiter|Vintage|Platform Suite):(\S.*)$/;
const SOURCE = /^\s*(?:Method|Class)Source \[className = '([^']+)'(?:, methodName = '([^']+)')?/;
const TOTALS = /^\[ +\d+ tests failed +\]$/;
const BODY_END = anyOf(HEADER, /^Test run finished after /);
const BARE_FRAME = /^\s+(?=[\w$./<>@-]+\((?:[\w$]+\.\w+(?::\d+)?|Native Method|Unknown Source)\)$)/;

/** It prints a stack in Java's order, but without `at`. */
function asJavaPrints(line: string): string {
  return line.replace(THROWN, '').replace(BARE_FRAME, '\tat ');
}

/** The console launcher of JUnit 5, which lists the failures when all tests have run. */
export const junitConsole: Runner = {
  needles: ['JUnit Jupiter:', 'JUnit Vintage:', 'JUnit Platform Suite:'],
  marker: anyOf(HEADER, TOTALS),
  totals: TOTALS,
  read: (lines) => ({
    sightings: [...matching(lines, HEADER)].flatMap(([start, [, path = '']]): Sighting[] => {
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
      const thrown = findLine(lines, start + 1, Math.min(end, start + 3), THROWN);
      if (thrown < 0) return [];
      const [, owner, method] = SOURCE.exec(lines[start + 1] ?? '') ?? [];
      const invocation = /:(\[\d+\])/.exec(path)?.[1] ?? '';
      const test = owner ? (method ? `${owner}.${method}${invocation}` : owner) : path;
      const stoppedRun = owner && !method ? 'JUnit skips the tests of a class whose set-up fails' : null;
      return [{ test, start, end, stoppedRun, trace: lines.slice(thrown, end).map(asJavaPrints) }];
    }),
  }),
};
