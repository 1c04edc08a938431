import { endOfBlock, findLastLine, findLine } from '../../../traces/trace.js';
import { anyOf, brief, MAX_BODY_LINES, matching, type Runner, type Sighting, type Span, type Stop } from './runner.js';

const PROGRESS = /^\s*test (\S+|\S.* \(line \d+\))(?: - should panic| - compile(?: fail)?)? \.\.\. FAILED/;
const HEADER = /^\s*-{2,4} (\S.*) stdout -{2,4}$/;
const BODY_END = anyOf(HEADER, /^\s*(?:failures:|successes:|test result: )/);
const STOPPED = /^error: (?:doc)?test failed, to rerun pass [`'](.*)[`']/;
const NEXTEST =
  /^\s*(?:TRY \d+ )?(FAIL|TIMEOUT|TMT|ABORT|ABRT|SEGV|SIG[A-Z]+|FLAKY \d+\/\d+|PASS) \[ *[\d.]+s\] (?:\([^)]*\) )?\S+ (\S+)$/;
const NEXTEST_END = anyOf(NEXTEST, /^\s*Summary \[/);
const MAX_TRIES = 100;
/** A test that only passes on another thread's panic. */
const SECOND_HAND = /Any \{|JoinError|PoisonError|RecvError/;

/** A test may have caught panics before its own. */
function statement(body: readonly string[], test: string): readonly string[] {
  const own = body.findLastIndex((line) => line.includes(`thread '${test}'`) && line.includes(' panicked at '));
  const first = findLine(body, 0, body.length, / panicked at /);
  if (own >= 0 && !SECOND_HAND.test(body.slice(own, own + 2).join())) return body.slice(own);
  const said = findLastLine(body, 0, body.length, /^\s*(?:Error: |note: test did not panic)/);
  return said > first ? body.slice(said) : first < 0 ? [] : body.slice(first);
}

/** With --nocapture, the panics of tests that pass are printed too. */
function expectedPanics(lines: readonly string[]): Span[] {
  const passed = new Set(
    [...matching(lines, /^test (\S+)(?: - should panic)? \.\.\. ok$/)].map(([, match]) => match[1]),
  );
  const panics = passed.size > 0 ? [...matching(lines, /thread '([^']+)'(?: \(\d+\))? panicked/)] : [];
  return panics.flatMap(([start, [, thread]]) => (passed.has(thread) ? { start, end: start + 1 } : []));
}

/** With --nocapture, what a test prints parts its name from its result, so that only this list shows both. */
function closingList(lines: readonly string[], from: number): Sighting[] {
  const end = endOfBlock(lines, from, MAX_BODY_LINES, /^(?! {4})|^\s*failures:$/);
  if (findLine(lines, end, end + 2, /^\s*test result: FAILED/) < 0) return [];
  return lines.slice(from, end).flatMap((line, at) => (/^\s*[\w:]+$/.test(line) ? brief(line.trim(), from + at) : []));
}

export const cargo: Runner = {
  needles: [
    '... FAILED',
    ' stdout ----',
    'test failed, to rerun',
    'successes:',
    'FAIL [',
    'TIMEOUT [',
    'ABORT [',
    'ABRT [',
    'SEGV [',
    'FLAKY ',
    'targets failed:',
    'target failed:',
  ],
  marker: anyOf(PROGRESS, HEADER, STOPPED, NEXTEST, /^successes:$|^test result: FAILED|^error: \d+ targets? failed:/),
  totals: /^\s*test result: FAILED|^\s*Summary \[/,
  repeatsTotals: true,
  read(lines) {
    const sightings: Sighting[] = [];
    const quiet: Span[] = [];
    const tries = new Map<string, Sighting[]>();
    let stops: Stop[] = [];
    let succeeded = false;
    for (const [start, line] of lines.entries()) {
      if (/^\s*(?:successes|failures):$/.test(line)) succeeded = line.includes('successes');
      const failed = PROGRESS.exec(line)?.[1];
      if (failed) sightings.push(brief(failed, start));
      if (line.trim() === 'failures:') sightings.push(...closingList(lines, start + 1));
      const target = STOPPED.exec(line)?.[1];
      // The documentation tests run last, and only --no-fail-fast ends with a list of targets.
      if (target?.endsWith('--doc') === false)
        stops.push({
          at: start,
          reason: 'cargo test stops at the first target that fails, unless it is given --no-fail-fast',
        });
      if (/^error: \d+ targets? failed:/.test(line)) stops = [];
      if (/^\s*process didn't exit successfully: .*\(signal: /.test(line))
        stops.push({ at: start, reason: 'a test binary was ended by a signal' });
      const test = HEADER.exec(line)?.[1];
      if (!test) continue;
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
      const output = lines.slice(start + 1, end);
      if (succeeded) quiet.push({ start, end });
      else
        sightings.push({
          test,
          start,
          end,
          trace: statement(output, test),
          output,
          sealed: BODY_END.test(lines[end] ?? ''),
        });
    }
    for (const [start, [, status = '', test = '']] of matching(lines, NEXTEST)) {
      if (status.startsWith('FLAKY')) for (const attempt of tries.get(test) ?? []) attempt.passedOnRetry = true;
      const earlier = lines[start]?.includes('TRY 1 ') ? [] : (tries.get(test) ?? []);
      if (/^(?:FLAKY|PASS)/.test(status)) continue;
      const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, NEXTEST_END);
      const message =
        status === 'FAIL' ? '' : /^T/.test(status) ? 'The test timed out' : `The test ended with: ${status}`;
      const output = lines.slice(start + 1, end);
      const sighting = { test, start, end, message, output, container: true, brief: output.length < 2 };
      sightings.push(sighting);
      if (lines[start]?.includes('TRY ')) tries.set(test, [...earlier.slice(-MAX_TRIES), sighting]);
    }
    return { sightings, stops, quiet, passing: expectedPanics(lines) };
  },
};
