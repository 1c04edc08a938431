import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createFinder } from '../../../../src/evidence/logs/scan/needles.js';

const text = (options) => fc.string({ unit: fc.constantFrom(...'abAB[{ '), ...options });

it('finds exactly the lines that a plain search does, at any alignment and with any sample', () => {
  const needle = fc.record({ text: text({ minLength: 2, maxLength: 13 }), ignoreCase: fc.boolean() });
  const line = fc.tuple(text(), fc.nat(9), fc.boolean(), text());
  const property = fc.property(
    fc.array(needle, { minLength: 1, maxLength: 5 }),
    fc.array(line),
    fc.boolean(),
    (needles, parts, tuned) => {
      const lines = parts.map(([before, pick, upper, after]) => {
        const planted = needles[pick]?.text ?? '';
        return before + (upper ? planted.toUpperCase() : planted) + after;
      });
      const all = `${lines.join('\n')}\n`;
      const bytes = Buffer.alloc(all.length + 8);
      bytes.write(all);
      const hits = createFinder(needles, tuned ? bytes : undefined)(bytes, 0, all.length);
      const holds = (candidate) =>
        needles.some((n) =>
          n.ignoreCase ? candidate.toLowerCase().includes(n.text.toLowerCase()) : candidate.includes(n.text),
        );
      const found = new Set(hits.map((hit) => all.slice(0, hit).split('\n').length - 1));
      expect([...found]).toEqual(lines.flatMap((candidate, at) => (holds(candidate) ? at : [])));
    },
  );
  fc.assert(property, { seed: 4, numRuns: 400 });
});
