import { count } from '../../model/text.js';

export const MAX_FAILURES = 50_000;
const MIB = 2 ** 20;
const MAX_KEPT_BYTES = 512 * MIB;
/** Up to here it is not worth loading `node:v8` to ask how large the heap is. */
const ALWAYS_KEPT_BYTES = 16 * MIB;
/** A failure's text is copied several times on its way to the report. */
const HEAP_BYTES_PER_KEPT_BYTE = 6;

/** How much of the failures of all reports may be kept. Running out of memory would lose them all. */
export class Allowance {
  private failures = 0;
  private bytes = 0;
  private maxBytes: number | null = null;

  /** False once a limit is passed. */
  take(failures: number, bytes: number): boolean {
    this.failures += failures;
    this.bytes += bytes;
    if (this.bytes > ALWAYS_KEPT_BYTES && this.maxBytes === null) {
      const heap = process.getBuiltinModule('node:v8').getHeapStatistics().heap_size_limit;
      this.maxBytes = Math.min(MAX_KEPT_BYTES, heap / HEAP_BYTES_PER_KEPT_BYTE);
    }
    return this.passedLimit() === null;
  }

  gaps(): string[] {
    const limit = this.passedLimit();
    return limit
      ? [`The reports hold more than ${limit}; the rest were only counted. Triage them in smaller sets.`]
      : [];
  }

  private passedLimit(): string | null {
    if (this.failures > MAX_FAILURES) return count(MAX_FAILURES, 'failure');
    if (this.maxBytes === null || this.bytes <= this.maxBytes) return null;
    const why = this.maxBytes < MAX_KEPT_BYTES ? ", which is all that Node's heap has room for" : '';
    return `${Math.floor(this.maxBytes / MIB)} MiB of text about failures${why}`;
  }
}
