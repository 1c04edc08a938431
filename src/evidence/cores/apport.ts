import { Transform } from 'node:stream';

const MAX_LINE_BYTES = 16 * 2 ** 20;

/** Takes an apport report and gives its `CoreDump` field: compressed, and in base64 one line at a time. */
export class ApportCore extends Transform {
  /** The report's `Date`, in epoch milliseconds. */
  time: number | null = null;
  private pending: Buffer[] = [];
  private pendingBytes = 0;
  private inCore = false;

  override _transform(chunk: Buffer, _encoding: string, done: (error?: Error) => void): void {
    let start = 0;
    for (let end = chunk.indexOf(0x0a); end >= 0; end = chunk.indexOf(0x0a, start)) {
      this.pending.push(chunk.subarray(start, end));
      this.takeLine();
      start = end + 1;
    }
    this.pending.push(chunk.subarray(start));
    this.pendingBytes += chunk.length - start;
    done(this.pendingBytes > MAX_LINE_BYTES ? new Error('a line of the report is over 16 MiB') : undefined);
  }

  override _flush(done: () => void): void {
    this.takeLine();
    done();
  }

  private takeLine(): void {
    const line = Buffer.concat(this.pending.splice(0)).toString('latin1');
    this.pendingBytes = 0;
    if (line.startsWith(' ')) {
      if (this.inCore) this.push(Buffer.from(line, 'base64'));
      return;
    }
    this.inCore = line.startsWith('CoreDump: base64');
    if (line.startsWith('Date: ')) this.time = Date.parse(line.slice(6, 60)) || null;
  }
}
