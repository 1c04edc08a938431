/** A xorshift32 generator, so that every run writes the same bytes. `random(n)` gives an integer below n. */
export function createRandom(seed = 0x2545f491) {
  let state = seed;
  const random = (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % bound;
  };
  return Object.assign(random, { pick: (items) => items[random(items.length)] });
}
