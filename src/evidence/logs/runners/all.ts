import { isJavaFrame } from '../../../traces/jvm.js';
import { bats } from './bats.js';
import { cargo } from './cargo.js';
import { ctest } from './ctest.js';
import { dotnetTest } from './dotnet-test.js';
import { failFast } from './fail-fast.js';
import { ginkgo } from './ginkgo.js';
import { goTest } from './go-test.js';
import { gradle } from './gradle.js';
import { gtest } from './gtest.js';
import { jest } from './jest.js';
import { junitConsole } from './junit-console.js';
import { layoutRunners } from './layouts.js';
import { maven } from './maven.js';
import { mocha } from './mocha.js';
import { nodeSuite } from './node-suite.js';
import { pgRegress } from './pg-regress.js';
import { playwright } from './playwright.js';
import { pytest } from './pytest.js';
import { rspec } from './rspec.js';
import { anyOf, type Runner, type RunnerReading } from './runner.js';
import { tap } from './tap.js';
import { tcl } from './tcl.js';
import { trial } from './trial.js';
import { unittest } from './unittest.js';
import { vitest } from './vitest.js';

export const RUNNERS: readonly Runner[] = [
  gtest,
  ctest,
  pytest,
  unittest,
  trial,
  goTest,
  ginkgo,
  cargo,
  maven,
  gradle,
  junitConsole,
  jest,
  vitest,
  mocha,
  playwright,
  tap,
  bats,
  nodeSuite,
  tcl,
  dotnetTest,
  rspec,
  pgRegress,
  ...layoutRunners,
  failFast,
];

export const ANY_MARKER = anyOf(...RUNNERS.map(({ marker }) => marker));

/** What every runner makes of the lines, since one job may run several. Sightings are in the order of the lines. */
export function readRunners(lines: readonly string[]): Required<RunnerReading> {
  const marked = lines.filter((line) => line !== '' && !isJavaFrame(line) && ANY_MARKER.test(line));
  const readings = RUNNERS.filter(({ marker }) => marked.some((line) => marker.test(line))).map((runner) => {
    const reading = runner.read(lines);
    for (const sighting of reading.sightings) sighting.runner = runner;
    return reading;
  });
  return {
    sightings: readings.flatMap(({ sightings }) => sightings).sort((a, b) => a.start - b.start),
    stops: readings.flatMap(({ stops }) => stops ?? []),
    quiet: readings.flatMap(({ quiet }) => quiet ?? []),
    passing: readings.flatMap(({ passing }) => passing ?? []),
    running: readings.flatMap(({ running }) => running ?? []),
    passedLater: readings.flatMap(({ passedLater }) => passedLater ?? []),
  };
}
