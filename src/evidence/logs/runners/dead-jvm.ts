import { endOfBlock, findLastLine } from '../../../traces/trace.js';
import type { Sighting } from './runner.js';

// HotSpot's crash report, -XX:+ExitOnOutOfMemoryError, and an exception in native code.
const LAST_WORDS = /^(?:# A fatal error has been detected by the Java|Terminating due to java\.|terminate called )/;
const MAX_DISTANCE = 400;
const MAX_REPORT_LINES = 40;

/** The build tool's `message` at line `at` is the same for any death of the JVM, so what the JVM said comes first. */
export function deadJvm(lines: readonly string[], at: number, message: string): Sighting {
  const died = { test: null, stoppedRun: 'the JVM that ran the tests ended early' };
  const start = findLastLine(lines, at - MAX_DISTANCE, at, LAST_WORDS);
  if (start < 0) return { ...died, start: at, end: at + 1, message };
  const end = endOfBlock(lines, start + 1, MAX_REPORT_LINES, /^(?!#| {2}what\(\))/);
  const trace = lines.slice(start, end).map((line) => line.replace(/^Terminating due to /, ''));
  return { ...died, start, end, trace };
}
