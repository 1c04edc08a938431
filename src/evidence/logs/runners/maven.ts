import { endOfBlock, findLine, frameAt, MAX_MESSAGE_LINES, toMessage } from '../../../traces/trace.js';
import { TestIndex } from '../sameness.js';
import { deadJvm } from './dead-jvm.js';
import { anyOf, brief, MAX_BODY_LINES, type Runner, type Sighting, type Stop } from './runner.js';

const LEVEL = /^(?:\[(?:ERROR|WARNING)\]|Error: |Warning: ) ?/;
const HEADER = /Time elapsed: [\d.,]+ ?s(?:ec)? +<<< (?:FAILURE|ERROR)!/;
const LIST =
  /^(?:(?:\[(?:ERROR|WARNING)\]|Error:|Warning:) +)?(Failures|Errors|Flakes|Failed tests|Tests in error|Flaked tests): *$/;
// `StoreTest.loads:22->load:16 » IllegalState no item`; a subclass's test reads `Sub>Base.loads:22`.
const LISTED =
  /^\s*(?:Run \d+: )?(?:([A-Z][\w$]*)>)?((?:\w+\.)*[A-Z][\w$]*\.\w+(?:\([^()]*\))?(?:\[\d+\])?)(?::(\d+))?((?:->[\w$.<>]+:\d+)*)(?: (.*))?$/;
// Outside the list, Maven's level or Surefire's own signs show what such a line is.
const MARKED_LISTED = anyOf(
  /^(?:\[ERROR\]|Error:) {2,}[A-Z][\w$>]*\.(?!java|kt|scala)\w+(?::\d+(?:->| |$)| » )/,
  /^(?:\[ERROR\]|Error:)? *[A-Z][\w$>]*\.\w+(?::\d+->[\w$.<>]+:\d|(?::\d+)? » [A-Z])/,
);
// A message of several lines goes on without Maven's level.
const LISTED_END = anyOf(
  /^(?:\[(?:ERROR|WARNING)\]|Error:|Warning:)(?: |$)|^\s*(?:Tests run: |Run \d+: )|^-{20}/,
  LIST,
  MARKED_LISTED,
);
const BODY_END = anyOf(HEADER, /^(?:\[(?:ERROR|WARNING)\] )?(?:Tests run: |Running [\w.]+$|Results ?:)/);
const FORK_DIED =
  /The forked VM terminated without properly saying goodbye|There was a timeout (?:or other error )?in the fork/;
/** What escaped from the test framework, such as an exhausted heap, is on the next line. */
const FORK_THREW = /^(?:\[ERROR\]|Error:) (?:.{0,300}: )?There was an error in the forked process$/;
const SKIPPED_MODULE = / \.{2,} ?SKIPPED$/;

