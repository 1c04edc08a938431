// Reading thousands of issues for traces is slow, and looking for a few words in them is not. The sieve hashes each
// word as it walks the text, so that it makes no strings.

const TABLE_MASK = (1 << 20) - 1;

/** For ASCII: the lower-case form of a character that can be in a word, else 0. */
const WORD_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[A-Za-z0-9]/.test(character) ? character.toLowerCase().charCodeAt(0) : 0;
});

function isPunctuation(code: number): boolean {
  return code < 0xc0 || (code >= 0x2000 && code < 0x3040);
}

function eachWord(text: string, visit: (hash: number) => void): void {
  let hash = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    // Markdown may put a backslash before an underscore, so neither ends a word.
    if (code === 0x5f || (code === 0x5c && text.charCodeAt(at + 1) === 0x5f)) continue;
    // A number at the start of a name is masked in messages.
    if (hash === 0 && code >= 0x30 && code <= 0x39) continue;
    const letter = code < 128 ? (WORD_CHARACTER[code] ?? 0) : isPunctuation(code) ? 0 : code;
    if (letter !== 0) hash = (Math.imul(hash, 31) + letter) & 0x3fffffff;
    else if (hash !== 0) {
      visit(hash);
      hash = 0;
    }
  }
}

export interface WordSieve {
  /** Starts looking for a word, in any case, and gives the number that stands for it. */
  add(word: string): number;
  /** The numbers of the words that are in `text`. */
  find(text: string): Set<number>;
}

export function createWordSieve(): WordSieve {
  const table = new Uint8Array(TABLE_MASK + 1);
  const wanted = new Set<number>();
  return {
    add(word) {
      let last = 0;
      eachWord(word, (hash) => {
        last = hash;
      });
      table[last & TABLE_MASK] = 1;
      wanted.add(last);
      return last;
    },
    find(text) {
      const found = new Set<number>();
      eachWord(text, (hash) => {
        if (table[hash & TABLE_MASK] && wanted.has(hash)) found.add(hash);
      });
      return found;
    },
  };
}
