import { maskNoise } from '../fingerprint/noise.js';
import type { TestName } from '../fingerprint/test-name.js';
import type { Traits } from '../fingerprint/traits.js';
import { escapeRegExp } from '../model/text.js';
import { flatten } from './compare/wording.js';

// People paste in more shapes than any reader knows, so the raw text is searched too.

/** A shorter name, such as `basic`, is an ordinary word unless its suite stands beside it. */
const TELLING_NAME = /^(?=.{8})(?:.*[_ ]|.*[a-z][A-Z])/;
/** A listing of source holds the messages of statements that did not fail. */
const SOURCE_LINE = /^[\s>|\d]{0,80}(?:raise|throw|assert|self\.|expect\(|pytest\.|f?["'])/;
const MAX_LINES_SEARCHED = 50;

function longest(words: readonly string[]): string {
  return words.reduce((best, word) => (word.length > best.length ? word : best), '');
}

/** The one word that any text naming this test holds. */
export function keywordOf({ name }: TestName): string {
  return longest(name.match(/[\w\u0080-\uffff]+/g) ?? []).toLowerCase();
}

function hasWord(text: string, word: string): boolean {
  if (word.includes(' ')) return flatten(text).replaceAll(' #', '').includes(` ${word} `);
  return text.includes(word) && new RegExp(`(?<!\\w)${escapeRegExp(word)}(?!\\w)`).test(text);
}

export function namesTest(text: string, test: TestName): boolean {
  const plain = text.replaceAll('\\_', '_');
  if (!hasWord(plain, test.name)) return false;
  return TELLING_NAME.test(test.name) || (test.suite !== '' && hasWord(plain, test.suite));
}

/** Whether `text` holds the message, apart from its noise. */
export function quotesMessage(text: string, { gist, ownWords }: Traits, masks: readonly RegExp[]): boolean {
  const keyword = longest(ownWords);
  if (!keyword) return false;
  const message = flatten(gist);
  const lines = text.split('\n');
  let searched = 0;
  return lines.some((line) => {
    if (!line.toLowerCase().includes(keyword) || SOURCE_LINE.test(line) || searched++ >= MAX_LINES_SEARCHED)
      return false;
    return flatten(maskNoise(line, masks)).includes(message);
  });
}
