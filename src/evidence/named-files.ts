import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { codeOf } from '../model/errors.js';
import { displayName, withForwardSlashes } from './display-name.js';
import { globBase, matchGlobs } from './glob.js';
import type { ClosedFolder } from './walk.js';

interface Listing {
  /** Everything but folders. */
  paths: string[];
  closed: { path: string; error: unknown }[];
}

function statOrNull(path: string): Stats | null {
  try {
    return statSync(path);
  } catch {
    return null;
  }
}

/** Whether a link to a folder leads somewhere new: not back up the tree, and not where another link has led. */
function leadsOn(link: string, parent: string, targets: Set<string>): boolean {
  const target = realpathSync(link);
  if (targets.has(target) || (realpathSync(parent) + sep).startsWith(join(target, sep))) return false;
  targets.add(target);
  return true;
}

/** Lists down to `depth`. Links are followed, as Bazel's output needs. */
function listBelow(base: string, depth: number, intoDependencies: boolean): Listing {
  const listing: Listing = { paths: [], closed: [] };
  const targets = new Set<string>();
  const pending = [{ folder: base, level: 1 }];
  for (const { folder, level } of pending) {
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (entry.name === '.git' || (entry.name === 'node_modules' && !intoDependencies)) continue;
        const path = resolve(folder, entry.name);
        const linksToFolder = entry.isSymbolicLink() && statOrNull(path)?.isDirectory();
        if (!entry.isDirectory() && !linksToFolder) listing.paths.push(path);
        else if (level < depth && (!linksToFolder || leadsOn(path, folder, targets))) {
          pending.push({ folder: path, level: level + 1 });
        }
      }
    } catch (error) {
      // A base that is not there shows up as a glob that matches nothing.
      if (folder !== base || codeOf(error) === 'EACCES') listing.closed.push({ path: folder, error });
    }
  }
  return listing;
}

function expand(dir: string, glob: string): Listing {
  // A file's own name wins, whatever brackets it holds.
  const literal = resolve(dir, glob);
  const stats = statOrNull(literal);
  if (stats?.isDirectory()) return listBelow(literal, Number.POSITIVE_INFINITY, false);
  if (stats) return { paths: [literal], closed: [] };
  const { base, depth } = globBase(glob);
  const root = resolve(dir, base);
  const rest = glob
    .replace(/^\.\//, '')
    .split('/')
    .slice(base ? base.replace(/\/$/, '').split('/').length : 0)
    .join('/');
  if (!rest) return { paths: [], closed: listBelow(dirname(literal), 1, false).closed };
  const matches = matchGlobs([rest]);
  const { paths, closed } = listBelow(root, depth, glob.includes('node_modules'));
  return { paths: paths.filter((path) => matches(withForwardSlashes(relative(root, path)))), closed };
}

/**
 * The files that globs name under any of `dirs`, the globs that name none, and the folders on the way that could not be
 * listed. A folder stands for all its files.
 */
export function findNamed(
  dirs: readonly string[],
  written: readonly string[],
): { paths: string[]; unmatched: string[]; closed: ClosedFolder[] } {
  // A workflow written on Windows says `reports\*.xml`.
  const globs = written.map((glob) => glob.trim().replace(/\\(?![[\](){}])/g, '/')).filter(Boolean);
  const wanted = matchGlobs(['**', ...globs.filter((glob) => glob.startsWith('!'))]);
  const paths: string[][] = [];
  const unmatched: string[] = [];
  const closed: ClosedFolder[] = [];
  for (const glob of globs.filter((candidate) => !candidate.startsWith('!'))) {
    const found = dirs.flatMap((dir) => {
      const isWanted = (path: string): boolean => wanted(displayName(dir, path).replace(/^\//, ''));
      const listing = expand(dir, glob);
      for (const { path, error } of listing.closed) {
        if (isWanted(path)) closed.push({ prefix: `${displayName(dir, path)}/`, error });
      }
      return listing.paths.filter(isWanted);
    });
    if (found.length === 0) unmatched.push(glob);
    paths.push(found.sort());
  }
  return { paths: [...new Set(paths.flat())], unmatched, closed };
}
