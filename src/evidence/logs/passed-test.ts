const BEGUN = Buffer.from('[ RUN      ] ');
const PASSED = Buffer.from('[       OK ] ');
/** Where in `PASSED` the needle that finds it starts. */
const NEEDLE_OFFSET = PASSED.indexOf(' OK ] ');
const SPACE = 0x20;
const LF = 0x0a;

/**
 * Whether two hits are gtest's RUN and OK lines of one test. A log may have millions of such pairs, and comparing their
 * bytes is far quicker than decoding them.
 */
export function isPassedTest(bytes: Buffer, first: number, second: number): boolean {
  const result = second - NEEDLE_OFFSET;
  let at = 0;
  for (; at < BEGUN.length; at++)
    if (bytes[first + at] !== BEGUN[at] || bytes[result + at] !== PASSED[at]) return false;
  for (; (bytes[first + at] ?? LF) > SPACE; at++) if (bytes[first + at] !== bytes[result + at]) return false;
  return at > BEGUN.length && bytes[first + at] === LF && bytes[result + at] === SPACE;
}
