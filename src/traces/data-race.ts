import type { Frame } from '../model/frame.js';

/** One of the two sides of a data race. */
export interface Access {
  writes: boolean;
  frames: Frame[];
}

function keyOf({ frames }: Access): string {
  return frames.map((frame) => frame.function).join(' ');
}

/** A race detector prints the two accesses in the order in which they happened. The same one is chosen either way. */
export function blamedAccess<T extends Access>(first: T, second: T): T {
  if (second.frames.length === 0) return first;
  if (first.writes !== second.writes) return first.writes ? first : second;
  return keyOf(first) <= keyOf(second) ? first : second;
}
