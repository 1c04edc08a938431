import { decodeLenient } from '../../../model/decode.js';
import type { LogLine } from '../../../model/log-watcher.js';
import type { Finder } from './needles.js';
import { createPlainCopier } from './plain-bytes.js';

/** A longer line is read in pieces of this size, which overlap so that no needle is cut. */
export const MAX_LINE_BYTES = 1024 * 1024;
const PIECE_OVERLAP_BYTES = 4096;
/** How far back a reader may look from the line that it was given. */
const LOOK_BACK_BYTES = 1024 * 1024;
const MAX_PUSH_BYTES = 256 * 1024;
const BUFFER_BYTES = LOOK_BACK_BYTES + MAX_LINE_BYTES + 12 * MAX_PUSH_BYTES;
const LF = 0x0a;

/** Up to `count` lines from before the current one, oldest first. */
export type LookBack = (count: number) => LogLine[];

export interface LineConsumer {
  /** Finds the needles. It may be replaced as the log is read. */
  readonly find: Finder;
  /** Whether the lines of two hits in a row are together of no interest. */
  ignoresBoth(bytes: Buffer, first: number, second: number): boolean;
  /** While this is false, only lines that hold a needle are decoded. */
  wantsEveryLine(): boolean;
  /** `holds` says whether a finder has a hit in this line. */
  line(line: LogLine, lookBack: LookBack, holds: (find: Finder) => boolean): void;
  /** `number` is that of the line after the last. */
  end(number: number, lookBack: LookBack): void;
}

/** One buffer serves any number of logs, read one after another. */
export function createScanBuffer(): Buffer {
  return Buffer.allocUnsafeSlow(BUFFER_BYTES);
}

function countLineEnds(bytes: Buffer, words: Int32Array, from: number, to: number): number {
  let count = 0;
  let at = from;
  for (; at < to && at & 3; at++) if (bytes[at] === LF) count++;
  const lastWord = to >> 2;
  for (let word = at >> 2; word < lastWord; ) {
    // Four counters, one in each byte of the sum, which hold out for 127 words.
    let sum = 0;
    for (const stop = Math.min(lastWord, word + 127); word < stop; word++) {
      const difference = (words[word] as number) ^ 0x0a0a0a0a;
      sum = (sum + ((~(((difference & 0x7f7f7f7f) + 0x7f7f7f7f) | 0 | difference) >>> 7) & 0x01010101)) | 0;
    }
    count += (sum & 255) + ((sum >> 8) & 255) + ((sum >> 16) & 255) + (sum >> 24);
  }
  for (at = Math.max(at, lastWord << 2); at < to; at++) if (bytes[at] === LF) count++;
  return count;
}

/** Turns chunks into the lines that a consumer wants. Where the chunks were cut changes nothing. */
export class Scanner {
  /** The first line that was longer than `MAX_LINE_BYTES`. */
  overlongLine: number | null = null;
  private readonly copyPlain = createPlainCopier();
  private readonly words: Int32Array;
  private filled = 0;
  /** Where the first unread line starts, and its number. */
  private cursor = 0;
  private number = 1;
  private lineEnd = 0;
  private atStartOfLog = true;

  constructor(
    private readonly bytes: Buffer,
    private readonly consumer: LineConsumer,
  ) {
    this.words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  }

  push(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; at += MAX_PUSH_BYTES) {
      this.makeRoom();
      this.filled = this.copyPlain(chunk.subarray(at, at + MAX_PUSH_BYTES), this.bytes, this.filled);
      this.readPieces();
      this.readLines(this.cursor + this.bytes.subarray(this.cursor, this.filled).lastIndexOf(LF) + 1);
    }
  }

  end(): void {
    if (this.cursor < this.filled) {
      this.bytes[this.filled++] = LF;
      this.readLines(this.filled);
    }
    this.consumer.end(this.number, this.lookBack);
  }

  private makeRoom(): void {
    if (this.filled + 2 * MAX_PUSH_BYTES <= this.bytes.length) return;
    const dropped = this.cursor - LOOK_BACK_BYTES - 1;
    this.bytes.copyWithin(0, dropped, this.filled);
    this.cursor -= dropped;
    this.filled -= dropped;
    this.atStartOfLog = false;
  }

  private readPieces(): void {
    while (this.filled - this.cursor > MAX_LINE_BYTES) {
      const end = this.cursor + MAX_LINE_BYTES;
      if (this.bytes.subarray(this.cursor, end + 1).includes(LF)) return;
      this.overlongLine ??= this.number;
      if (this.consumer.wantsEveryLine() || this.consumer.find(this.bytes, this.cursor, end).length > 0)
        this.deliver(end);
      this.cursor = end - PIECE_OVERLAP_BYTES;
    }
  }

  private readLines(end: number): void {
    let hits: number[] | undefined;
    let next = 0;
    while (this.cursor < end) {
      if (!this.consumer.wantsEveryLine()) {
        hits ??= this.consumer.find(this.bytes, this.cursor, end);
        while ((hits[next] ?? end) < this.cursor) next++;
        while (next + 1 < hits.length && this.consumer.ignoresBoth(this.bytes, hits[next] ?? 0, hits[next + 1] ?? 0))
          next += 2;
        const hit = hits[next];
        const start = hit === undefined ? end : this.startOfLine(hit);
        this.number += countLineEnds(this.bytes, this.words, this.cursor, start);
        this.cursor = start;
        if (hit === undefined) return;
      }
      const lineEnd = this.bytes.indexOf(LF, this.cursor);
      this.deliver(lineEnd);
      this.cursor = lineEnd + 1;
      this.number++;
    }
  }

  /** Lines are short, so that a loop is quicker than a call out of JavaScript. */
  private startOfLine(position: number): number {
    let start = position;
    while (start > this.cursor && this.bytes[start - 1] !== LF) start--;
    return start;
  }

  private decode(from: number, to: number): string {
    const text = this.bytes.toString('utf8', from, to);
    return text.includes('\ufffd') ? decodeLenient(this.bytes.subarray(from, to)) : text;
  }

  private deliver(end: number): void {
    this.lineEnd = end;
    this.consumer.line({ text: this.decode(this.cursor, end), number: this.number }, this.lookBack, this.holds);
  }

  private readonly holds = (find: Finder): boolean => find(this.bytes, this.cursor, this.lineEnd).length > 0;

  private readonly lookBack: LookBack = (count) => {
    const lines: LogLine[] = [];
    const floor = this.cursor - LOOK_BACK_BYTES;
    for (let end = this.cursor - 1; lines.length < count && end >= 0 && this.bytes[end] === LF; ) {
      const start = end === 0 ? 0 : this.bytes.lastIndexOf(LF, end - 1) + 1;
      if (start < floor || (start === 0 && !this.atStartOfLog)) break;
      lines.push({ text: this.decode(start, end), number: this.number - lines.length - 1 });
      end = start - 1;
    }
    return lines.reverse();
  };
}
