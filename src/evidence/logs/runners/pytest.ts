import { firstParagraph } from '../../../traces/python/chain.js';
import { endOfBlock, findLastLine, findLine, MAX_MESSAGE_LINES } from '../../../traces/trace.js';
import { ENDING } from '../endings.js';
import { anyOf, brief, MAX_BODY_LINES, matching, type Runner, type Sighting, type Span, type Stop } from './runner.js';

const SECTION = /^={2,} (\S.*) ={2,}$/;
const HEADER = /^_+ (?!_ )(\S.*) _+$/;
const CAPTURED = /^-{2,} (?:Captured|generated xml|coverage:)/;
const ID = String.raw`([^\s:]+\.(?:pyx?|rst|txt|md|ipynb|ya?ml|feature)::[^\s[]+(?:\[.*?\])?)`;
const SUMMARY = new RegExp(
  String.raw`^(?:\[gw\d+\] (?:\[ *\d+%\] )?)?(?:FAILED|ERROR|SUBFAIL(?:ED)?(?:[[(].{0,300}?[\])])?) (?:\[[\d.]+s\] )?${ID}(?: - (.*))?$`,
);
const PROGRESS = new RegExp(String.raw`^${ID}(?: <- \S+)? (?:FAILED|ERROR)\b`);
// The file is left out when it lies outside pytest's root, as under Bazel.
const BEGUN = new RegExp(String.raw`^(?:${ID}|::([Tt]est[^\s[]*(?:\[.*?\])?))(?: |$)`);
// A test may both fail and have an error in its teardown.
const ERROR_TITLE = /^_+ ERROR /;
const ERROR_LINE = /^(?:\[gw\d+\] (?:\[ *\d+%\] )?)?ERROR | ERROR(?: +\[.*)?$/;
const MAX_RUNNING_DISTANCE = 50;
const CRASHED_WORKER = /^worker '\w+' crashed while running '(.+)'$/;
const HAS_FAILED_SUBTESTS = /^contains \d+ failed subtests?$/;
const UNCOLLECTED = /^ERROR (\S+\.py)(?: - (.*))?$/;
const TOTALS = /^(?:=+ )?(?:\d+ \w+(?: \w+)?, )*(?:\d+ \w+(?: \w+)?|no tests ran) in [\d.]+ ?s/;
const INTERRUPTED = /^!{2,} (\S.*) !{2,}$|^(INTERNALERROR)> /;
const RESULT = /\b(?:PASSED|FAILED|SKIPPED|XFAIL|XPASS)\b|^={5,} /;
/** The summary of warnings also begins lines with a test's name. */
const TEST_END = anyOf(RESULT, TOTALS);
const OUTPUT_END = anyOf(RESULT, BEGUN, /^ERROR(?: +\[|$)|^\[…\]$/);
const BLOCK_END = anyOf(SECTION, HEADER, INTERRUPTED, SUMMARY, TOTALS, /^##\[group\]/);
const ENTRY_END = anyOf(BLOCK_END, UNCOLLECTED, ENDING, /^\[…\]$/);
/** With -q nothing marks where a run begins, and the progress above an earlier run's totals is not this one's. */
const PROGRESS_OR_END = anyOf(/\[ *\d+%\]$/, TOTALS);
const UNLOADED = /^\w*Error while loading conftest '(.+)'\.$/;
const EXPLANATION = /^E +(\S.*)/;
const MAX_BLOCK_DISTANCE = 150;

/** A doctest's block quotes the numbered lines that lead up to the example that failed. */
function fromFailedExample(body: readonly string[]): string[] {
  const example = findLastLine(body, 0, body.length, /^\d+ +>>> /);
  return body.slice(Math.max(0, example)).map((line) => line.replace(/^\d+ +(?=>>> |\.\.\. )/, ''));
}

function block(lines: readonly string[], start: number, title: string): Sighting {
  const end = endOfBlock(lines, start + 1, lines.length, BLOCK_END);
  const captured = endOfBlock(lines, start + 1, end - start - 1, CAPTURED);
  const [, phase, name = ''] = /^(?:ERROR (?:at (setup|teardown) of|collecting) )?(.*)/.exec(title) ?? [];
  // xdist titles a crashed worker's block with the file alone. A subtest's values are no part of its test's name.
  const crashed = CRASHED_WORKER.exec(
    lines[findLine(lines, start + 1, Math.min(end, start + 4), CRASHED_WORKER)] ?? '',
  );
  if (crashed) return { test: titleOf(crashed[1] ?? ''), start, end, message: crashed[0], brief: true };
  const test = /^[\w.]+(?= [[(])/.exec(name)?.[0] ?? name;
  const message = phase === 'teardown' ? 'failed on teardown with ""' : '';
  const sealed = end < lines.length;
  const body = lines.slice(start + 1, captured);
  return {
    test,
    start,
    end,
    message,
    sealed,
    trace: title.startsWith('[doctest]') ? fromFailedExample(body) : body,
    output: lines.slice(captured, end),
  };
}

/** The title of the block that pytest prints for a test: `a.py::Store::test_x[1]` has `Store.test_x[1]`. */
function titleOf(id: string): string {
  const bracket = id.includes('[') ? id.indexOf('[') : id.length;
  const [file = '', ...names] = id.slice(0, bracket).split('::');
  return (names.join('.') || file) + id.slice(bracket);
}

/** The whole of a message that the closing list cut, from the end of a block whose title the text lacks. */
function uncut(lines: readonly string[], { start, message = '' }: Sighting): string {
  if (!message.endsWith('...')) return message;
  const said = lines.slice(Math.max(0, start - MAX_BLOCK_DISTANCE), start).map((line) => EXPLANATION.exec(line)?.[1]);
  return said.findLast((text) => text?.startsWith(message.slice(0, -3))) ?? message;
}

/** Gives each block its test's full name, and keeps the lines that have no block. */
function named(
  lines: readonly string[],
  blocks: readonly Sighting[],
  listed: ReadonlyMap<string, Sighting>,
): Sighting[] {
  const byTitle = new Map<string, Sighting[]>();
  for (const sighting of blocks.toReversed()) {
    const title = `${ERROR_TITLE.test(lines[sighting.start] ?? '')} ${sighting.test}`;
    if (!byTitle.get(title)?.push(sighting)) byTitle.set(title, [sighting]);
  }
  const unnamed = [...listed.values()].filter((line) => {
    const sighting = byTitle.get(`${ERROR_LINE.test(lines[line.start] ?? '')} ${titleOf(line.test ?? '')}`)?.pop();
    if (sighting) Object.assign(sighting, { test: line.test, testFile: line.testFile });
    return !sighting;
  });
  // Of several tests, any might be the one whose block is shown.
  const [only] = unnamed;
  if (only && listed.size === 1 && blocks.length === 0) only.message = uncut(lines, only);
  return [...blocks, ...unnamed].map((sighting) => ({
    ...sighting,
    parent: HAS_FAILED_SUBTESTS.test(sighting.message || (sighting.trace?.find(Boolean) ?? '')),
  }));
}

/** pytest cuts a message to the terminal's width, and in CI prints all its lines instead. */
function listedMessage(lines: readonly string[], at: number, said: string): string {
  if (!said.endsWith(':')) return said;
  return firstParagraph([said, ...lines.slice(at + 1, endOfBlock(lines, at + 1, MAX_MESSAGE_LINES, ENTRY_END))]).join(
    '\n',
  );
}

function interruption(lines: readonly string[], at: number, session: number, said: string): Stop[] {
  if (!/stopping after/.test(said))
    return [{ at, reason: `pytest was interrupted (${said.replace(/^Interrupted: /, '')})` }];
  const progress = lines[findLastLine(lines, Math.max(session, at - 5000), at, PROGRESS_OR_END)];
  return progress?.endsWith('[100%]') && !said.includes('xdist')
    ? []
    : [{ at, reason: 'pytest stopped at -x or --maxfail' }];
}

/** pytest gives up before its session begins, and prints no totals. */
function unloaded(lines: readonly string[]): Sighting[] {
  return [...matching(lines, UNLOADED)].map(([start, [, testFile = null]]) => {
    const raised = endOfBlock(lines, start + 1, MAX_BODY_LINES, /^E /);
    const end = endOfBlock(lines, raised, MAX_BODY_LINES, /^(?!E )/);
    const trace = lines.slice(start + 1, end);
    return { test: null, testFile, start, end, trace, stoppedRun: 'pytest could not load a conftest.py' };
  });
}

/** With -v and -s, a test's output stands between its name and its result. */
function passedWithOutput(lines: readonly string[]): Span[] {
  return [...matching(lines, BEGUN)].flatMap(([start]) => {
    const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, OUTPUT_END);
    return !RESULT.test(lines[start] ?? '') && /^(?:PASSED|XFAIL)\b/.test(lines[end] ?? '') ? { start, end } : [];
  });
}

/** With -v, the test whose line was begun shortly before `at`, and has no result. */
export function runningPytest(lines: readonly string[], at: number): string | null {
  const begun = findLastLine(lines, at - MAX_RUNNING_DISTANCE, at + 1, BEGUN);
  if (begun < 0) return null;
  const ended = findLine(lines, begun, at + 1, TEST_END) >= 0;
  const [, id, name] = BEGUN.exec(lines[begun] ?? '') ?? [];
  return ended ? null : (id ?? name ?? null);
}

export const pytest: Runner = {
  needles: [
    '==== ',
    '____ ',
    '!!!! ',
    '- Captured ',
    'FAILED',
    ' passed in ',
    ' failed in ',
    'INTERNALERROR>',
    'loading conftest',
  ],
  marker: anyOf(
    /^={2,} (?:FAILURES|ERRORS|PASSES|RERUNS|XFAILURES|XPASSES|test session starts|short test summary info|warnings summary) =/,
    /^_{3,} (?:ERROR |\S*[Tt]est|\[doctest)/,
    /^_+ (?=\S*[Tt]est).* _+$/,
    /^-{2,} Captured /,
    SUMMARY,
    PROGRESS,
    CRASHED_WORKER,
    TOTALS,
    INTERRUPTED,
    UNLOADED,
  ),
  totals: TOTALS,
  read(lines) {
    const sightings = unloaded(lines);
    const stops: Stop[] = [];
    const quiet: Span[] = [];
    const running: Span[] = [];
    const passing = passedWithOutput(lines);
    let passedLater: string[] = [];
    let blocks: Sighting[] = [];
    const listed = new Map<string, Sighting>();
    let section: string | null = null;
    let session = -1;
    const closeSession = (at: number, finished: boolean): void => {
      if (session >= 0 && !finished) stops.push({ at, reason: 'pytest did not finish', unfinished: true });
      for (const sighting of named(lines, blocks, listed)) sightings.push(sighting);
      [blocks, section, session] = [[], null, -1];
      listed.clear();
    };
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] ?? '';
      const title = HEADER.exec(line)?.[1];
      const entry =
        SUMMARY.exec(line) ?? PROGRESS.exec(line) ?? (section?.startsWith('short') ? UNCOLLECTED.exec(line) : null);
      const crashed = CRASHED_WORKER.exec(line)?.[1];
      const interrupted = INTERRUPTED.exec(line);
      if (TOTALS.test(line)) {
        const passed = !/\bfailed|error|no tests/.test(line);
        // A run that was interrupted ends with such totals too.
        if (passed && session >= 0 && (stops.at(-1)?.at ?? -1) < session) passing.push({ start: session, end: at });
        if (session >= 0) running.push({ start: session, end: at });
        closeSession(at, true);
        if (passed) passedLater = sightings.flatMap(({ test }) => test ?? []);
      } else if (SECTION.test(line)) {
        const name = SECTION.exec(line)?.[1] ?? '';
        if (name === 'test session starts') {
          closeSession(at, false);
          session = at;
        }
        section = name;
      } else if (title) {
        const found = block(lines, at, title);
        const shows = (): boolean => findLine(lines, at, found.end, /^E |^Traceback|\.py:\d+: /) >= 0;
        if (
          section === 'FAILURES' ||
          section === 'ERRORS' ||
          (!/^[A-Z]+$|summary/.test(section ?? '') && /test|ERROR/i.test(title) && shows())
        )
          blocks.push(found);
        else if (/^(?:X?PASSES|RERUNS|XFAILURES)$/.test(section ?? '')) quiet.push(found);
        else continue;
        at = found.end - 1;
      } else if (entry?.[1]) {
        // The closing list replaces the line of progress: it has the message, and is in the order of the blocks.
        const key = `${entry[1]} ${/(?:^|\s)(FAILED|ERROR|SUBFAIL\S*)/.exec(line)?.[1]}`;
        listed.delete(key);
        listed.set(
          key,
          brief(entry[1], at, {
            testFile: entry[1].split('::')[0] ?? null,
            message: listedMessage(lines, at, entry[2] ?? ''),
          }),
        );
      } else if (crashed) {
        listed.set(
          `${crashed} FAILED`,
          brief(crashed, at, { testFile: crashed.split('::')[0] ?? null, message: line }),
        );
      } else if (
        interrupted &&
        (session >= 0 || /stopping after|Interrupt/.test(line)) &&
        stops.at(-1)?.at !== at - 1
      ) {
        stops.push(...interruption(lines, at, session, interrupted[1] ?? 'an internal error'));
      }
    }
    closeSession(lines.length - 1, false);
    return { sightings, stops, quiet, passing, running, passedLater };
  },
};
