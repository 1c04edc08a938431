import { mkdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { codeOf } from '../../../model/errors.js';
import type { ModuleFiles } from '../elf/binary-index.js';
import type { Module } from '../elf/core-modules.js';

export type MatchedModule = Module & ModuleFiles;

function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  try {
    symlinkSync(target, path);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

/**
 * Left to itself, gdb loads whatever now stands at a library's path, right or wrong. So it gets a root of its
 * own in `scratch`, with links to the matching files alone. Gives the gdb commands that set this up.
 */
export function prepareSymbols(
  scratch: string,
  executable: MatchedModule,
  libraries: readonly MatchedModule[],
): string[] {
  const [root, search, debug] = [join(scratch, 'root'), join(scratch, 'lib'), join(scratch, 'debug')];
  mkdirSync(root);
  for (const { code, loadedAs } of libraries) {
    if (!code) continue;
    // gdb looks under the root as the loader spelled it, `bin/../lib` included, and then for the bare name.
    for (const { index } of loadedAs.matchAll(/\/\.\.\//g)) {
      mkdirSync(join(root, resolve('/', loadedAs.slice(0, index))), { recursive: true });
    }
    link(code, join(root, resolve('/', loadedAs)));
    const name = basename(loadedAs);
    if (libraries.filter((other) => other.loadedAs.endsWith(`/${name}`)).length <= 1) link(code, join(search, name));
  }
  for (const { buildId, debug: file } of [executable, ...libraries]) {
    if (file && buildId) link(file, join(debug, '.build-id', buildId.slice(0, 2), `${buildId.slice(2)}.debug`));
  }
  return [`set sysroot ${root}`, `set solib-search-path ${search}`, `set debug-file-directory ${debug}:/usr/lib/debug`];
}
