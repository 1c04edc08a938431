import { boundToTest } from '../../fingerprint/fingerprint.js';
import { compareTests } from '../compare/whereabouts.js';
import type { Comparison, Side } from './comparison.js';
import type { Tally } from './coverage.js';
import { weightOf } from './word-weight.js';

// Which way a sign counts is settled here. How much it counts is in fitted.json, which `npm run bench:fit` writes.

type Measure<Of> = (of: Of) => number | boolean;

export interface Sign {
  /** For the reason that a person reads. */
  says: string;
  measure: Measure<Comparison>;
}

/** A line or a message with more weight is seldom printed for two causes, and nor is a deeper stack. */
const [TELLING_LINE, TELLING_MESSAGE, TELLING_DEPTH] = [3.5, 3, 2];
/** A message with less weight is a test framework's, with a word or so of the project's. */
const TERSE = 1.5;

/** A paste is often cut short, so one side is enough to show a likeness, and only both can show a difference. */
const either = (measure: Measure<Side>) => (c: Comparison) => Math.max(...c.sides.map((side) => Number(measure(side))));
const both = (measure: Measure<Side>) => (c: Comparison) => Math.min(...c.sides.map((side) => Number(measure(side))));
const only = (condition: Measure<Comparison>, measure: Measure<Comparison>) => (c: Comparison) =>
  condition(c) ? measure(c) : 0;
/** The tenth word says less than the first. */
const scaled = (amount: number, from = 0): number => Math.max(0, Math.log1p(amount) - Math.log1p(from));
const shareOf = ({ found, lost }: Tally): number => (found > 0 ? found / (found + lost) : 0);

const readersAgree = ({ likeness }: Comparison): boolean => likeness.strong;
const readersDoubt = ({ likeness }: Comparison): boolean => !likeness.strong;
const inOneTest = ({ test }: Comparison): boolean => test === 'same';
const inTwoTests = ({ test }: Comparison): boolean => test === 'other';
const maybeInOneTest = ({ test }: Comparison): boolean => test !== 'other';
const gistsDiffer = both(({ gist }) => gist.lost > gist.found);
const saysLittle = either(({ traits }) => boundToTest(traits));
const isTerse = either(({ traits }) => weightOf(traits.ownWords) < TERSE);
const crashed = either(({ traits }) => traits.kind === 'crash');

function sharedWeight({ sides: [a, b] }: Comparison): number {
  return weightOf(a.traits.ownWords.filter((word) => b.traits.ownWords.includes(word)));
}

const sameRun = both(({ run }) => scaled(run.weight));
const sameMessageWords = either(({ message }) => scaled(message.found));
const sameFiles = either(({ files }) => scaled(files.found));

export const LIKENESSES: Readonly<Record<string, Sign>> = {
  readersAgree: { says: '', measure: readersAgree },
  readersAgreeInOneTest: { says: '', measure: only(maybeInOneTest, readersAgree) },
  oneTest: { says: 'test', measure: inOneTest },
  namesake: { says: 'test name', measure: ({ sides: [a, b] }) => compareTests(a.traits, b.traits) === 'namesake' },
  // A test's own frame varies more between two cuts of one failure than the product's does.
  raisedInTest: { says: '', measure: either(({ traits }) => traits.places[0]?.inTest === true) },
  abortingStatement: { says: 'statement', measure: (c) => c.likeness.sameStatement && crashed(c) },
  otherValues: { says: 'kind of message', measure: ({ likeness }) => likeness.agreement === 'loose' },
  tellingGist: { says: 'words in the message', measure: (c) => scaled(sharedWeight(c), TELLING_MESSAGE) },
  message: { says: 'words in the message', measure: only(readersDoubt, sameMessageWords) },
  tellingRun: { says: 'wording', measure: only(readersDoubt, sameRun) },
  longRun: { says: 'wording', measure: both(({ run }) => scaled(run.length)) },
  tellingLine: { says: 'error line', measure: either(({ line }) => scaled(line.found, TELLING_LINE)) },
  shareOfText: { says: 'nearby lines', measure: either(({ text }) => shareOf(text)) },
  files: { says: 'files', measure: sameFiles },
  filesOfTerse: { says: 'files', measure: only(isTerse, sameFiles) },
  calls: { says: 'functions', measure: either(({ calls }) => scaled(calls.found)) },
  innermost: { says: 'innermost frame', measure: either(({ innermostFound }) => innermostFound) },
  stack: { says: 'inner frames', measure: either(({ depth }) => scaled(depth)) },
  deepStack: { says: 'inner frames', measure: either(({ depth }) => scaled(depth, TELLING_DEPTH)) },
};

const ownGists = both(({ gist }) => scaled(gist.lost));
const ownTexts = both(({ text }) => scaled(text.lost));
const ownProductFiles = both(({ productFiles }) => scaled(productFiles.lost));

/** Each side shows something that the other does not. */
export const DIFFERENCES: Readonly<Record<string, Sign>> = {
  ownGists: { says: 'another message', measure: ownGists },
  ownTerseGists: { says: 'another message', measure: only(isTerse, ownGists) },
  ownMessages: { says: 'another message', measure: both(({ message }) => scaled(message.lost)) },
  oneTestTwoWays: { says: 'another message', measure: only(inOneTest, gistsDiffer) },
  rewordedLines: { says: 'other error lines', measure: both(({ reworded }) => scaled(reworded)) },
  ownLines: { says: 'other error lines', measure: both(({ unanswered }) => scaled(unanswered)) },
  ownTexts: { says: 'other lines around it', measure: ownTexts },
  ownTextsInOneTest: { says: 'other lines around it', measure: only(inOneTest, ownTexts) },
  ownCalls: { says: 'another stack', measure: both(({ calls }) => scaled(calls.lost)) },
  ownFiles: { says: 'other files', measure: both(({ files }) => scaled(files.lost)) },
  ownProductFiles: { says: 'other files', measure: only(maybeInOneTest, ownProductFiles) },
  littleAcrossTests: { says: 'another test', measure: only(inTwoTests, saysLittle) },
  terseAcrossTests: { says: 'another test', measure: only(inTwoTests, isTerse) },
};

const partOfMessage = either(({ message }) => scaled(message.lost));
const rewordedLine = either(({ reworded }) => scaled(reworded));
const namesOtherTests = either(({ tests }) => scaled(tests.lost));

/** What makes a likeness worth less. */
export const DOUBTS: Readonly<Record<string, Sign>> = {
  partOfMessage: { says: 'only a part of the message', measure: only(maybeInOneTest, partOfMessage) },
  rewordedInOneTest: { says: 'only a part of the message', measure: only(inOneTest, rewordedLine) },
  terseBesideOtherTests: { says: 'too little else to compare', measure: only(isTerse, namesOtherTests) },
  // Two stacks of one project share their outer frames whatever failed.
  stacks: { says: 'too little of the stack', measure: both(({ traits }) => scaled(traits.places.length)) },
  waited: { says: 'any wait may say that', measure: either(({ traits }) => traits.waited) },
  inHelpers: { says: 'many tests use that helper', measure: both(({ traits }) => traits.places[0]?.guard === true) },
};
