import { closeSync, constants, openSync, readSync } from 'node:fs';
import { detectEncoding } from '../model/decode.js';

const CHUNK_BYTES = 256 * 1024;

/** Without O_NONBLOCK, a file that was swapped for a FIFO since we looked would block the open for ever. */
function open(path: string): number {
  return openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
}

export function readHead(path: string, length: number): Buffer {
  const descriptor = open(path);
  try {
    const head = Buffer.allocUnsafe(length);
    return head.subarray(0, readSync(descriptor, head, 0, length, 0));
  } finally {
    closeSync(descriptor);
  }
}

/**
 * A text file in pieces, without its byte order mark and with UTF-16 turned into UTF-8. The bytes are otherwise as
 * stored: decode them with `decodeLenient`. Each piece is overwritten by the next, so copy what must last.
 */
export function* readChunks(path: string, chunkBytes = CHUNK_BYTES): Generator<Buffer> {
  const descriptor = open(path);
  try {
    const head = Buffer.alloc(4);
    const { encoding, bomLength } = detectEncoding(head.subarray(0, readSync(descriptor, head, 0, 4, 0)));
    const decoder = encoding === 'utf-8' ? null : new TextDecoder(encoding);
    const buffer = Buffer.allocUnsafe(chunkBytes);
    for (let position = bomLength; ; ) {
      const length = readSync(descriptor, buffer, 0, chunkBytes, position);
      if (length === 0) return;
      position += length;
      const chunk = buffer.subarray(0, length);
      yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
    }
  } finally {
    closeSync(descriptor);
  }
}
