import { findTraces } from '../../../traces/find-traces.js';
import { dedent, endOfBlock, findLastLine, findLine, frameAt, indentOf } from '../../../traces/trace.js';
import { GAP } from '../line.js';
import { BATS_STACK, fromBats } from './bats.js';
import { TIMED_OUT } from './node-suite.js';
import { anyOf, MAX_BODY_LINES, type Runner, type Sighting, type Stop } from './runner.js';

const RESULT = /^\s*(not )?ok(?: (\d+)(?: +[-+])?| -)(?: (.*))?$/;
const PLAN = /^1\.\.(\d+)$/;
const BAIL_OUT = /^\s*Bail out!/;
// Test::More's comment is all that `prove` shows without -v.
const PERL_FAILURE = /^\s*# +Failed test(?: '(.*)'| at |$)/;
/** node:test fails the run for it, though the test has passed. Before Node 20 it only warned. */
const LATE_ERROR =
  /^(?:#|ℹ) Error: (?:Test "(.{1,500}?)" at \S+|A resource) generated asynchronous activity .{1,100} created the error "(.+)" (?:and would|which triggered)/;
/** `die` prints its message and place, and Test::More then says this. */
const PERL_DIED = /^\s*# Looks like your test exited with \d/;
const MAX_DEATH_DISTANCE = 4;
const PLACE = /\bat (\S+) line (\d+)\.$/;
const DYING_WORDS = /^([^#\s].*) at (\S+) line (\d+)(?:, <\w*> (?:line|chunk) \d+)?\.$/;
const COMMENTS_END = anyOf(/^(?!\s*#| {2})|^\s*# (?:Subtest|tests \d)/, PERL_FAILURE, RESULT);
const BLOCK_END = anyOf(RESULT, /^\s*\.\.\.$|^\s*1\.\.\d+$/);
/** Git's test library and Sharness quote a failed test's script, and with -v also print it before they run it. */
const [SCRIPT_LINE, SCRIPT_HEADING] = [/^#(?:\t|$)/, /^expecting success\b/];
const OUTPUT_START = anyOf(RESULT, PLAN, /^TAP version \d|^#(?!\d)|^(?:PASS|FAIL|SKIP|XFAIL): |^\[…\]$/);
const MAX_OUTPUT_LINES = 200;

/** The top-level keys of a YAML block, each with the lines of its value. */
function readKeys(block: readonly string[]): Map<string, string[]> {
  const keys = new Map<string, string[]>();
  let value: string[] = [];
  for (const line of dedent(block)) {
    const [, key, text = ''] = /^(duration_ms|[a-z]\w*):(?: +(.*))?$/.exec(line) ?? [];
    if (!key) value.push(line);
    else {
      value = /^[|>][-+]?$|^$/.test(text) ? [] : [text.replace(/^(['"])(.*)\1$/, '$2')];
      keys.set(key, value);
    }
  }
  return keys;
}

/** node-tap may give an assertion no stack, only its place, and then the title is its message. */
function placedAssertion(keys: ReadonlyMap<string, string[]>, title: string): Partial<Sighting> | null {
  const place = readKeys(keys.get('at') ?? []);
  const [file, line] = [place.get('file') ?? place.get('fileName'), place.get('line') ?? place.get('lineNumber')];
  if (!file) return null;
  return { trace: [title, ...dedent(keys.get('diff') ?? [])], frames: [frameAt(null, file[0], line?.[0])] };
}

/** node:test and node-tap take an error apart into keys; this puts it together as Node prints it. */
function fromYaml(block: readonly string[], title: string): Partial<Sighting> {
  const keys = readKeys(block);
  const stack = dedent(keys.get('stack') ?? []);
  const [first, ...rest] = dedent(keys.get('error') ?? keys.get('message') ?? []);
  // What a test had printed when it was killed says nothing of why it hung.
  if (first === undefined && stack[0] === TIMED_OUT) return { message: TIMED_OUT, output: stack.slice(1) };
  if (first === undefined && stack.some((line) => /^\s*at /.test(line))) return { trace: stack };
  if (first === undefined && stack.length > 0 && !/:\d+:\d+\)?$/.test(stack[0] ?? '')) return { output: stack };
  const [name, code = ''] = [keys.get('name')?.[0], keys.get('code')?.[0]];
  const type = name ? `${name}${/^ERR_(?!TEST_FAILURE)/.test(code) ? ` [${code}]` : ''}: ` : '';
  const frames = stack.filter((line) => line.trim()).map((line) => (/^\s*at /.test(line) ? line : `    at ${line}`));
  if (first === undefined && frames.length === 0)
    return placedAssertion(keys, title) ?? { trace: block.filter((line) => !/^\s*duration_ms/.test(line)) };
  return { trace: [type + (first ?? title), ...rest, ...frames] };
}

function fromComments(comments: readonly string[]): Partial<Sighting> {
  const text = comments.map((line) => line.replace(/^\s*# ?/, ''));
  if (text.some((line) => BATS_STACK.test(line))) return fromBats(text);
  const place = text.map((line) => PLACE.exec(line)).find(Boolean);
  const trace = text.filter((line) => !PLACE.test(line) && !/^\s*(?:Failed test|Looks like you)/.test(line));
  return { trace, ...(place && { frames: [frameAt(null, place[1], place[2])] }) };
}

/** What was printed since the result before. A crash in it is a failure of its own. */
function printedAbove(lines: readonly string[], result: number): readonly string[] {
  const floor = Math.max(0, result - MAX_OUTPUT_LINES);
  const since = lines.slice(Math.max(floor, findLastLine(lines, floor, result, OUTPUT_START) + 1), result);
  const script = findLine(since, 0, since.length, SCRIPT_HEADING);
  const output = script < 0 ? since : since.slice(endOfBlock(since, script, since.length, /^$/));
  return findTraces(output, false).some(({ fatal }) => fatal) ? [] : output;
}

function died(lines: readonly string[], at: number): Sighting[] {
  const start = findLastLine(lines, at - MAX_DEATH_DISTANCE, at, DYING_WORDS);
  const [, message, file, line] = DYING_WORDS.exec(lines[start] ?? '') ?? [];
  if (!message) return [];
  const frames = [frameAt(null, file, line)];
  return [{ test: null, start, end: at + 1, message, frames, stoppedRun: 'a test script died' }];
}

function failed(lines: readonly string[], test: string | null, start: number): Sighting {
  if (/^\s*(?:---$|duration_ms:)/.test(lines[start + 1] ?? '')) {
    const end = endOfBlock(lines, start + 2, MAX_BODY_LINES, BLOCK_END);
    return {
      test,
      start,
      end,
      sealed: lines[end]?.trim() === '...',
      ...fromYaml(lines.slice(start + 2, end), test ?? ''),
    };
  }
  const from = RESULT.test(lines[start] ?? '') ? start + 1 : start;
  const end = endOfBlock(lines, from + (PERL_FAILURE.test(lines[from] ?? '') ? 1 : 0), MAX_BODY_LINES, COMMENTS_END);
  const comments = lines.slice(from, end);
  if (from > start && comments.every((line) => SCRIPT_LINE.test(line)))
    return { test, start, end, output: printedAbove(lines, start) };
  return { test, start, end, ...fromComments(comments) };
}

export const tap: Runner = {
  needles: [
    'not ok ',
    'Bail out!',
    'Failed test',
    'TAP version',
    'generated asynchronous activity',
    '# fail ',
    'your test exited',
  ],
  marker: anyOf(/^\s*not ok(?: \d| -)|^TAP version \d/, BAIL_OUT, PERL_FAILURE, PERL_DIED, LATE_ERROR),
  // Its plan comes last, so that no count shows it cut short.
  runs: [{ tool: 'node:test', underWay: /^\s+failureType: '/, closing: /^# fail \d/ }],
  read(lines) {
    const sightings: Sighting[] = [];
    const stops: Stop[] = [];
    let [planned, reached, deepestFailure] = [0, 0, -1];
    const closePlan = (at: number): void => {
      if (reached < planned)
        stops.push({ at, reason: `the TAP stream ended after ${reached} of ${planned} tests`, unfinished: true });
      [planned, reached] = [0, 0];
    };
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] ?? '';
      const plan = PLAN.exec(line)?.[1];
      if (line === GAP) planned = 0;
      if (plan) {
        const leading = planned > 0 || reached === 0;
        closePlan(at);
        if (leading && findLine(lines, at + 1, at + 20, /^(?:not )?ok 1\b/) >= 0) planned = Number(plan);
      }
      if (BAIL_OUT.test(line)) {
        sightings.push({
          test: null,
          start: at,
          end: at + 1,
          message: line.trim(),
          stoppedRun: 'the tests bailed out',
        });
      }
      if (PERL_DIED.test(line)) sightings.push(...died(lines, at));
      const [, late, thrown] = LATE_ERROR.exec(line) ?? [];
      if (thrown) sightings.push({ test: late ?? null, start: at, end: at + 1, message: thrown, unfinished: true });
      const perl = PERL_FAILURE.exec(line);
      const [result, not, number, title = ''] = RESULT.exec(line) ?? [];
      if (!result && !perl) continue;
      const depth = indentOf(line);
      if (result && depth === 0) reached = Math.max(reached + 1, Number(number ?? 0));
      const parent = result && deepestFailure > depth;
      if (result && deepestFailure > depth) deepestFailure = -1;
      if (result && (!not || /#\s*(?:TODO|SKIP)/i.test(title))) continue;
      deepestFailure = depth;
      const sighting = failed(
        lines,
        (perl ? perl[1] : title.replace(/ # time=\S+$| {2}\d+ ms$| in \d+ms$/, '').trimEnd()) ||
          (number ? `test ${number}` : null),
        at,
      );
      // A suite fails with its tests, unless its own hook did.
      const own = !parent || findLine(lines, at, sighting.end, /failureType: '(?!subtestsFailed)/) >= 0;
      sightings.push({ ...sighting, parent: !own });
      at = Math.max(at, sighting.end - 1);
    }
    closePlan(lines.length - 1);
    return { sightings, stops };
  },
};
