import { expect, test } from 'vitest';
import { labelledPastes } from '../../bench/accuracy/labelled.mjs';
import { failureIn } from '../link/failures.js';

const samples = labelledPastes().flatMap((set) => set.samples);
const CAUSES = [
  ...['credits-assert', 'timer-count', 'rkey-segv', 'cache-use-after-free', 'cursor-npe', 'lookup-503', 'topic-fenced'],
  ...[
    'backend-nil',
    'member-add',
    'worker-count',
    'missing-key',
    'cart-total',
    'handshake-eof',
    'pending-flag',
    'banner',
  ],
];

// The readers feed the hash as well, so a change to one of them can break the fingerprints that issues hold.
test('v1 fingerprints of printed failures never change', () => {
  const lines = CAUSES.map((name) => {
    const { fingerprint, signature } = failureIn(samples.find(({ cause }) => cause === name).log);
    return `${fingerprint} ${signature}`;
  });
  expect(lines).toMatchInlineSnapshot();
});
