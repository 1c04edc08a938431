import type { Failure } from '../../model/failure.js';
import { complains } from './likeliest.js';
import { toLine } from './line.js';
import { LogReading } from './log-reading.js';
import { lacksDetail } from './sameness.js';
import { looseTraces } from './step-failures.js';
import { keepSurroundings } from './surroundings.js';

/** Lines of one paste that are read, from its start. */
const MAX_PASTE_LINES = 20_000;
const [MAX_LOOSE_TRACES, MAX_UNREAD_LINES] = [20, 60];
/** Every marker and every trace has one of these. */
const SIGN_OF_OUTPUT = /:[^\n]|[[)#*●•❯>_]|not ok|Bail out|File "|Abort|Bus error|Illegal|Floating|0x/;

/**
 * The failures in text that somebody pasted, read as a failed job's log would be. With no failure that a runner states
 * in full, each trace counts; with no trace either, the likeliest lines do, and have the source `job`.
 */
export function readFailuresInText(text: string): Failure[] {
  const texts = text.split(text.includes('\r') ? /\r{0,2}\n|\r/ : '\n', MAX_PASTE_LINES);
  // Most of what is written in issues is prose.
  if (!SIGN_OF_OUTPUT.test(text) && !texts.some(complains)) return [];
  const lines = texts.map((line, at) => toLine({ text: line, number: at + 1 }));
  const reading = new LogReading('', { named: true, outcome: 'failure' });
  const { passage, found } = reading.read(lines);
  const { failures } = reading.finish();
  const detailed = found.some(
    ({ sighting, failure }) => !sighting?.brief && failure.test !== null && !lacksDetail(failure),
  );
  const traces = detailed ? [] : looseTraces(passage, found).slice(0, MAX_LOOSE_TRACES);
  keepSurroundings(passage, traces, found);
  const all = [...failures, ...traces.map(({ failure }) => failure)];
  const guess = reading.guess?.failure;
  if (guess && !traces.some(({ start }) => passage.lines[start]?.number === guess.evidence?.line)) {
    const [only, ...others] = all;
    if (failures.length === 0) all.push(guess);
    // People paste an exception with the line of the summary that names its test.
    else if (only && others.length === 0 && lacksDetail(only) && guess.type) all[0] = { ...guess, test: only.test };
  }
  return all.map((failure) => ({ ...failure, evidence: null }));
}

/** The first lines of a paste, without their prefixes. */
export function plainLinesOf(text: string): string {
  return text
    .split('\n', MAX_UNREAD_LINES)
    .map((line) => toLine({ text: line, number: 0 }).text)
    .join('\n');
}
