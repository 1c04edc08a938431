import { expect, test } from 'vitest';
import { realFailures } from '../../bench/accuracy/real-failures.mjs';
import { score } from '../../bench/accuracy/score.mjs';
import { TOOLS } from '../../bench/accuracy/tools.mjs';
import { triage } from '../../dist/index.js';

test.each(TOOLS)(
  'with $name, each cause has one fingerprint of its own, and only look-alikes mislead a link',
  async (tool) => {
    const set = realFailures(tool);
    const { repeats, linked, wrong, alike, equal, merged } = await score(triage, set);
    const lookAlikeRepeats = set.samples.filter(({ lookAlike }) => lookAlike).length * 2;
    expect({ equal, merged, wrong }).toEqual({ equal: repeats, merged: 0, wrong: alike });
    expect(linked).toBeGreaterThanOrEqual(repeats - lookAlikeRepeats);
  },
);
