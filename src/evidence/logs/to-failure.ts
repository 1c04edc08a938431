import { createFailure, type Failure } from '../../model/failure.js';
import { clip } from '../../model/text.js';
import { reportsChild } from '../../traces/child-failure.js';
import { findTraces } from '../../traces/find-traces.js';
import { type Reading, readFailureText } from '../../traces/read-failure.js';
import { endOfBlock, NO_DETAIL } from '../../traces/trace.js';
import { STEP_FAILED } from './endings.js';
import { likeliestIn, TELLING } from './likeliest.js';
import { ANY_MARKER } from './runners/all.js';
import { anyOf, MAX_BODY_LINES, MAX_TEXT_LENGTH, type Sighting } from './runners/runner.js';
import { lacksDetail } from './sameness.js';

const BEYOND_THE_STEP = anyOf(STEP_FAILED, /^##\[(?:group|section|endgroup)\]|^g?make(?:\[\d+\])?: \*\*\* /);

const COUNTS_LOG_LINES = /^(?:Got|Logged|Found|Had) \d+ (?:errors?|warnings?)\b/im;
const LOGGED_PROBLEM = /\b(?:ERROR|WARN(?:ING)?)\b[\]:]? +(\S.*)/;

/** A slice of a long string would keep all of it in memory. */
function copyOf(text: string): string {
  return Buffer.from(text).toString();
}

export function traceText(lines: readonly string[]): string {
  const text = lines.join('\n').replace(/^\n+/, '').trimEnd();
  return text.length > MAX_TEXT_LENGTH ? copyOf(clip(text, MAX_TEXT_LENGTH)) : text;
}

function withinStep(lines: readonly string[]): readonly string[] {
  return lines.slice(0, endOfBlock(lines, 0, MAX_BODY_LINES, BEYOND_THE_STEP));
}

/** Where the runner says only that the test or its child failed, what the test printed may say why. */
function explained(reading: Reading, output: readonly string[]): Reading & { test?: string } {
  if (output.length === 0 || reading.crash || !(lacksDetail(reading) || reportsChild(reading.message))) return reading;
  const guess = likeliestIn(output, findTraces(output, false), (at) => ANY_MARKER.test(output[at] ?? ''));
  if (!guess || guess.score < (lacksDetail(reading) ? TELLING - 20 : TELLING)) return reading;
  return {
    type: guess.type,
    message: guess.message,
    frames: guess.frames.length > 0 ? guess.frames : reading.frames,
    crash: guess.crash,
    ...(guess.test && { test: guess.test }),
  };
}

/** A fixture that fails a test for what it logged says only how many such lines there were. */
function withCountedLine(reading: Reading, output: readonly string[]): Reading {
  if (!COUNTS_LOG_LINES.test(reading.message)) return reading;
  const logged = output.map((line) => LOGGED_PROBLEM.exec(line)?.[1]).find(Boolean);
  return logged ? { ...reading, message: `${reading.message}\n${logged}` } : reading;
}

/** Reads a sighting's text as the JUnit reader would. */
export function toFailure(sighting: Sighting): Failure {
  const { test, testFile = null, message = '', stoppedRun = null, passedOnRetry = false, container } = sighting;
  const lines = withinStep(sighting.trace ?? []);
  const printed = (sighting.output ?? []).slice(-MAX_BODY_LINES);
  const [trace, output] = [lines.join('\n'), printed.join('\n')];
  const read = readFailureText({ type: null, message, trace, output: container ? '' : output });
  const { test: inner, ...best } = explained(read, printed);
  const reading = withCountedLine(best, printed);
  const kept = output.length > MAX_TEXT_LENGTH ? copyOf(output.slice(-MAX_TEXT_LENGTH)) : output;
  return createFailure({
    ...reading,
    source: 'log',
    test: container && sighting.family === 'go' ? (inner ?? test) : test,
    testFile,
    frames: reading.frames.length > 0 ? reading.frames : (sighting.frames ?? []),
    trace: traceText(lines) || (reading.message === NO_DETAIL ? kept : reading.message),
    output: kept,
    stoppedRun,
    passedOnRetry,
    ...(sighting.parentLogs && { parentLogs: sighting.parentLogs }),
  });
}
