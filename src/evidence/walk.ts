import { type Dirent, readdirSync } from 'node:fs';

export interface Folder {
  /** Absolute. */
  path: string;
  /** Relative to where the walk began, with a closing slash; empty for that folder itself. */
  prefix: string;
  /** Regular files, and links, which may lead to one. */
  files: string[];
}

/** One that could not be listed. */
export interface ClosedFolder {
  /** As in `Folder`. */
  prefix: string;
  error: unknown;
}

export interface Tree {
  folders: Folder[];
  /** Folders that hold a `.git`. */
  checkouts: string[];
  closed: ClosedFolder[];
}

/** Other people's code and tools' caches, whose reports and logs are not this job's. */
const FOREIGN_FOLDERS: ReadonlySet<string> = new Set([
  ...['.git', '.hg', '.svn', 'node_modules', 'bower_components', '.yarn', '.pnpm-store', '.npm'],
  ...['vendor', 'third_party', 'third-party', 'thirdparty', '_deps', 'vcpkg_installed', 'Pods', '.bundle'],
  ...['site-packages', 'dist-packages', '.venv', '__pycache__', '.mypy_cache', '.pytest_cache'],
  ...['.cargo', '.rustup', '.m2', '.gradle', '.nuget', '.ccache', '.cache', '.fingerprint'],
  ...['CMakeFiles', 'meson-private', 'autom4te.cache', '.dejafail'],
]);

/** They hold environments, but it is usual to write reports beside those. */
const READ_AT_TOP_ONLY = /(?:^|\/)\.[tn]ox\/$/;

/** Python and conda environments go by any name. */
function marksEnvironment({ name }: Dirent): boolean {
  return name === 'pyvenv.cfg' || name === 'conda-meta';
}

/** Lists the project's own folders under `root`. Links to folders are not followed, so no loop can trap it. */
export function walk(root: string): Tree {
  const tree: Tree = { folders: [], checkouts: [], closed: [] };
  const pending = [{ path: root, prefix: '' }];
  for (const { path, prefix } of pending) {
    let entries: Dirent[];
    try {
      entries = readdirSync(path, { withFileTypes: true });
    } catch (error) {
      tree.closed.push({ prefix, error });
      continue;
    }
    if (prefix && entries.some(marksEnvironment)) continue;
    const files: string[] = [];
    for (const entry of entries) {
      const { name } = entry;
      if (name === '.git') tree.checkouts.push(path);
      else if (entry.isFile() || entry.isSymbolicLink()) files.push(name);
      else if (entry.isDirectory() && !FOREIGN_FOLDERS.has(name) && !READ_AT_TOP_ONLY.test(prefix)) {
        pending.push({ path: `${path}/${name}`, prefix: `${prefix}${name}/` });
      }
    }
    tree.folders.push({ path, prefix, files });
  }
  return tree;
}
