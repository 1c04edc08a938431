import fc from 'fast-check';
import { CAPTURED_LOGS, captured, PASTES } from '../../support/logs.js';

export const SAMPLES = [...CAPTURED_LOGS.map(captured), ...PASTES.values()];

const edit = fc.record({
  kind: fc.constantFrom('cut', 'drop', 'repeat', 'splice', 'join', 'junk'),
  at: fc.double({ min: 0, max: 1, noNaN: true }),
  size: fc.integer({ min: 1, max: 300 }),
  other: fc.constantFrom(...SAMPLES),
  junk: fc.string({ unit: fc.constantFrom(...'\r\n\t\0\x1b[]():"\'`#é😀 ') }),
});

function apply(text, { kind, at, size, other, junk }) {
  const start = Math.floor(at * text.length);
  const [before, middle, after] = [text.slice(0, start), text.slice(start, start + size), text.slice(start + size)];
  if (kind === 'cut') return size % 2 ? before : middle + after;
  if (kind === 'drop') return before + after;
  if (kind === 'repeat') return before + middle.repeat(5) + after;
  if (kind === 'splice') return before + other + middle + after;
  return kind === 'join' ? before + middle.replaceAll('\n', ' ') + after : before + junk + middle + after;
}

/** Real output, cut, spliced and garbled. */
export const mutated = fc
  .tuple(fc.constantFrom(...SAMPLES), fc.array(edit, { maxLength: 6 }))
  .map(([sample, edits]) => edits.reduce(apply, sample));
