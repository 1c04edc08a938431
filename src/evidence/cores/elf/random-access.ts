import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import type { ReadAt } from './elf.js';

/** Opens `path` for the length of `use`. Anything but a regular file reads as empty. */
export function withFile<Result>(path: string, use: (read: ReadAt, size: number) => Result): Result {
  const descriptor = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  try {
    const stats = fstatSync(descriptor);
    const size = stats.isFile() ? stats.size : 0;
    return use((position, length) => {
      const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - position)));
      return bytes.length > 0 ? bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, position)) : bytes;
    }, size);
  } finally {
    closeSync(descriptor);
  }
}
