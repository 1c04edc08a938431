import { complains } from '../../evidence/logs/likeliest.js';
import { maskNoise } from '../../fingerprint/noise.js';
import { statusCodes } from '../../fingerprint/status-codes.js';
import { isStock, wordsOf } from '../../fingerprint/vocabulary.js';
import type { Failure } from '../../model/failure.js';
import { flatten } from './wording.js';

// Where no reader knows the format, the line that is picked as the failure depends on where the text was cut. Two cuts
// of one failure still have the same complaints.

const TELLING_WORDS = 5;

interface Complaint {
  flat: string;
  ownWords: string[];
  codes: string;
}

function complaintsIn(text: string, masks: readonly RegExp[]): Complaint[] {
  return text
    .split('\n')
    .filter(complains)
    .map((line) => {
      const masked = maskNoise(line, masks);
      const ownWords = [...new Set(wordsOf(masked).filter((word) => !isStock(word)))];
      return { flat: flatten(masked), ownWords, codes: statusCodes(line, '').join() };
    })
    .filter(({ ownWords }) => ownWords.length > 0);
}

function isAmong(lines: readonly Complaint[], { flat, codes }: Complaint): boolean {
  return lines.some((line) => line.flat.includes(flat) && line.codes === codes);
}

/** Such a failure's `trace` is the picked line with its nearest neighbours, and its `output` a few more. */
function isPickedLine({ source, frames, output }: Failure): boolean {
  return source === 'job' && frames.length < 2 && output !== '';
}

/** The words of each telling complaint beside a picked line. */
export function wordsNear(failure: Failure, masks: readonly RegExp[]): string[][] {
  const near = isPickedLine(failure) ? complaintsIn(failure.trace, masks) : [];
  return near.map(({ ownWords }) => ownWords).filter((words) => words.length >= TELLING_WORDS);
}

/** Whether the log has the paste's own line right beside its failure, and every other complaint of the paste nearby. */
export function isExcerptOf(paste: Failure, logged: Failure, masks: readonly RegExp[]): boolean {
  if (!isPickedLine(paste) || !isPickedLine(logged)) return false;
  const [stated] = complaintsIn(paste.message, masks);
  if (!stated || stated.ownWords.length < TELLING_WORDS || !isAmong(complaintsIn(logged.trace, masks), stated))
    return false;
  const around = complaintsIn(logged.output, masks);
  return complaintsIn(paste.output, masks).every((complaint) => isAmong(around, complaint));
}
