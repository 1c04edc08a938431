import { nameParts } from '../fingerprint/function-name.js';
import { isInName } from './patterns.js';
import type { Name } from './rule.js';

/** Without regular expressions, so that many stars cannot make it slow. */
function fitsWildcards(name: string, text: string): boolean {
  if (!name.includes('*')) return name === text;
  const [first = '', ...middle] = name.split('*');
  const last = middle.pop() ?? '';
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

export function isName(name: Name, text: string): boolean {
  return typeof name === 'string' ? fitsWildcards(name, text) : isInName(name, text);
}

/** Whether `name` is the whole of `text`, or all that follows one of the `separators` in it. */
function isTail(name: Name, text: string, separators: readonly string[]): boolean {
  if (isName(name, text)) return true;
  return typeof name === 'string' && separators.some((separator) => fitsWildcards(`*${separator}${name}`, text));
}

/** `load` is `store.Store.load` and `ns::Store::load`, but not `reload`. */
export function isQualifiedName(name: Name, text: string): boolean {
  return isTail(name, text, ['.', '::', '/', '#']);
}

/** Compilers name the copies that they make of a function `parse.isra.0` or `parse.cold`. */
const CLONE_SUFFIX = /\.(?:isra|part|cold|constprop|lto_priv|llvm)\b[.\w]*$|@@?\w[\w.]*$/;

/** `Pool::get` is also `ns::Pool<int>::get`, and `Pool.get` is Go's `(*Pool).get`. */
export function isFunction(name: Name, text: string | null): boolean {
  if (text === null) return false;
  if (isQualifiedName(name, text) || isQualifiedName(name, text.replace(CLONE_SUFFIX, ''))) return true;
  return /[<([]/.test(text) && isQualifiedName(name, nameParts(text).join(text.includes('::') ? '::' : '.'));
}

/** `test_load` is also `test_load[3]`, `test_load()` and `test_load(String)[1]`. */
export function isTest(name: Name, text: string): boolean {
  return isQualifiedName(name, text) || isQualifiedName(name, text.replace(/(?<=\w)[([].*/s, ''));
}

/** By whole components from the end: `sbin/slurmd` is `/usr/sbin/slurmd`, and not `/usr/sbin/slurmdbd`. */
export function isPath(name: Name, path: string | null | undefined): boolean {
  return Boolean(path) && isTail(name, (path ?? '').replaceAll('\\', '/'), ['/']);
}

/** `libssl.so` is also `libssl.so.3`. */
export function isLibrary(name: Name, path: string | undefined): boolean {
  return isPath(name, path) || (typeof name === 'string' && isPath(`${name}.*`, path));
}
