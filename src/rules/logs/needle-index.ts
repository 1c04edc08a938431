/** Needles are filed under their last this many characters, which fit in one number. */
const KEY_CHARS = 4;
const TABLE_BITS = 16;

interface Entry<T> {
  needle: string;
  item: T;
}

/** Moves one more character into a key. It folds case, and confuses some signs, which only costs a comparison. */
function shift(key: number, code: number): number {
  return (key << 8) | ((code | 0x20) & 0xff);
}

function slotOf(key: number): number {
  return Math.imul(key, 0x9e3779b1) >>> (32 - TABLE_BITS);
}

function endsAt(line: string, end: number, needle: string): boolean {
  for (let back = 1; back <= needle.length; back++) {
    const code = line.charCodeAt(end - back);
    if ((code >= 0x41 && code <= 0x5a ? code | 0x20 : code) !== needle.charCodeAt(needle.length - back)) return false;
  }
  return true;
}

/**
 * Finds, in one pass over a line, the items whose lower-case needles it holds. Asking each item in turn would make
 * the cost of a line grow with the number of rules, and so does one regular expression of all the needles.
 */
export function indexByNeedle<T extends { needles: readonly string[] | null }>(
  items: readonly T[],
): (line: string) => readonly T[] {
  const unfiled = items.filter(({ needles }) => needles === null || needles.some(({ length }) => length < KEY_CHARS));
  const taken = new Uint8Array(1 << TABLE_BITS);
  const slots = new Map<number, Entry<T>[]>();
  for (const item of items) {
    for (const needle of unfiled.includes(item) ? [] : (item.needles ?? [])) {
      const slot = slotOf([...needle].reduce((key, char) => shift(key, char.charCodeAt(0)), 0));
      taken[slot] = 1;
      slots.set(slot, [...(slots.get(slot) ?? []), { needle, item }]);
    }
  }
  return (line) => {
    let found = unfiled;
    for (let at = 0, key = 0; at < line.length; at++) {
      key = shift(key, line.charCodeAt(at));
      if (taken[slotOf(key)] === 0) continue;
      for (const { needle, item } of slots.get(slotOf(key)) ?? []) {
        if (endsAt(line, at + 1, needle) && !found.includes(item)) found = [...found, item];
      }
    }
    return found;
  };
}
