import { signalDescribedBy } from '../../../traces/signals.js';
import { endOfBlock, findLine } from '../../../traces/trace.js';
import { anyOf, brief, type Runner, type Sighting, type Span, type Stop } from './runner.js';

const RESULT =
  /^ ?(?:(\d+)\/(\d+) )?Test #(\d+): (\S.*?) \.*(?: ?(Passed)|([A-Z][a-z]+ [a-z]+)?\*\*\*(.{1,200}?)) [\d.]+ sec$/;
const FAILED_RESULT = /^\s*(?:\d+\/\d+ +)?Test +#\d+: .*\*\*\*/;
const TOTALS = /^\s*\d+% tests passed, /;
const LIST = /^\s*The following tests FAILED:/;
const LISTED =
  /^\s*\d+ - (\S.*?) \((Failed|Timeout|SEGFAULT|ILLEGAL|NUMERICAL|OTHER_FAULT|BAD_COMMAND|Not Run|Exit code \w+|(?:Subprocess|Child) \w+|SIG\w+)\)/;
const OUTPUT_END = /^\s*(?:Start +\d+: |test \d+$|\d+% tests passed)|Test +#\d+: /;

function describe(status: string): string {
  if (/Timeout/.test(status)) return 'The test timed out';
  return /^Failed/.test(status) ? '' : `The test ended with: ${signalDescribedBy(status) ?? status.trim()}`;
}

export const ctest: Runner = {
  needles: ['***Failed', '***Timeout', '***Exception', '***Not Run', 'tests FAILED:'],
  marker: anyOf(FAILED_RESULT, LIST, LISTED, /^\s*\d+\/\d+ +Test +#/),
  totals: TOTALS,
  runs: [{ tool: 'CTest', underWay: FAILED_RESULT, closing: TOTALS }],
  read(lines) {
    const sightings: Sighting[] = [];
    const quiet: Span[] = [];
    const stops: Stop[] = [];
    let attempts = new Map<string, Sighting[]>();
    let planned = 0;
    for (const [at, line] of lines.entries()) {
      if (line.startsWith('Test project ')) [attempts, planned] = [new Map(), 0];
      const ran = /tests failed out of (\d+)$/.exec(line)?.[1];
      const skipsSome = ran && findLine(lines, at, at + 100, /The following tests did not run/) >= 0;
      if (ran && Number(ran) < planned && !skipsSome)
        stops.push({ at, reason: `CTest ran ${ran} of ${planned} tests` });
      const listed = LISTED.exec(line);
      if (listed) sightings.push(brief(listed[1] ?? '', at, { message: describe(listed[2] ?? ''), container: true }));
      const result = line.endsWith(' sec') ? RESULT.exec(line.replace(/\s+/g, ' ')) : null;
      if (!result) continue;
      const [, position, total, number = '', test = '', passed, manner = '', status = ''] = result;
      planned = Number(total ?? planned);
      const end = endOfBlock(lines, at + 1, lines.length, OUTPUT_END);
      if (passed || /Skipped|Disabled/.test(status)) {
        quiet.push({ start: at, end });
        // With --repeat until-pass, only one of a test's results is numbered.
        const earlier = attempts.get(number) ?? [];
        const repeated = position === undefined || earlier.some(({ start }) => /^\s*Test/.test(lines[start] ?? ''));
        for (const attempt of passed && repeated ? earlier : []) attempt.passedOnRetry = true;
        attempts.delete(number);
        continue;
      }
      const message = describe(manner || status);
      const stoppedRun = message ? `${test} did not finish` : null;
      const sighting = { test, start: at, end, message, output: lines.slice(at + 1, end), container: true, stoppedRun };
      sightings.push(sighting);
      attempts.set(number, [...(attempts.get(number) ?? []).slice(-100), sighting]);
    }
    return { sightings, quiet, stops };
  },
};
