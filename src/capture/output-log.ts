import { closeSync, openSync, writeFileSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { messageOf } from '../model/errors.js';

/** An unfinished line is held back up to this length, so that the other stream's text does not land inside it. */
const MAX_HELD_BYTES = 64 * 1024;

/** Passes a command's output on as it comes, and keeps both streams in one file. */
export class OutputLog {
  /** Why the file is incomplete. The output is still passed on. */
  problem: string | null = null;
  private descriptor: number | null = null;
  private readonly held = new Map<Readable, Buffer>();

  constructor(readonly path: string) {
    try {
      this.descriptor = openSync(path, 'w');
    } catch (error) {
      this.problem = messageOf(error);
    }
  }

  follow(source: Readable, live: Writable): void {
    source.pipe(live, { end: false });
    // A reader that went away, as `head` does, must not stall the command.
    live.on('unpipe', (left: Readable) => left === source && source.resume());
    source.on('data', (chunk: Buffer) => {
      const text = Buffer.concat([this.held.get(source) ?? Buffer.alloc(0), chunk]);
      const lineEnd = text.lastIndexOf(0x0a) + 1;
      const cut = text.length - lineEnd > MAX_HELD_BYTES ? text.length : lineEnd;
      this.write(text.subarray(0, cut));
      this.held.set(source, text.subarray(cut));
    });
  }

  close(): void {
    for (const rest of this.held.values()) if (rest.length > 0) this.write(Buffer.concat([rest, Buffer.from('\n')]));
    if (this.descriptor !== null) closeSync(this.descriptor);
    this.descriptor = null;
  }

  private write(bytes: Buffer): void {
    try {
      if (this.descriptor !== null && this.problem === null) writeFileSync(this.descriptor, bytes);
    } catch (error) {
      this.problem = messageOf(error);
    }
  }
}
