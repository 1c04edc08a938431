import { endOfBlock, findLine, frameAt } from '../../../traces/trace.js';
import { TestIndex } from '../sameness.js';
import { anyOf, brief, MAX_BODY_LINES, type Runner, type Sighting, type Stop } from './runner.js';

const LEVEL = /^(?:\[(?:ERROR|WARNING)\]|Error: |Warning: ) ?/;
const HEADER = /Time elapsed: [\d.,]+ ?s(?:ec)? +<<< (?:FAILURE|ERROR)!/;
const LIST =
  /^(?:(?:\[(?:ERROR|WARNING)\]|Error:|Warning:) +)?(Failures|Errors|Flakes|Failed tests|Tests in error|Flaked tests): *$/;
// `StoreTest.loads:22->load:16 » IllegalState no item`; a subclass's test reads `Sub>Base.loads:22`.
const LISTED =
  /^\s*(?:Run \d+: )?(?:([A-Z][\w$]*)>)?((?:\w+\.)*[A-Z][\w$]*\.\w+)(?::(\d+))?((?:->[\w$.<>]+:\d+)*)(?: (.*))?$/;
const MARKED_LISTED = /^(?:\[ERROR\]|Error:) {2,}[A-Z][\w$>]*\.(?!java|kt|scala)\w+:\d+(?:->| )/;
const BODY_END = anyOf(HEADER, /^(?:\[(?:ERROR|WARNING)\] )?(?:Tests run: |Running [\w.]+$|Results ?:)/);
const FORK_DIED =
  /The forked VM terminated without properly saying goodbye|There was a timeout (?:or other error )?in the fork/;
const SKIPPED_MODULE = / \.{2,} ?SKIPPED$/;

/** `loads(shop.StoreTest)` is Surefire 2's name for `shop.StoreTest.loads`. */
export function fromJUnit4Name(name: string): string {
  const [, method, owner, rest] = /^([^\s(.[]+(?:\[.*\])?)\(((?:\w+\.)*[A-Z][\w$]*)\)(.*)$/.exec(name) ?? [];
  return method ? `${owner}.${method}${rest}` : name;
}

function listed(at: number, [, subclass, name = '', line, calls = '', text = '']: RegExpExecArray): Sighting {
  const owner = name.slice(0, name.lastIndexOf('.'));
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
  const message = text.replace(
    /^» (\w+) ?/,
    (_, type: string) => `${type}${/Error$|Exception$/.test(type) ? '' : 'Exception'}: `,
  );
  return brief(subclass ? subclass + name.slice(owner.length) : name, at, { message, frames: frames.reverse() });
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
  ],
  marker: anyOf(HEADER, LIST, MARKED_LISTED, FORK_DIED, SKIPPED_MODULE),
  totals: /^(?:\[ERROR\] |Error: +)?Tests run: \d+, Failures: \d+, Errors: /,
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
      } else if ((list && /^\s{2}/.test(text)) || MARKED_LISTED.test(line)) {
        const match = LISTED.exec(text);
        if (match && (match[3] || match[5]?.startsWith('»'))) sightings.push(listed(start, match));
      } else if (FORK_DIED.test(text) && !forkDied) {
        forkDied = true;
        const crashed = findLine(lines, start, start + 30, /Crashed tests:$/);
        const test = crashed < 0 ? null : (lines[crashed + 1] ?? '').replace(LEVEL, '').trim();
        const message = FORK_DIED.exec(text)?.[0] ?? '';
        sightings.push({ test, start, end: start + 1, message, stoppedRun: 'the JVM that ran the tests ended early' });
      } else if (inReactorSummary && SKIPPED_MODULE.test(text)) {
        stops.push({ at: start, reason: 'Maven skipped the modules after the one that failed' });
      }
    }
    return { sightings, stops };
  },
};
