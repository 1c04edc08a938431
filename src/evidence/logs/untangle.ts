import { escapeRegExp } from '../../model/text.js';
import { isJavaFrame } from '../../traces/jvm.js';
import { dedent } from '../../traces/trace.js';
import type { Line } from './line.js';

/** `ctest -V` numbers each line of output by its test. */
export const CTEST_LANE = /^(\d{1,6}):(?: |$)/;
const CTEST_VERBOSE = /^\d{1,6}: (?:Test command: |Test timeout computed|\[ +(?:RUN|FAILED|OK) +\]|not ok \d)/;
const CTEST_RESULT = /Test +#(\d+): /;
// A web form or a JSON log has run the lines of a stack together.
const RUN_TOGETHER =
  /(?<=\S)(?:\\r)?(?:\\n(?:\\t| {2,8})| {1,8}|\t)(?=at [\w$.<>/]{3,300} ?\([^()]{0,300}\)|Caused by: [a-z]+\.|File "[^"]{1,300}", line \d)/;

const MIN_RUN_TOGETHER_LENGTH = 120;

function withLinesRestored(line: Line): Line[] {
  if (line.text.length < MIN_RUN_TOGETHER_LENGTH || isJavaFrame(line.text)) return [line];
  const parts = line.text.split(RUN_TOGETHER);
  return parts.length < 3 ? [line] : parts.map((text, at) => ({ ...line, text: at === 0 ? text : `  ${text}` }));
}

/** Whatever stands before these is a wrapper's prefix, if it is like a label and other lines have it too. */
const AFTER_A_PREFIX =
  /^(\S.{0,100}?[\]|):>]| {0,40}[│»>]| {1,8}[a-z][\w-]{0,40}:) (?=\s*at [\w$.<>/]+ ?\(|\[ RUN {6}\]|=== RUN |--- FAIL: |WARNING: DATA RACE|\s*Failure\/Error: |Traceback \(most|goroutine \d+ \[|={5,} FAILURES|_{5,} \S{1,300} _{5}|\s*#0 0x|thread '.{1,200}' panicked)/;
const MAY_BE_PREFIXED =
  / (?:\s{0,2}at |\[ RUN|===|___|#0 0x|--- F|Traceb|WARNING: D|Failure\/|gorout|thread ')| {3}at /;
// A logger's level shows that the trace was only logged, and MSBuild's `error` that the build failed of it. CTest's
// numbers have a use of their own, and Mockito points at calls with an arrow.
const MEANINGFUL = /ERROR|WARN|INFO|DEBUG|: error [A-Z]|^\d+:$|^[E#] |^->$/;
const MAX_LEARNED_PREFIXES = 16;
const MIN_PREFIXED_LINES = 3;

const LABEL = /^\[[a-z][\w ./-]{2,40}\](?= |$)/;
const LEVEL = /^\[(?:info|debug|trace|warn(?:ing)?|err(?:or)?|exception|ok)\]/;

/** A label that every line has says nothing of any of them. */
function labelOfAll(lines: readonly Line[]): string[] {
  const label = LABEL.exec(lines.find(({ text }) => text)?.text ?? '')?.[0];
  if (!label || LEVEL.test(label)) return [];
  return lines.every(({ text }) => text === '' || text.startsWith(label)) ? [escapeRegExp(label)] : [];
}

/** Prefixes that no list knows, such as `[node-2] ` or Nix's `shop> `. Those that differ in their digits are other streams. */
function withoutLearnedPrefixes(lines: readonly Line[]): readonly Line[] {
  const shapes = new Set<string>(labelOfAll(lines));
  for (const { text } of lines) {
    const prefix = MAY_BE_PREFIXED.test(text) ? AFTER_A_PREFIX.exec(text)?.[1] : undefined;
    if (!prefix || MEANINGFUL.test(prefix) || shapes.size === MAX_LEARNED_PREFIXES) continue;
    shapes.add(escapeRegExp(prefix).replace(/\d+/g, String.raw`\d{1,20}`));
  }
  if (shapes.size === 0) return lines;
  const pattern = new RegExp(`^(?:${[...shapes].join('|')})(?: |$)`);
  const prefixes = lines.map(({ text }) => pattern.exec(text)?.[0]);
  if (prefixes.filter(Boolean).length < MIN_PREFIXED_LINES) return lines;
  return lines.map((line, at) => {
    const prefix = prefixes[at];
    if (!prefix) return line;
    const timed = /\d[:.]\d/.test(prefix);
    return { ...line, text: line.text.slice(prefix.length), lane: timed ? line.lane : prefix.trimEnd() };
  });
}

/** Moves each test's output below its result, where `--output-on-failure` would have put it. */
function groupCtestOutput(lines: readonly Line[]): Line[] {
  const grouped: Line[] = [];
  const waiting = new Map<string, Line[]>();
  for (const line of lines) {
    const [prefix, test] = CTEST_LANE.exec(line.text) ?? [];
    if (prefix && test) {
      if (!waiting.has(test)) waiting.set(test, []);
      waiting.get(test)?.push({ ...line, text: line.text.slice(prefix.length) });
      continue;
    }
    grouped.push(line);
    const ended = CTEST_RESULT.exec(line.text)?.[1] ?? '';
    for (const output of waiting.get(ended) ?? []) grouped.push(output);
    waiting.delete(ended);
  }
  return grouped.concat([...waiting.values()].flat());
}

/** Each stream's lines together, at the place of its last one. */
function groupLanes(lines: readonly Line[]): readonly Line[] {
  const last = new Map<string, number>();
  for (const [at, { lane }] of lines.entries()) if (lane !== null) last.set(lane, at);
  if (last.size < 2) return lines;
  return lines
    .map((line, at) => ({ line, place: line.lane === null ? at : (last.get(line.lane) ?? at) }))
    .sort((a, b) => a.place - b.place)
    .map(({ line }) => line);
}

/** When parallel tests take turns, `go test -v` prints `=== NAME`; `-json` drops that line, and names the test in each event. */
function withGoTestsNamed(lines: readonly Line[]): readonly Line[] {
  if (!lines.some(({ goTest }) => goTest)) return lines;
  return lines.flatMap((line, at) => {
    const switched =
      line.goTest && line.goTest !== lines[at - 1]?.goTest && !/^\s*(?:===|---) [A-Z]+\b/.test(line.text);
    return switched ? [{ ...line, text: `=== NAME  ${line.goTest}` }, line] : [line];
  });
}

/** The lines as each program printed them: streams apart, one frame to a line, and no shared indentation. */
export function untangle(lines: readonly Line[]): Line[] {
  const restored: Line[] = [];
  for (const line of withGoTestsNamed(groupLanes(withoutLearnedPrefixes(lines))))
    restored.push(...withLinesRestored(line));
  const texts = dedent(restored.map(({ text }) => text));
  const flush = restored.map((line, at) => (texts[at] === line.text ? line : { ...line, text: texts[at] ?? '' }));
  return flush.some(({ text }) => CTEST_VERBOSE.test(text)) ? groupCtestOutput(flush) : flush;
}
