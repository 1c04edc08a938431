import { readFailuresInText } from '../evidence/logs/read-text.js';
import { fingerprintOf, isVague } from '../fingerprint/fingerprint.js';
import type { Traits } from '../fingerprint/traits.js';
import type { Failure } from '../model/failure.js';
import { type Chain, wrapperOf } from './compare/cut-chain.js';
import { type KnownComment, type KnownIssue, mayStateFailure } from './known-issue.js';
import { splitBlocks } from './markdown.js';

/** GitHub's own limit. Of a longer text, only the start is read. */
export const MAX_TEXT_LENGTH = 65_536;
const MAX_PASTES_PER_TEXT = 50;

/** An issue's body, or one of its comments. */
export interface IssueText {
  issue: KnownIssue;
  /** Null for the body. */
  comment: KnownComment | null;
  text: string;
}

/** A failure that somebody pasted. */
export interface Paste extends Chain {
  source: IssueText;
  failure: Failure;
  fingerprint: string;
  /** No reader knew its format, so these are only the likeliest lines. */
  guessed: boolean;
}

export function textsOf(issue: KnownIssue): IssueText[] {
  return [null, ...issue.comments].map((comment) => ({
    issue,
    comment,
    text: (comment ?? issue).body.slice(0, MAX_TEXT_LENGTH).replace(/\r\n?/g, '\n'),
  }));
}

function failuresIn(text: string): Failure[] {
  const { code, prose } = splitBlocks(text);
  const pasted = code.slice(0, MAX_PASTES_PER_TEXT).flatMap((block) => readFailuresInText(block));
  if (pasted.length > 0 && !mayStateFailure(prose)) return pasted;
  const unfenced = readFailuresInText(prose);
  return [...pasted, ...unfenced.filter((failure) => failure.source !== 'job' || pasted.length === 0)];
}

export function readPastes(source: IssueText, readTraits: (failure: Failure) => Traits): Paste[] {
  if (!mayStateFailure(source.text)) return [];
  const pastes: Paste[] = [];
  for (const failure of failuresIn(source.text).slice(0, MAX_PASTES_PER_TEXT)) {
    const traits = readTraits(failure);
    if (isVague(traits)) continue;
    const wrapper = wrapperOf(failure, readTraits);
    pastes.push({
      source,
      failure,
      traits,
      wrapper,
      fingerprint: fingerprintOf(traits),
      guessed: failure.source === 'job',
    });
  }
  return pastes;
}
