import { isAbsolute, relative, sep } from 'node:path';

export const withForwardSlashes = (path: string): string => path.split(sep).join('/');

/** The path as people should see it. */
export function displayName(dir: string, path: string): string {
  const inside = relative(dir, path);
  return withForwardSlashes(inside.startsWith(`..${sep}`) || isAbsolute(inside) ? path : inside);
}
