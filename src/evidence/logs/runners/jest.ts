import { endOfBlock, findLine } from '../../../traces/trace.js';
import { anyOf, MAX_BODY_LINES, type Runner, type Sighting } from './runner.js';

const FILE = /^\s*(FAIL|PASS) +(?:\S+ +)?(\S+\.[cm]?[jt]sx?)(?: \([\d.]+ ?m?s.*\))?$/;
const FAILED_FILE = /^\s*FAIL +(?:\S+ +)?\S+\.[cm]?[jt]sx?(?: \(|$)/;
const HEADER = /^\s*● (\S.*)$/;
const NOT_A_TEST =
  /^(?:Console|Cannot log after|(?:Validation|Deprecation) Warning|process\.exit called|Multiple configurations)/;
const BODY_END = anyOf(
  FILE,
  HEADER,
  /^\s*(?:Test Suites|Tests|Snapshot Summary):? |^Summary of all failing|^\s*console\.\w+$|^-{5,}\|/,
);
const JS_FRAME = /^\s*at .*:\d+:\d+\)?$|^\s*expect\(/;

export const jest: Runner = {
  needles: ['  ● ', 'FAIL '],
  marker: anyOf(FAILED_FILE, HEADER),
  totals: /^\s*Tests: +\d+ failed, /,
  repeatsTotals: true,
  runs: [{ tool: 'Jest', underWay: FAILED_FILE, closing: /^\s*Test Suites: +\d+ failed/ }],
  read(lines) {
    const sightings: Sighting[] = [];
    let file: Sighting | null = null;
    let passing = false;
    for (const [start, line] of lines.entries()) {
      const [, result, path] = FILE.exec(line) ?? [];
      if (path) {
        passing = result === 'PASS';
        const end = endOfBlock(lines, start + 1, lines.length, FILE);
        const name = path.replace(/^\.\//, '');
        file = passing ? null : { test: name, testFile: name, start, end, container: true };
        if (file) sightings.push(file);
      }
      const title = HEADER.exec(line)?.[1];
      if (!title || NOT_A_TEST.test(title)) continue;
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
      // systemd marks its units with the same dot.
      if (!file && !title.includes(' › ') && findLine(lines, start, end, JS_FRAME) < 0) continue;
      const testFile = file?.testFile ?? null;
      const sighting = { test: title, testFile, start, end, trace: lines.slice(start + 1, end) };
      const unloaded = title === 'Test suite failed to run';
      sightings.push(
        unloaded
          ? { ...sighting, test: testFile, stoppedRun: `the tests of ${testFile ?? 'a file'} did not run` }
          : sighting,
      );
    }
    return { sightings: sightings.map((sighting) => ({ ...sighting, family: 'jest' })) };
  },
};
