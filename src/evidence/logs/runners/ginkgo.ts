import { endOfBlock, findLastLine, findLine, frameAt } from '../../../traces/trace.js';
import { anyOf, brief, MAX_BODY_LINES, matching, type Runner, type Sighting } from './runner.js';

const HEADER = /^\s*• \[(?:FAILED|PANICKED|TIMEDOUT)\]/;
/** Ginkgo's JUnit report has the same words, which dashboards show after the element's type: `{ failed [FAILED]`. */
const STATED = /^\s*(?:\{ ?\w+ +)?\[(?:FAILED|PANICKED|TIMEDOUT)\] (?!in \[)/;
/** Other tools print `[FAILED]` too, but not in these words. */
const GOMEGA =
  /^\s*\[FAILED\] (?:Timed out after [\d.]+s\.|Failed after [\d.]+s\.|Unexpected error:|Expected(?: success, but got an error:)?)$/;
const PLACE = /^\s*In \[[^\]]+\] at: (\S+):(\d+)/;
const IN_TIMELINE = /^\s*\[(?:FAILED|PANICKED|TIMEDOUT)\] in \[/;
const BARE_PLACE = /^\s*(?:\[\w+\] )?(\S+\.go):(\d+)$/;
const NODE = /\[(?:It|(?:Just)?(?:Before|After)(?:Each|All)|DeferCleanup[^\]]{0,20})\](?: |$)/;
const SUMMARY = /^\s*Summarizing \d+ Failures?:/;
const SUMMED = /^\s*\[(?:FAIL|PANICKED!|TIMEDOUT)\] (.+)/;
const OLD_HEADER = /^\s*•!? (?:Failure|Panic)(?: in Spec \w+ \(\w+\))? \[[\d.]+ seconds\]$/;
const BODY_END = anyOf(HEADER, OLD_HEADER, SUMMARY, /^\s*-{30}$/);
const EXIT_CODE = /^\s*Expected\s+<int>: (\d+)\s+to match exit code:\s+<int>: (\d+)\s*$/;
const MAX_TITLE_DISTANCE = 5;
const MAX_MESSAGE_DISTANCE = 200;
/** Lines above a failure in which a process that the spec ran may have said why it failed. */
const MAX_OUTPUT_LINES = 15;

/** Without the kind of node that failed, and the suite and the time that a dashboard adds. */
function specName(title: string | undefined): string | null {
  const name = (title ?? '').replace(/^[^[]{1,100}: (?=\[It\] )/, '').replace(NODE, '');
  return name.replace(/\s(?:\d+[hm])*[\d.]+m?s$/, '').trim() || null;
}

/** In a paste without the header, the title is known by its mark, or by the spec's place below it. */
function titleAbove(lines: readonly string[], from: number, stated: number): string | undefined {
  const marked = findLine(lines, from, stated, /^(?!\s*(?:\[FAILED\] in|[<>] E|\[It\] \S+\.go:)).*\[It\] /);
  if (marked >= 0) return lines[marked];
  const place = findLine(lines, from + 1, stated, BARE_PLACE);
  return place < 0 || /^\s*$|\.go:\d/.test(lines[place - 1] ?? '') ? undefined : lines[place - 1];
}

function statement(said: readonly string[], below: readonly string[]): readonly string[] {
  // What a spec panicked with is printed below the place.
  if (said[0]?.trim() === 'Test Panicked') {
    const reason = findLine(below, 0, below.length, /\S/);
    return reason < 0 ? said : [`  panic: ${below[reason]?.trim()}`, ...below.slice(reason + 1)];
  }
  // In these words it is known to report a child's failure, whose cause is in the output.
  const [, actual, wanted] = EXIT_CODE.exec(said.join('\n')) ?? [];
  return actual ? [`The process exited with code ${actual}, not ${wanted}`] : said;
}

function failedSpec(lines: readonly string[], floor: number, stated: number, at: number): Sighting {
  const header = findLastLine(lines, Math.max(floor, stated - MAX_BODY_LINES), stated, HEADER);
  const title =
    header < 0 ? titleAbove(lines, Math.max(floor, stated - MAX_TITLE_DISTANCE), stated) : lines[header + 1];
  const end = endOfBlock(lines, at, MAX_BODY_LINES, BODY_END);
  const [, file, line] = PLACE.exec(lines[at] ?? '') ?? [];
  const said = lines.slice(stated, at).map((text) => text.replace(STATED, ''));
  return {
    test: specName(title),
    start: header < 0 ? stated : header,
    end,
    trace: statement(said, lines.slice(at + 1, end)),
    output: lines
      .slice(Math.max(floor, header, stated - MAX_OUTPUT_LINES), stated)
      .filter((text) => !IN_TIMELINE.test(text)),
    frames: file ? [frameAt(null, file, line)] : [],
  };
}

function failedSpecs(lines: readonly string[]): Sighting[] {
  const sightings: Sighting[] = [];
  let floor = 0;
  for (const [at] of matching(lines, PLACE)) {
    const stated = at < floor ? -1 : findLastLine(lines, Math.max(floor, at - MAX_MESSAGE_DISTANCE), at, STATED);
    if (stated < 0) continue;
    const sighting = failedSpec(lines, floor, stated, at);
    // With -v the failure is also printed as it happens, before the header that names the spec.
    if (sighting.start === stated && findLine(lines, at, at + MAX_MESSAGE_DISTANCE, HEADER) >= 0) continue;
    sightings.push(sighting);
    floor = sighting.end;
  }
  // A paste may end within the message.
  const header = findLastLine(lines, floor, lines.length, HEADER);
  const stated = findLine(lines, Math.max(floor, header + 1), lines.length, header < 0 ? GOMEGA : STATED);
  if (stated < 0) return sightings;
  const end = endOfBlock(lines, stated, MAX_MESSAGE_DISTANCE, BODY_END);
  return [...sightings, { ...failedSpec(lines, floor, stated, end), unfinished: true }];
}

/** Ginkgo 1 gives each container a line and a place, and the message between two blank lines, above its own place. */
function oldSpec(lines: readonly string[], start: number): Sighting {
  const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
  const titleEnd = endOfBlock(lines, start + 1, end - start - 1, /^\s*$/);
  const titles = lines.slice(start + 1, titleEnd).filter((line) => !BARE_PLACE.test(line));
  const at = endOfBlock(lines, titleEnd, end - titleEnd, BARE_PLACE);
  const [, file, line] = BARE_PLACE.exec(lines[at] ?? '') ?? [];
  return {
    test: specName(titles.map((title) => title.trim()).join(' ')),
    start,
    end,
    trace: statement(lines.slice(titleEnd + 1, at), lines.slice(at + 1, end)),
    frames: file ? [frameAt(null, file, line)] : [],
  };
}

/** The closing list names the spec whose header a paste lacks. Beside a header, it would only repeat it. */
function withSummary(lines: readonly string[], specs: Sighting[]): Sighting[] {
  const summary = findLine(lines, 0, lines.length, SUMMARY);
  if (summary < 0) return specs;
  const listed = [...matching(lines.slice(summary, summary + MAX_BODY_LINES), SUMMED)].map(([at, [, title]]) =>
    brief(specName(title) ?? '', summary + at),
  );
  if (specs.length === 0) return listed;
  if (specs.length !== listed.length) return specs;
  return specs.map((spec, at) => ({ ...spec, test: spec.test ?? listed[at]?.test ?? null }));
}

export const ginkgo: Runner = {
  needles: [
    '• [FAILED]',
    '• [PANICKED]',
    '• [TIMEDOUT]',
    'In [It] at: ',
    '• Failure ',
    '•! Panic ',
    'FAIL! -',
    'SUCCESS! -',
  ],
  marker: anyOf(HEADER, PLACE, GOMEGA, OLD_HEADER, SUMMARY),
  runs: [{ tool: 'Ginkgo', underWay: /^• \[(?:FAILED|PANICKED|TIMEDOUT)\]/, closing: /^(?:FAIL|SUCCESS)! -/ }],
  read(lines) {
    const old = [...matching(lines, OLD_HEADER)].map(([start]) => oldSpec(lines, start));
    const specs = withSummary(lines, [...failedSpecs(lines), ...old]);
    return { sightings: specs.map((spec) => ({ ...spec, family: 'go' })) };
  },
};
