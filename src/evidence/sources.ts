import { readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { decodeText } from '../model/decode.js';
import type { Failure } from '../model/failure.js';
import type { Frame, Location } from '../model/frame.js';
import { baseName } from '../model/text.js';
import type { Checkout } from './checkout.js';
import type { Evidence } from './find-evidence.js';
import { SourceIndex } from './source-index.js';
import type { Tree } from './walk.js';

const MAX_SOURCE_BYTES = 2 ** 20;

/** The repository's source files. */
export interface Sources {
  holds(frame: Frame): boolean;
  locate(frames: readonly Frame[], declared: Location | null): Location | null;
  linesOf(frame: Frame): readonly string[] | null;
}

/** Only files with these names are indexed: a workspace has far more files than the failures mention. */
function mentionedNames(failures: readonly Failure[], places: readonly Frame[]): Set<string> {
  const paths = new Set(places.flatMap(({ file }) => file ?? []));
  for (const { frames, declared } of failures) {
    for (const { file } of frames) if (file) paths.add(file);
    if (declared) paths.add(declared.path);
  }
  return new Set([...paths].map(baseName));
}

function filesNamed(names: ReadonlySet<string>, tree: Tree, checkout: Checkout | undefined): string[] {
  if (names.size === 0) return [];
  if (checkout) return [...checkout.tracked].filter((path) => names.has(baseName(path)));
  return tree.folders.flatMap(({ prefix, files }) =>
    files.filter((name) => names.has(name)).map((name) => prefix + name),
  );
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

/** Finds the files that `failures` mention, and those of `places`. */
export function openSources(
  dir: string,
  { tree, checkouts }: Pick<Evidence, 'tree' | 'checkouts'>,
  failures: readonly Failure[],
  places: readonly Frame[] = [],
): Sources {
  const checkout = mainCheckout(dir, checkouts);
  const index = new SourceIndex(filesNamed(mentionedNames(failures, places), tree, checkout));
  const lines = new Map<string, string[] | null>();
  return {
    holds: (frame) => index.fileOf(frame) !== null,
    locate: (frames, declared) => index.locate(frames, declared),
    linesOf(frame) {
      const path = index.fileOf(frame);
      if (!path) return null;
      if (!lines.has(path)) lines.set(path, readLines(join(checkout?.root ?? dir, path)));
      return lines.get(path) ?? null;
    },
  };
}
