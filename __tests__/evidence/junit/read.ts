import { Allowance } from '../../../src/evidence/junit/allowance.js';
import { readReport } from '../../../src/evidence/junit/read-junit.js';

function* pieces(bytes, size) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

/** Reads a report from memory, in chunks of `chunk` bytes. */
export function read(xml, { chunk = 65536, ...settings } = {}) {
  const defaults = { repeatsAreRetries: false, written: null, allowance: new Allowance() };
  return readReport('r.xml', pieces(Buffer.from(xml), chunk), { ...defaults, ...settings });
}

/** total/failed/skipped/flaky */
export const counts = ({ tests }) => [tests.total, tests.failed, tests.skipped, tests.flaky].join('/');
