/** With fewer lines, a test's text is kept whole. */
const LONG_TEXT = 300;
const PLACE = /[:(]\d+[:)]/;
/** Numbers and ids, but not what may be a status. */
const VARYING = /\b(?![45]\d\d\b)(?:0x)?[\da-f]*\d[\da-f]*/gi;

/**
 * A loop may fail one check thousands of times, and push the next check past what is kept of a failure. Of the blocks
 * that begin with such a line as `startsBlock` and differ only in their numbers, this leaves the first.
 */
export function withoutRepeats(lines: readonly string[], startsBlock: RegExp): readonly string[] {
  if (lines.length < LONG_TEXT) return lines;
  const blocks: string[][] = [[]];
  for (const line of lines) {
    if (startsBlock.test(line)) blocks.push([]);
    blocks.at(-1)?.push(line);
  }
  const seen = new Set<string>();
  return blocks.flatMap((block) => {
    const key = `${PLACE.exec(block[0] ?? '')?.[0]} ${block.join('\n').replace(VARYING, '')}`;
    return seen.size < seen.add(key).size ? block : [];
  });
}
