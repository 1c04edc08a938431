import { boundToTest, fingerprintOf, isVague, lacksStatement } from '../fingerprint/fingerprint.js';
import type { IdentifiedFailure } from '../model/failure.js';
import { compare, type Likeness } from './compare/compare.js';
import { typesConflict } from './compare/conflicts.js';
import { compareWithCutChain } from './compare/cut-chain.js';
import { comparePlaces, compareTests, landsOn, linesFit, otherLineOfSameCode } from './compare/whereabouts.js';
import { namesTest } from './mentions.js';
import { whyUnanchored } from './overlap/anchor.js';
import { type Comparison, comparisonOf, textOf } from './overlap/comparison.js';
import { type Score, scoreOf } from './overlap/score.js';
import type { Specimen } from './specimen.js';

export type Subject = Specimen<IdentifiedFailure>;

/** How a failure stands to one pasted failure. */
export interface PasteMatch {
  strength: 'equal' | 'strong' | 'weak';
  /** What the two share, to stand before "as the failure pasted in #12". */
  shares: string;
  /** What keeps a weak match from linking. */
  but?: string;
  /** Only a line number could tell it from a failure of the next statement, and that does not fit. */
  doubtful?: boolean;
  /** It links, but by few points, so another issue may fit better. */
  narrow?: boolean;
  /** The pasted failure's test, if that is known to be another. */
  otherTest?: string;
}

/** Differences worth this many points outweigh an equal fingerprint that covers little. */
const CONTRADICTION = 8;
/** From this score, a link is not narrow. */
const CLEAR = 10;
/** Below this score, even one message from one function is taken for two causes. */
const UNLIKE = -15;
const EXCEPTION = /\b[A-Z]\w+(?:Exception|Error)\b/g;
const SIGNS_NAMED = 3;

/** A paste that does not show the failing statement still pins it down while its line has not moved. */
function isEqual({ failure, traits, fingerprint }: Subject, paste: Specimen): boolean {
  if (isVague(paste.traits)) return false;
  const { place, named, sameLine } = comparePlaces(traits, paste.traits);
  // A Rust panic's fingerprint has only the file, but two backtraces still show two functions.
  if (paste.fingerprint === fingerprint && place === 'different' && named && !sameLine) return false;
  if (paste.fingerprint === failure.fingerprint) return true;
  if (paste.fingerprint === fingerprint && !lacksStatement(traits)) return true;
  // Vitest quotes the statement on the console, and not in its report.
  if (sameLine && paste.traits.statement && !traits.statement && !lacksStatement(traits))
    return fingerprintOf({ ...paste.traits, statement: '' }) === fingerprint;
  if (!lacksStatement(paste.traits) || !sameLine) return false;
  if (traits.caller?.frame.line !== paste.traits.caller?.frame.line) return false;
  return paste.fingerprint === (traits.statement ? fingerprintOf({ ...traits, statement: '' }) : fingerprint);
}

/** What the source of the failure shows beyond the two traces. */
function isOtherStatement({ failure, traits, fingerprint }: Subject, paste: Specimen): boolean {
  const fromCheckout = lacksStatement(traits) && failure.fingerprint !== fingerprint;
  const { statement } = paste.traits;
  if (statement) return fromCheckout && paste.fingerprint === fingerprintOf({ ...traits, statement });
  const hasSource = fromCheckout || traits.statement !== '';
  if (!hasSource || !lacksStatement(paste.traits)) return false;
  return otherLineOfSameCode(traits, paste.traits) || landsOn(traits, paste.traits, failure.lookAlikeLines ?? []);
}

/** Its fingerprint holds no stack, or lacks the test that it needs. */
function coversLittle({ traits }: Specimen): boolean {
  const { places, test } = traits;
  if (!boundToTest(traits)) return !places.some(({ name }) => name);
  return !test || places.length === 0;
}

/** Two readers may take other links of one chain for the exception, so each text must lack all of the other's. */
function isOtherException(a: Specimen, b: Specimen): boolean {
  const shows = ({ failure }: Specimen, { traits }: Specimen): boolean =>
    [traits.type, ...(traits.gist.match(EXCEPTION) ?? [])].some((type) => type && textOf(failure).includes(type));
  return typesConflict(a.traits, b.traits) && !shows(a, b) && !shows(b, a);
}

/** What no number of points can outweigh. */
export function rulesOut(a: Specimen, b: Specimen, likeness: Likeness): boolean {
  return !likeness.strong && (likeness.conflict !== null || isOtherException(a, b));
}

/** `around` is the text, which may name the test that the paste does not. */
export function compareSpecimens(
  subject: Specimen,
  paste: Specimen,
  around: string,
): { likeness: Likeness; comparison(): Comparison } {
  const [{ traits }, { traits: pasted }] = [subject, paste];
  const testNamed = traits.test
    ? !pasted.test && namesTest(around, traits.test)
    : pasted.test !== null && namesTest(subject.failure.trace, pasted.test);
  const direct = compare(traits, pasted, testNamed);
  const likeness = direct.strong ? direct : (compareWithCutChain(subject, paste, testNamed) ?? direct);
  return { likeness, comparison: () => comparisonOf(subject, paste, likeness, testNamed) };
}

function sharedByTexts({ shares }: Score): string {
  return `same ${new Intl.ListFormat('en-GB').format(shares.slice(0, SIGNS_NAMED))}`;
}

export function matchPaste(subject: Subject, paste: Specimen, around: string): PasteMatch | null {
  const [{ traits }, { traits: pasted }] = [subject, paste];
  const { likeness, comparison } = compareSpecimens(subject, paste, around);
  const { strong, akin, shares } = likeness;
  const related = (but = likeness.but): PasteMatch | null => (akin ? { strength: 'weak', shares, but } : null);
  // Lines that were only guessed to be the failure, on both sides, must also say something.
  if (isEqual(subject, paste) && (strong || paste.failure.source !== 'job' || traits.ownWords.length > 1)) {
    const score = coversLittle(subject) ? scoreOf(comparison()) : null;
    if (score && score.total < 0 && score.apart >= CONTRADICTION)
      return { strength: 'weak', shares: 'same fingerprint', but: score.but };
    // Without the source, two bare statements of one function share a fingerprint, and only their lines differ.
    const doubtful = lacksStatement(pasted) && otherLineOfSameCode(traits, pasted);
    return { strength: 'equal', shares: akin ? shares : 'same fingerprint', doubtful };
  }
  if (rulesOut(subject, paste, likeness)) return related();
  if (isOtherStatement(subject, paste)) return related('another statement');
  const compared = comparison();
  const score = scoreOf(compared);
  if (score.total < (likeness.oneCheck ? UNLIKE : 0)) return related(likeness.but ?? score.but);
  const but = whyUnanchored(subject, paste, compared);
  if (but) return { strength: 'weak', shares: akin ? shares : 'some of the same output', but };
  return {
    strength: 'strong',
    shares: strong ? shares : sharedByTexts(score),
    doubtful: lacksStatement(pasted) && !linesFit(traits, pasted),
    narrow: score.total < CLEAR,
    otherTest: compareTests(traits, pasted) === 'different' ? pasted.test?.name : undefined,
  };
}
