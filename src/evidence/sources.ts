import { readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { decodeText } from '../model/decode.js';
import type { Frame, Location } from '../model/frame.js';
import type { Checkout } from './checkout.js';
import { SourceIndex } from './source-index.js';
import type { Tree } from './walk.js';

const MAX_SOURCE_BYTES = 2 ** 20;

/** The repository's source files. Nothing is indexed or read until it is asked for. */
export interface Sources {
  locate(frames: readonly Frame[], declared: Location | null): Location | null;
  linesOf(frame: Frame): readonly string[] | null;
}

function* walkedFiles(tree: Tree): Generator<string> {
  for (const { prefix, files } of tree.folders) for (const name of files) yield prefix + name;
}

/** The checkout that `dir` is in, or else the only one below it, as `actions/checkout` with a `path` leaves it. */
function mainCheckout(dir: string, checkouts: readonly Checkout[]): Checkout | undefined {
  const [first] = checkouts;
  const holdsDir = first && !relative(first.root, dir).startsWith('..');
  return first?.tracked.size && (holdsDir || checkouts.length === 1) ? first : undefined;
}

function readLines(path: string): string[] | null {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_SOURCE_BYTES ? decodeText(readFileSync(path)).split('\n') : null;
  } catch {
    return null;
  }
}

export function openSources(dir: string, tree: Tree, checkouts: readonly Checkout[]): Sources {
  const checkout = mainCheckout(dir, checkouts);
  const lines = new Map<string, string[] | null>();
  let index: SourceIndex | undefined;
  const indexed = (): SourceIndex => {
    index ??= new SourceIndex(checkout?.tracked ?? walkedFiles(tree));
    return index;
  };
  return {
    locate: (frames, declared) => indexed().locate(frames, declared),
    linesOf(frame) {
      const path = indexed().fileOf(frame);
      if (!path) return null;
      if (!lines.has(path)) lines.set(path, readLines(join(checkout?.root ?? dir, path)));
      return lines.get(path) ?? null;
    },
  };
}
