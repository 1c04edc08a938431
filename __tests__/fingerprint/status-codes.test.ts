import { expect, test } from 'vitest';
import { failureIn } from '../link/failures.js';

const fingerprintWith = (message, number) =>
  failureIn(
    `java.io.IOException: ${message.replace('N', number)}\n\tat a.Client.fetch(Client.java:5)\n\tat a.Sync.run(Sync.java:9)`,
  ).fingerprint;

test.each([
  'N',
  'got N from upstream',
  '<Response [N]>',
  'GET /api/items: N',
  'GET http://host:80/items failed (N)',
  '[N] upstream',
  'upload failed with N',
])('503 and 401 are two causes in "%s"', (message) => {
  expect(fingerprintWith(message, 503)).not.toBe(fingerprintWith(message, 401));
});

test.each([
  'job N is missing',
  'got N rows',
  'gave up with N ms left',
  'busy port: N',
  'no item[N]',
  'expected status OK, got GOAWAY (last_stream_id=N)',
  'peer 10.0.0.1:N left',
])('503 and 401 are noise in "%s"', (message) => {
  expect(fingerprintWith(message, 503)).toBe(fingerprintWith(message, 401));
});
