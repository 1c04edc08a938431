import { SECOND_HAND } from '../evidence/logs/runners/rust-statement.js';
import { maskNoise } from './noise.js';

// A failure may hold several errors, of which its message gives one. A waiver of that must not cover a new one beside it.

const MAX_LINE_LENGTH = 300;

interface Holder {
  /** Spares most traces the pattern. */
  clue: string;
  /** The group is what one member says. */
  member: RegExp;
  /** The first member is the failure's own message. */
  statesFirst?: boolean;
}

const HOLDERS: readonly Holder[] = [
  // Python's exception groups.
  { clue: '---- 2 ----', member: /^(?:E +)? {4,}\| ([A-Za-z_][\w.]*(?:: .*)?)$/gm, statesFirst: true },
  { clue: '.2) ', member: /^ *\d+\.\d+\) Failure\/Error: (.+)/gm },
  { clue: 'Suppressed: ', member: /^\s+Suppressed: (.+)/gm },
  // JUnit's assertAll and AssertJ's soft assertions.
  { clue: 'Multiple Failures (', member: /(?:^-- failure \d+ --\s*|^\t(?=[\w.$]+(?:Error|Exception): ))(.+)/gm },
  { clue: '[errors]: [', member: /^ {4,8}(\w*Error\b.*)/gm },
  { clue: '[  DEATH   ] ', member: /^\[ {2}DEATH {3}\] (.+)\n(?!\[ {2}DEATH {3}\] \S)/gm },
  { clue: ' panicked at ', member: /' (?:\(\d+\) )?panicked at \S+:\n(.+)/g, statesFirst: true },
];

function unlike(own: string, members: readonly string[]): string[] {
  const masked = maskNoise(own);
  return members.filter((said) => maskNoise(said) !== masked);
}

/** What the other errors in a failure's trace say, as printed. */
export function companionsIn(trace: string): string[] {
  return HOLDERS.flatMap(({ clue, member, statesFirst }) => {
    if (!trace.includes(clue)) return [];
    const [first = '', ...rest] = [...trace.matchAll(member)].map(([, said = '']) => said.slice(0, MAX_LINE_LENGTH));
    const others = statesFirst ? unlike(first, rest) : [first, ...rest];
    return others.filter((said) => said && !SECOND_HAND.test(said));
  });
}
