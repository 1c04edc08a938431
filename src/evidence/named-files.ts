import { readdirSync, type Stats, statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { globBase, matchGlobs } from './glob.js';

const forward = (path: string): string => path.split(sep).join('/');

function statOrNull(path: string): Stats | null {
  try {
    return statSync(path);
  } catch {
    return null;
  }
}

/** Everything but folders, down to `depth`. Links are followed, as Bazel's output needs, each folder once. */
function listBelow(base: string, depth: number, intoDependencies: boolean): string[] {
  const found: string[] = [];
  const visited = new Set<string>();
  const pending = [{ path: base, level: 0 }];
  for (const { path, level } of pending) {
    const stats = statOrNull(path);
    if (!stats?.isDirectory()) {
      if (level > 0) found.push(path);
      continue;
    }
    const identity = `${stats.dev}:${stats.ino}`;
    if (level >= depth || visited.has(identity)) continue;
    visited.add(identity);
    try {
      for (const entry of readdirSync(path, { withFileTypes: true })) {
        if (entry.name === '.git' || (entry.name === 'node_modules' && !intoDependencies)) continue;
        if (entry.isFile()) found.push(resolve(path, entry.name));
        else pending.push({ path: resolve(path, entry.name), level: level + 1 });
      }
    } catch {
      // A folder that cannot be listed shows up as a glob that matched nothing.
    }
  }
  return found;
}

function expand(dir: string, glob: string): string[] {
  // A file's own name wins, whatever brackets it holds.
  const literal = resolve(dir, glob);
  const stats = statOrNull(literal);
  if (stats) return stats.isDirectory() ? listBelow(literal, Number.POSITIVE_INFINITY, false) : [literal];
  const { base, depth } = globBase(glob);
  const root = resolve(dir, base);
  const rest = glob
    .replace(/^\.\//, '')
    .split('/')
    .slice(base ? base.replace(/\/$/, '').split('/').length : 0)
    .join('/');
  if (!rest) return [];
  const matches = matchGlobs([rest]);
  return listBelow(root, depth, glob.includes('node_modules')).filter((path) => matches(forward(relative(root, path))));
}

/** The path as people should see it. */
export function displayName(dir: string, path: string): string {
  const inside = relative(dir, path);
  return forward(inside.startsWith(`..${sep}`) || isAbsolute(inside) ? path : inside);
}

/** The files that globs name under any of `dirs`, and the globs that name none. A folder stands for all its files. */
export function findNamed(
  dirs: readonly string[],
  written: readonly string[],
): { paths: string[]; unmatched: string[] } {
  // A workflow written on Windows says `reports\*.xml`.
  const globs = written.map((glob) => glob.trim().replace(/\\(?![[\](){}])/g, '/')).filter(Boolean);
  const wanted = matchGlobs(['**', ...globs.filter((glob) => glob.startsWith('!'))]);
  const paths: string[][] = [];
  const unmatched: string[] = [];
  for (const glob of globs.filter((candidate) => !candidate.startsWith('!'))) {
    const found = dirs.flatMap((dir) =>
      expand(dir, glob).filter((path) => wanted(displayName(dir, path).replace(/^\//, ''))),
    );
    if (found.length === 0) unmatched.push(glob);
    paths.push(found.sort());
  }
  return { paths: [...new Set(paths.flat())], unmatched };
}
