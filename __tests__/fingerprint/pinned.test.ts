import { expect, test } from 'vitest';
import { labelledPastes } from '../../bench/accuracy/labelled.mjs';
import { failureIn } from '../link/failures.js';

const samples = labelledPastes('short').flatMap((set) => set.samples);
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
  expect(lines).toMatchInlineSnapshot(`
    [
      "v1:0adb6eb794a665ce SIGABRT in ud_ep_resend < ud_iface_progress",
      "v1:0213eb0ab99cd8bf Expected: (lt.count()) >= (1), actual: 0 vs 1 in timer_block",
      "v1:304d6f4e3720fd8b SIGSEGV in rkey_resolve < ep_rkey_unpack",
      "v1:30fa7f1c3d269a0f heap-use-after-free in Evict < Put",
      "v1:842c27f824629a8e NullPointerException in markDelete < acknowledge",
      "v1:77b5aeb25fea7d03 AdminException (503) in request",
      "v1:a8a0b112312ed480 TopicFencedException in handleError < channelRead",
      "v1:c87c5d12f1377035 SIGSEGV in Range < compact",
      "v1:da1ea06ecfa85697 Received unexpected error: store: unhealthy cluster in TestMemberAdd",
      "v1:13df813df939a0c1 assert 2 == 1 in test_scale_down",
      "v1:88be7043d0033a5a KeyError in processing_to_memory < transition",
      "v1:ace32190b061c210 expect(received).toBe(expected) // Object.is equality Expected: 90 Received: 81 in cart applies the discount once",
      "v1:7523159a895269e8 IOException in ReceiveBlobAsync < ForceAuthenticationAsync",
      "v1:7f834e6e342b11c7 assertion failed: !peer.pending_remove in apply.rs < test_catch_up",
      "v1:12d66498b9257669 expected to find text "Thank you" in "Cart (1) Processing order R481120331" in checkout with a saved card shows the receipt",
    ]
  `);
});
