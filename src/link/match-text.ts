import { fingerprintOf, lacksStatement } from '../fingerprint/fingerprint.js';
import type { Traits } from '../fingerprint/traits.js';
import type { IdentifiedFailure } from '../model/failure.js';
import { compare } from './compare/compare.js';
import { type Chain, compareWithCutChain } from './compare/cut-chain.js';
import { isExcerptOf } from './compare/excerpt.js';
import { comparePlaces, compareTests, linesFit, otherLineOfSameCode } from './compare/whereabouts.js';
import { containsMessage } from './compare/wording.js';
import { namesTest, quotesMessage } from './mentions.js';
import { type IssueText, MAX_TEXT_LENGTH, type Paste } from './pastes.js';

/** From the strongest. `adopted` and `equal` are equal fingerprints; only `weak` does not link. */
export const STRENGTHS = ['adopted', 'equal', 'strong', 'weak'] as const;
export type Strength = (typeof STRENGTHS)[number];

export interface Match {
  source: IssueText;
  strength: Strength;
  /** One clause that a person can check against the issue. */
  reason: string;
  /** Only a line number could tell it from a failure of the next statement, and that does not fit. */
  doubtful?: boolean;
  /** The pasted failure's test, if that is known to be another. */
  otherTest?: string;
}

export interface Subject extends Chain {
  failure: IdentifiedFailure;
  /** Of the evidence alone: the failure's own may be pinned by a rule, or hold a statement from the checkout. */
  fingerprint: string;
  /** The complaints beside a line that was only guessed to be the failure. They serve to find texts. */
  neighbours: Traits[];
}

/** How many words of its own a message needs when it is only found in the raw text. */
const QUOTED_WORDS = { withTest: 2, alone: 5 };
const ON_ANOTHER_LINE = ' (on another line there)';

export function where({ issue, comment }: IssueText): string {
  return comment ? `a comment on ${issue.label}` : issue.label;
}

function textWithTitle({ issue, comment, text }: IssueText): string {
  return `${issue.title}\n${comment ? `${issue.body}\n` : ''}${text}`;
}

/** A paste that does not show the failing statement still pins it down while its line has not moved. */
function isEqual({ failure, traits, fingerprint }: Subject, paste: Paste): boolean {
  if (paste.fingerprint === failure.fingerprint) return true;
  if (paste.fingerprint === fingerprint && !lacksStatement(traits)) return true;
  if (!lacksStatement(paste.traits) || !comparePlaces(traits, paste.traits).sameLine) return false;
  if (traits.caller?.frame.line !== paste.traits.caller?.frame.line) return false;
  return paste.fingerprint === (traits.statement ? fingerprintOf({ ...traits, statement: '' }) : fingerprint);
}

/** What the source of the failure shows beyond the two traces. */
function isOtherStatement({ failure, traits, fingerprint }: Subject, paste: Paste): boolean {
  const fromCheckout = lacksStatement(traits) && failure.fingerprint !== fingerprint;
  const { statement } = paste.traits;
  if (statement) return fromCheckout && paste.fingerprint === fingerprintOf({ ...traits, statement });
  const hasSource = fromCheckout || traits.statement !== '';
  return hasSource && lacksStatement(paste.traits) && otherLineOfSameCode(traits, paste.traits);
}

