import { plainLinesOf, readFailuresInText } from '../evidence/logs/read-text.js';
import { withFurtherChecks } from '../fingerprint/further-checks.js';
import { createFailure, type Failure } from '../model/failure.js';
import { firstLine } from '../model/text.js';
import { type KnownComment, type KnownIssue, mayStateFailure } from './known-issue.js';
import { splitBlocks } from './markdown.js';
import { kindOfLine } from './overlap/line-kinds.js';
import type { Specimen } from './specimen.js';

/** GitHub's own limit. Of a longer text, only the start is read. */
export const MAX_TEXT_LENGTH = 65_536;
const [MAX_PASTES_PER_TEXT, MAX_UNREAD_BLOCKS] = [50, 3];
/** A message is known in its line by its end, since a prefix may have been taken off. */
const QUOTED_END = 20;

/** An issue's body, or one of its comments. */
export interface IssueText {
  issue: KnownIssue;
  /** Null for the body. */
  comment: KnownComment | null;
  text: string;
}

export function textsOf(issue: KnownIssue): IssueText[] {
  return [null, ...issue.comments].map((comment) => ({
    issue,
    comment,
    text: (comment ?? issue).body.slice(0, MAX_TEXT_LENGTH).replace(/\r\n?/g, '\n'),
  }));
}

/** The likeliest line of a quoted program is a statement that raises an error, and no error. */
function isListing({ source, message, trace }: Failure): boolean {
  const quoted = firstLine(message).slice(-QUOTED_END);
  const line = source === 'job' && trace.split('\n').find((text) => text.includes(quoted));
  return typeof line === 'string' && kindOfLine(line.trim()) === 'source';
}

function failuresIn(text: string): Failure[] {
  const { code, prose } = splitBlocks(text);
  const pasted = code
    .slice(0, MAX_PASTES_PER_TEXT)
    .flatMap((block) => readFailuresInText(block))
    .filter((failure) => !isListing(failure));
  if (pasted.length > 0 && !mayStateFailure(prose)) return pasted;
  const unfenced = readFailuresInText(prose);
  if (pasted.length > 0) return [...pasted, ...unfenced.filter(({ source }) => source !== 'job')];
  // Output in which no line reads as a failure can still be a part of one.
  const unread = code
    .slice(0, MAX_UNREAD_BLOCKS)
    .map((block) => createFailure({ source: 'job', message: '', surroundings: plainLinesOf(block) }));
  return [...unfenced, ...unread];
}

/** The failures that somebody pasted. */
export function readPastes({ text }: IssueText, examine: (failure: Failure) => Specimen): Specimen[] {
  if (!mayStateFailure(text)) return [];
  return withFurtherChecks(failuresIn(text), 'pasted').slice(0, MAX_PASTES_PER_TEXT).map(examine);
}