/** `loads(shop.StoreTest)` is Surefire 2's name for `shop.StoreTest.loads`. */
export function fromJUnit4Name(name: string): string {
  const [, method, owner, rest] = /^([^\s(.[]+(?:\[.*\])?)\(((?:\w+\.)*[A-Z][\w$]*)\)(.*)$/.exec(name) ?? [];
  return method ? `${owner}.${method}${rest}` : name;
}

function listedAt(lines: readonly string[], at: number): RegExpExecArray | null {
  const match = LISTED.exec((lines[at] ?? '').replace(LEVEL, ''));
  return match && (match[3] || match[5]?.startsWith('»')) ? match : null;
}

/** AssertJ and Hamcrest begin a message with a line break, so the whole of it is below the test's name. */
function furtherLines(lines: readonly string[], at: number): string[] {
  const further: string[] = [];
  for (let next = at + 1; next < Math.min(lines.length, at + MAX_MESSAGE_LINES); next++) {
    const line = lines[next] ?? '';
    if (LISTED_END.test(line) || listedAt(lines, next) || (!line && further.some(Boolean))) break;
    further.push(line);
  }
  return further;
}

function listed(lines: readonly string[], at: number, more: Partial<Sighting> = {}): Sighting[] {
  const match = listedAt(lines, at);
  if (!match) return [];
  const [, subclass, name = '', line, calls = '', text = ''] = match;
  const owner = name.slice(0, name.replace(/\(.*/, '').lastIndexOf('.'));
  const steps = [
    [name, line],
    ...calls
      .split('->')
      .slice(1)
      .map((call) => call.split(':')),
  ];
  const frames = steps
    .filter((step) => step[1])
    .map(([call = '', number]) => frameAt(call.includes('.') ? call : `${owner}.${call}`, null, number));
  // Surefire cuts the word Exception off the class.
  const first = text.replace(
    /^» (\w+) ?/,
    (_, type: string) => `${type}${/Error$|Exception$/.test(type) ? '' : 'Exception'}: `,
  );
  const further = /^$|:$/.test(first.trim()) ? furtherLines(lines, at) : [];
  const test = subclass ? subclass + name.slice(owner.length) : name;
  const message = toMessage([first, ...further]);
  return [brief(test, at, { message, frames: frames.reverse(), end: at + 1 + further.length, ...more })];
}

export const maven: Runner = {
  needles: [
    '<<< FAILURE!',
    '<<< ERROR!',
    '] Failures:',
    '] Errors:',
    '] Flakes:',
    'Failed tests:',
    'Tests in error:',
    'Flaked tests:',
    'forked VM terminated',
    'in the fork',
    '. SKIPPED',
    'BUILD FAILURE',
    'BUILD SUCCESS',
    'Failed to execute goal',
  ],
  marker: anyOf(HEADER, LIST, MARKED_LISTED, FORK_DIED, FORK_THREW, SKIPPED_MODULE),
  totals: /^(?:\[ERROR\] |Error: +)?Tests run: \d+, Failures: \d+, Errors: /,
  runs: [
    {
      tool: 'Maven',
      // Surefire's text reports have the same lines, without Maven's level.
      underWay: /^(?:\[ERROR\]|Error:) .*<<< (?:FAILURE|ERROR)!/,
      closing: /^BUILD (?:FAILURE|SUCCESS)|^(?:\[ERROR\]|Error:) +Failed to execute goal/,
    },
  ],
  read(lines) {
    const sightings: Sighting[] = [];
    const stops: Stop[] = [];
    /** The failures since the last closing list, by test. */
    let attempts = new TestIndex<Sighting>();
    let list: string | undefined;
    let [forkDied, inReactorSummary] = [false, false];
    for (const [start, line] of lines.entries()) {
      const text = line.replace(LEVEL, '');
      const opened = LIST.exec(line)?.[1];
      // RSpec and others have a list of the same name, which Maven's "Results:" or its level tells apart.
      if (opened && (text !== line || opened.includes(' '))) list = opened;
      if (/^\s*Tests run: |BUILD (?:FAILURE|SUCCESS)/.test(text) && list)
        [list, attempts] = [undefined, new TestIndex()];
      inReactorSummary ||= text.startsWith('Reactor Summary');
      const header = text.trimStart().startsWith('Tests run: ') ? -1 : text.search(HEADER);
      if (header > 0) {
        const end = endOfBlock(lines, start + 1, MAX_BODY_LINES, BODY_END);
        const test = fromJUnit4Name(text.slice(0, header).trim().replace(/ --$/, ''));
        const sighting = { test, start, end, trace: lines.slice(start + 1, end) };
        sightings.push(sighting);
        attempts.add(test, sighting);
      } else if (list?.startsWith('Flake')) {
        const flaky = /^\s?[\w$]+\.\w/.test(text) ? attempts.find(text.trim().replace(/\([\w$]+\.[\w.$]+\)$/, '')) : [];
        for (const attempt of flaky) attempt.passedOnRetry = true;
        const runs = /^\s*Run \d+: /.test(text) ? listed(lines, start, { passedOnRetry: true }) : [];
        sightings.push(...runs.filter(({ test }) => attempts.find(test ?? '').length === 0));
      } else if ((list && /^\s{2}/.test(text)) || MARKED_LISTED.test(line)) {
        sightings.push(...listed(lines, start));
      } else if (FORK_DIED.test(text) && !forkDied) {
        forkDied = true;
        const crashed = findLine(lines, start, start + 30, /Crashed tests:$/);
        const test = crashed < 0 ? null : (lines[crashed + 1] ?? '').replace(LEVEL, '').trim();
        const exit = lines[findLine(lines, start, start + 30, /Process Exit Code: /)]?.replace(LEVEL, '') ?? '';
        sightings.push({ ...deadJvm(lines, start, toMessage([FORK_DIED.exec(text)?.[0] ?? '', exit])), test });
      } else if (FORK_THREW.test(line) && !forkDied) {
        forkDied = true;
        const thrown = (lines[start + 1] ?? '').replace(LEVEL, '');
        sightings.push(deadJvm(lines, start, `There was an error in the forked process: ${thrown}`));
      } else if (inReactorSummary && SKIPPED_MODULE.test(text)) {
        stops.push({ at: start, reason: 'Maven skipped the modules after the one that failed' });
      }
    }
    return { sightings, stops };
  },
};