function matchPaste(subject: Subject, paste: Paste): Match | null {
  const { failure, traits } = subject;
  const { source, traits: pasted } = paste;
  const testNamed = traits.test
    ? !pasted.test && namesTest(textWithTitle(source), traits.test)
    : pasted.test !== null && namesTest(failure.trace, pasted.test);
  const equal = isEqual(subject, paste);
  const direct = compare(traits, pasted, testNamed);
  const likeness = direct?.strong ? direct : (compareWithCutChain(subject, paste, testNamed) ?? direct);
  const pastedThere = `as the failure pasted in ${where(source)}`;
  // Lines that were only guessed to be the failure, on both sides, must also say something.
  if (equal && (likeness?.strong || !paste.guessed || traits.ownWords.length > 1)) {
    // Without the source, two bare statements of one function share a fingerprint, and only their lines differ.
    const doubtful = lacksStatement(pasted) && otherLineOfSameCode(traits, pasted);
    const reason = `${likeness?.shares ?? 'same fingerprint'} ${pastedThere}${doubtful ? ON_ANOTHER_LINE : ''}`;
    return { source, strength: 'equal', doubtful, reason };
  }
  if (!likeness) return null;
  const but = likeness.strong && isOtherStatement(subject, paste) ? 'another statement' : likeness.but;
  if (but) return { source, strength: 'weak', reason: `${likeness.shares} as a failure pasted there, but ${but}` };
  const doubtful = lacksStatement(pasted) && !linesFit(traits, pasted);
  const reason = `${likeness.shares} ${pastedThere}${doubtful ? ON_ANOTHER_LINE : ''}`;
  const otherTest = compareTests(traits, pasted) === 'different' ? pasted.test?.name : undefined;
  return { source, strength: 'strong', doubtful, reason, otherTest };
}

/** For text in which no reader found this failure, or found it other than the job's log gave it. */
function matchRawText(
  { failure, traits }: Subject,
  source: IssueText,
  pastes: readonly Paste[],
  masks: readonly RegExp[],
): Match | null {
  const named = traits.test !== null && namesTest(source.comment ? source.text : textWithTitle(source), traits.test);
  const compared = pastes.filter((paste) => !paste.guessed && paste.traits.gist);
  const overlooked = named && !compared.some((paste) => containsMessage(paste.traits, traits));
  const misread = failure.source === 'job' || compared.length === 0 || overlooked;
  const enough = traits.ownWords.length >= (named ? QUOTED_WORDS.withTest : QUOTED_WORDS.alone);
  const codes = traits.codes.every((code) => source.text.includes(code));
  if (misread && enough && codes && quotesMessage(source.text, traits, masks)) {
    return {
      source,
      strength: 'strong',
      reason: `${where(source)} ${named ? 'names the test and ' : ''}quotes the message`,
    };
  }
  if (pastes.length > 0 && pastes.every((paste) => isExcerptOf(paste.failure, failure, masks)))
    return { source, strength: 'strong', reason: `the log has every error line that is pasted in ${where(source)}` };
  const silent = traits.ownWords.length === 0 && traits.places.length === 0;
  // Where a runner does not mark the failing line, a reader may have picked another of those that the test printed.
  const picked = traits.kind === 'error' && traits.type === '' && failure.source === 'log';
  const printed = (paste: Paste): boolean =>
    compareTests(traits, paste.traits) === 'same' &&
    paste.traits.ownWords.length >= (silent ? QUOTED_WORDS.withTest : QUOTED_WORDS.alone) &&
    paste.traits.codes.every((code) => failure.trace.includes(code) || failure.output.includes(code)) &&
    quotesMessage(`${failure.trace}\n${failure.output.slice(-MAX_TEXT_LENGTH)}`, paste.traits, masks);
  if ((silent || picked) && pastes.some((paste) => printed(paste) && !containsMessage(paste.traits, traits))) {
    return { source, strength: 'strong', reason: `the test printed the message of its failure in ${where(source)}` };
  }
  const type = traits.type && textWithTitle(source).includes(traits.type) ? traits.type : '';
  if (named)
    return {
      source,
      strength: 'weak',
      reason: `${source.comment ? 'a comment there' : 'it'} names the test${type && ` and ${type}`}`,
    };
  return null;
}

/** How one body or comment matches a failure. `pastes` are the failures read from it. */
export function matchText(
  subject: Subject,
  source: IssueText,
  pastes: readonly Paste[],
  masks: readonly RegExp[],
): Match[] {
  const found = pastes.flatMap((paste) => matchPaste(subject, paste) ?? []);
  const raw = found.every(({ strength }) => strength === 'weak') && matchRawText(subject, source, pastes, masks);
  return raw ? [...found, raw] : found;
}
