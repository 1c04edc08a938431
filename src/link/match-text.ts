import { isVague } from '../fingerprint/fingerprint.js';
import { splitBlocks } from './markdown.js';
import { matchPaste, type PasteMatch, type Subject } from './match-paste.js';
import { namesTest, quotesMessage } from './mentions.js';
import type { IssueText } from './pastes.js';
import type { Specimen } from './specimen.js';

/** From the strongest. `adopted` and `equal` are equal fingerprints; only `weak` does not link. */
export const STRENGTHS = ['adopted', 'equal', 'strong', 'weak'] as const;
export type Strength = (typeof STRENGTHS)[number];

export interface Match extends Pick<PasteMatch, 'doubtful' | 'narrow' | 'otherTest'> {
  source: IssueText;
  strength: Strength;
  /** One clause that a person can check against the issue. */
  reason: string;
}

/** How many words of its own a message needs when it is only found in the raw text. */
const QUOTED_WORDS = { withTest: 2, alone: 5 };

export function where({ issue, comment }: IssueText): string {
  return comment ? `a comment on ${issue.label}` : issue.label;
}

function textWithTitle({ issue, comment, text }: IssueText): string {
  return `${issue.title}\n${comment ? `${issue.body}\n` : ''}${text}`;
}

function toMatch({ shares, but, ...match }: PasteMatch, source: IssueText): Match {
  const reason =
    match.strength === 'weak'
      ? `${shares} as a failure pasted there, but ${but ?? 'too little else to compare'}`
      : `${shares} as the failure pasted in ${where(source)}${match.doubtful ? ' (on another line there)' : ''}`;
  return { ...match, source, reason };
}

/** For what people write around a paste, or in place of one. */
function matchProse(
  { traits }: Subject,
  source: IssueText,
  pastes: readonly Specimen[],
  masks: readonly RegExp[],
): Match | null {
  const named = traits.test !== null && namesTest(source.comment ? source.text : textWithTitle(source), traits.test);
  const unread = pastes.every(
    ({ failure, traits: pasted }) => isVague(pasted) || failure.source === 'job' || !pasted.gist,
  );
  const enough = traits.ownWords.length >= (named ? QUOTED_WORDS.withTest : QUOTED_WORDS.alone);
  const codes = traits.codes.every((code) => source.text.includes(code));
  if (unread && enough && codes && quotesMessage(splitBlocks(source.text).prose, traits, masks)) {
    const reason = `${where(source)} ${named ? 'names the test and ' : ''}quotes the message`;
    return { source, strength: 'strong', narrow: true, reason };
  }
  if (!named) return null;
  const type = traits.type && textWithTitle(source).includes(traits.type) ? ` and ${traits.type}` : '';
  return { source, strength: 'weak', reason: `${source.comment ? 'a comment there' : 'it'} names the test${type}` };
}

/** How one body or comment matches a failure. `pastes` are the failures read from it. */
export function matchText(
  subject: Subject,
  source: IssueText,
  pastes: readonly Specimen[],
  masks: readonly RegExp[],
): Match[] {
  const around = textWithTitle(source);
  const found = pastes.flatMap((paste) => matchPaste(subject, paste, around) ?? []).map((one) => toMatch(one, source));
  const prose = found.every(({ strength }) => strength === 'weak') && matchProse(subject, source, pastes, masks);
  return prose ? [...found, prose] : found;
}
