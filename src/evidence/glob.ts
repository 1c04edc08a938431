import picomatch from 'picomatch';

/** A glob that begins with `!` takes paths out again. Paths have forward slashes. */
export function matchGlobs(globs: readonly string[]): (path: string) => boolean {
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const matches = picomatch(wanted.length > 0 || ignore.length === 0 ? wanted : ['**'], { dot: true, ignore });
  return (path) => matches(path);
}

/** The folder before a glob's first wildcard, and how many levels below it a match can be. */
export function globBase(glob: string): { base: string; depth: number } {
  const { base, glob: rest } = picomatch.scan(glob, { unescape: true });
  return { base, depth: rest.includes('**') ? Number.POSITIVE_INFINITY : rest.split('/').length };
}
