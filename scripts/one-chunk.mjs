import { readFileSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { build } from 'esbuild';

/** The source files that `root` imports statically, directly or not. */
async function staticClosure(root) {
  const options = { bundle: true, write: false, metafile: true, format: 'esm', platform: 'node', packages: 'external' };
  const { metafile } = await build({ ...options, entryPoints: [root] });
  const closure = new Set([root]);
  for (const file of closure) {
    for (const { path, kind, external } of metafile.inputs[file].imports) {
      if (kind === 'import-statement' && !external) closure.add(path);
    }
  }
  return closure;
}

/**
 * Puts `root` and all that it imports into one chunk. esbuild makes a chunk for each set of entry points that share
 * a file, which cuts the pipeline into some forty, and Node takes about a millisecond to load each. If every other
 * file imports `root`, all of its files have the same entry points. The files in `early` must run before that
 * chunk loads, and import nothing of it.
 */
export function oneChunk(root, early = []) {
  return {
    name: 'one-chunk',
    async setup(bundler) {
      const closure = new Set([...(await staticClosure(root)), ...early]);
      bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        if (closure.has(relative('.', path).split(sep).join('/'))) return undefined;
        return { loader: 'ts', contents: `${readFileSync(path, 'utf8')}\nimport ${JSON.stringify(resolve(root))};` };
      });
    },
  };
}
