const [BEL, LF, CR, ESC] = [0x07, 0x0a, 0x0d, 0x1b];

/** Where in a line end or an escape sequence the previous chunk stopped. */
type State = 'text' | 'return' | 'escape' | 'control' | 'command' | 'charset';

/**
 * Copies a log's bytes without ANSI sequences and with `\n` for every line end, so that a colour cannot split a needle.
 * A lone `\r` ends a line too: each state of a progress bar becomes a line. Returns where the copy ends in `target`.
 */
export function createPlainCopier(): (chunk: Buffer, target: Buffer, offset: number) => number {
  let state: State = 'text';

  /** Whether `byte` belongs to the line end or the sequence under way. */
  function swallows(byte: number): boolean {
    const before = state;
    state = 'text';
    if (before === 'return') {
      if (byte === CR) state = 'return';
      return byte === CR || byte === LF;
    }
    if (before === 'escape') {
      if (byte === 0x5b) state = 'control';
      else if (byte === 0x5d) state = 'command';
      else if (byte === 0x28 || byte === 0x29) state = 'charset';
      return state !== 'text' || byte === 0x5c;
    }
    if (before === 'command') {
      const inside = byte !== LF && byte !== CR && byte !== ESC;
      if (inside && byte !== BEL) state = 'command';
      return inside;
    }
    if (before === 'control' && byte >= 0x20 && byte < 0x40) state = 'control';
    return byte >= 0x20 && byte < 0x7f;
  }

  return (chunk, target, offset) => {
    if (state === 'text' && !chunk.includes(ESC) && !chunk.includes(CR)) return offset + chunk.copy(target, offset);
    // Runs of text move as blocks, within the copy: that is several times faster than a loop over their bytes.
    const end = offset + chunk.copy(target, offset);
    let [nextEscape, nextReturn] = [-1, -1];
    const next = (byte: number, from: number): number => {
      const found = chunk.indexOf(byte, from - offset);
      return found < 0 ? end : offset + found;
    };
    let written = offset;
    for (let at = offset; at < end; ) {
      if (state !== 'text') {
        if (swallows(target[at] as number)) at++;
        continue;
      }
      if (nextEscape < at) nextEscape = next(ESC, at);
      if (nextReturn < at) nextReturn = next(CR, at);
      const stop = Math.min(nextEscape, nextReturn);
      target.copyWithin(written, at, stop);
      written += stop - at;
      if (stop === end) break;
      state = stop === nextEscape ? 'escape' : 'return';
      if (state === 'return') target[written++] = LF;
      at = stop + 1;
    }
    return written;
  };
}
