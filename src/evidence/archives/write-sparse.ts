import { closeSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { addAbortSignal, type Readable } from 'node:stream';

const ZEROS = Buffer.alloc(64 * 1024);

export class LimitError extends Error {}

function describeSize(bytes: number): string {
  const [unit, name] = bytes >= 2 ** 30 ? [2 ** 30, 'GiB'] : bytes >= 2 ** 20 ? [2 ** 20, 'MiB'] : [1, 'bytes'];
  return `${Math.round(bytes / unit)} ${name}`;
}

/** Counts bytes as they are unpacked, since an archive's own sizes may lie. */
export class ByteAllowance {
  private used = 0;

  /** `what` starts the sentence that reports the limit: "the core". */
  constructor(
    readonly limit: number,
    private readonly what: string,
  ) {}

  get left(): number {
    return Math.max(0, this.limit - this.used);
  }

  spend(bytes: number): void {
    this.used += bytes;
    if (this.used > this.limit)
      throw new LimitError(`unpacking ${this.what} passed the limit of ${describeSize(this.limit)}.`);
  }
}

/** Saves `source` as a private file, with holes for its runs of zeros: a core is mostly those. */
export async function writeSparse(
  source: Readable,
  path: string,
  allowance: ByteAllowance,
  signal?: AbortSignal,
): Promise<void> {
  const descriptor = openSync(path, 'w', 0o600);
  let position = 0;
  try {
    for await (const chunk of (signal ? addAbortSignal(signal, source) : source) as AsyncIterable<Buffer>) {
      allowance.spend(chunk.length);
      for (let at = 0; at < chunk.length; ) {
        const block = chunk.subarray(at, at + ZEROS.length);
        const hole = block.equals(ZEROS.subarray(0, block.length));
        const written = hole ? block.length : writeSync(descriptor, block, 0, block.length, position);
        at += written;
        position += written;
      }
    }
    ftruncateSync(descriptor, position);
  } finally {
    closeSync(descriptor);
  }
}
