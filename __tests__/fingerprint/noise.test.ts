import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createIdentifier } from '../../src/fingerprint/identify.js';
import { maskNoise } from '../../src/fingerprint/noise.js';
import { EMPTY_CONFIG } from '../../src/model/config.js';
import { createFailure } from '../../src/model/failure.js';

const number = fc.nat({ max: 2 ** 31 });
const date = fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true });
const folder = fc
  .tuple(
    fc.constantFrom('/home/runner/work', '/tmp', '/__w/1/s', 'D:\\a', '/Users/ci/test', '../..'),
    fc.stringMatching(/^[a-z][a-z0-9_.-]{1,9}$/),
  )
  .map(([root, name]) => (root.includes('\\') ? `${root}\\${name}\\src\\` : `${root}/${name}/src/`));

/** Each kind gives texts that must not be told apart. */
const NOISE = {
  address: number.map((n) => `0x${n.toString(16)}`),
  endpoint: fc
    .tuple(
      fc.oneof(fc.ipV4(), fc.constantFrom('localhost', '[::1]', '[fe80::ab:cd]', 'agent-04.ci.example')),
      fc.integer({ min: 1024, max: 65535 }),
    )
    .map(([host, port]) => `${host}:${port}`),
  id: fc.oneof(fc.uuid(), fc.stringMatching(/^[0-9a-f]{7,40}$/), fc.stringMatching(/^[a-z]{0,4}\d[A-Za-z0-9]{5,9}$/)),
  time: fc.oneof(
    date.map((d) => d.toISOString()),
    date.map((d) => d.toUTCString()),
  ),
  duration: fc
    .tuple(
      fc.nat({ max: 1e6 }),
      fc.constantFrom('ms', 's', '.25s', 'µs', ' ms', ' seconds', ' second', 'm3.1s', ' nanoseconds'),
    )
    .map(([amount, unit]) => `${amount}${unit}`),
  file: folder.map((path) => `${path}store.db`),
  temporary: fc.stringMatching(/^[a-z0-9_]{8}$/).map((name) => `/tmp/tmp${name}`),
  count: fc.integer().map(String),
};

const sighting = fc.record({
  ...NOISE,
  folder,
  line: fc.integer({ min: 1, max: 9999 }),
  lambda: fc.nat(99),
  parameter: fc.nat(99),
  runner: fc.nat(3),
});

function fingerprint(
  { address, endpoint, id, time, duration, file, temporary, count, folder, line, lambda, parameter, runner },
  type,
) {
  const framework = { function: 'org.junit.Assert.fail', file: 'Assert.java', line };
  const failure = createFailure({
    source: 'junit',
    test: `a.StoreTest.testLoad[${parameter}]`,
    type,
    message: `${type}: lease ${id} on ${endpoint} expired at ${time} after ${duration} (${count} left in ${address}, see ${file} and ${temporary})`,
    frames: [
      ...Array(runner).fill(framework),
      { function: `a.Store.lambda$load$${lambda}`, file: `${folder}Store.java`, line },
      { function: 'a.StoreTest.testLoad', file: `${folder}StoreTest.java`, line: line + 1 },
      ...Array(runner).fill(framework),
    ],
  });
  return createIdentifier(EMPTY_CONFIG)(failure).fingerprint;
}

test('noise never changes a fingerprint', () => {
  const type = fc.constantFrom('java.lang.AssertionError', 'a.LeaseException');
  fc.assert(
    fc.property(sighting, sighting, type, (a, b, type) => fingerprint(a, type) === fingerprint(b, type)),
    { seed: 4, numRuns: 1000 },
  );
});

test.each([
  ['GET https://ci-4.example:8443/api/users/17 failed', 'GET https://#/api/users/# failed'],
  ['std::bad_alloc in int32 overflow, error TS2345', 'std::bad_alloc in int32 overflow, error TS2345'],
  ['was Mon Mar 02 21:00:00 PST 1970', 'was #'],
  ['pod web-7d9f8c-xkzqp lost [1, 2, 3]', 'pod web# lost [#]'],
])('%s is masked as %s', (line, masked) => {
  expect(maskNoise(line)).toBe(masked);
});
