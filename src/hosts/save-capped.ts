import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

/** Streams `body` to `file`, and throws `tooLarge()` before writing more than `maxBytes`. The caller removes the file. */
export async function saveCapped(
  body: AsyncIterable<Buffer>,
  file: string,
  { maxBytes, tooLarge }: { maxBytes: number; tooLarge: () => Error },
): Promise<void> {
  async function* capped(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    let size = 0;
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge();
      yield chunk;
    }
  }
  await pipeline(body, capped, createWriteStream(file));
}
