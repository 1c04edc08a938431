import { maskNoise } from './noise.js';
import { isStock, wordsOf } from './vocabulary.js';

const MAX_LINE_LENGTH = 300;
/** Every class of a project shares most of its package, so those words tell nothing apart. */
const PACKAGE_OF_CLASS = /(?<![\w.])(?:(?:\w+\.)+(?=[A-Z]\w*(?:Error|Exception)\b)|(?:[a-z]\w*\.){2,}(?=[A-Z][a-z]))/g;
/** The masks treat all plain numbers of one length alike. */
const PLAIN_NUMBER = /\b\d+\b/g;

/** What a message says once its noise is masked. */
export interface Gist {
  gist: string;
  /** Its words that are not a test framework's own. */
  ownWords: string[];
}

export function withoutPackages(text: string): string {
  return text.replace(PACKAGE_OF_CLASS, '');
}

/** It remembers messages, since a run with many failures has few that differ by more than their numbers. */
export function createGistReader(projectMasks: readonly string[]): (message: string) => Gist {
  const masks = projectMasks.map((pattern) => new RegExp(pattern, 'g'));
  const seen = new Map<string, Gist>();
  return (message) => {
    const key = masks.length > 0 ? message : message.replace(PLAIN_NUMBER, (digits) => '0'.repeat(digits.length));
    const known = seen.get(key);
    if (known) return known;
    const gist = message
      .split('\n')
      .map((line) => withoutPackages(maskNoise(line, masks)).slice(0, MAX_LINE_LENGTH))
      .join(' ');
    const read = { gist, ownWords: [...new Set(wordsOf(gist).filter((word) => !isStock(word)))] };
    seen.set(key, read);
    return read;
  };
}
