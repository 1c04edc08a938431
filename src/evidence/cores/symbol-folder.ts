import { mkdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { codeOf } from '../../model/errors.js';
import type { ModuleFiles } from './binary-index.js';
import type { Module } from './core-modules.js';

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
 * Left to itself, gdb loads whatever now stands at a library's path, right or wrong. So it gets an empty root, and a
 * search path in `scratch` that links to the matching files alone. Gives the gdb commands that set this up.
 */
export function prepareSymbols(
  scratch: string,
  executable: MatchedModule,
  libraries: readonly MatchedModule[],
): string[] {
  const [root, search, debug] = [join(scratch, 'root'), join(scratch, 'lib'), join(scratch, 'debug')];
  mkdirSync(root);
  const namesakes = new Map<string, number>();
  for (const { loadedAs } of libraries) namesakes.set(basename(loadedAs), (namesakes.get(basename(loadedAs)) ?? 0) + 1);
  for (const { code, loadedAs } of libraries) {
    // gdb tries the whole path under the search path first, and then the bare name.
    const unique = namesakes.get(basename(loadedAs)) === 1;
    if (code) link(code, join(search, unique ? basename(loadedAs) : resolve('/', loadedAs)));
  }
  for (const { buildId, debug: file } of [executable, ...libraries]) {
    if (file && buildId) link(file, join(debug, '.build-id', buildId.slice(0, 2), `${buildId.slice(2)}.debug`));
  }
  return [`set sysroot ${root}`, `set solib-search-path ${search}`, `set debug-file-directory ${debug}:/usr/lib/debug`];
}
