/** A version as people write it, reduced to what can be compared. */
export interface Version {
  /** Three numbers, fit for `semver`. */
  release: string;
  /** It comes before its release, and counts as that release. */
  prerelease: boolean;
  /** It is some way past its release, as `git describe` shows: `1.2.3-14-gabc1234`. */
  pastRelease: boolean;
}

const VERSION = /^([a-z][a-z_-]{0,60}[ _/-])?v?(\d{1,15})(?:\.(\d{1,15}))?(?:\.(\d{1,15}))?((?:[-+~._a-z].{0,200})?)$/i;
const DESCRIBED = /-(\d+)-g[0-9a-f]{4,}/;
/** A fourth number, a post-release, or the distance from a tag in a build's metadata. */
const LATER = /^(?:\.0*[1-9]|[._-]?post\d|\+\d+\.g[0-9a-f]{4})/i;
const COMMIT = /^[0-9a-f]{7,64}$/i;
const DATE = /^20\d\d[01]\d[0-3]\d$/;

export function isCommit(text: string): boolean {
  return COMMIT.test(text) && !DATE.test(text);
}

/** Reads `25.05`, `v1.2`, `26.05.0-0rc1`, `1.2.0.dev3` and `tool 1.2.3`. Null if it is no version. */
export function parseVersion(text: string): Version | null {
  const plain = text.trim().replace(/[-.]dirty$/, '');
  const [, name, major, minor, patch, rest = ''] = (!isCommit(plain) && VERSION.exec(plain)) || [];
  if (major === undefined || /^\.[x*]/i.test(rest)) return null;
  // `pr-12`, `1a2b3c` and `2026-03-01` only begin like versions.
  if (minor === undefined && (name || !/^(?:$|-[a-z]|-\d+-g)/i.test(rest))) return null;
  const release = [major, minor ?? 0, patch ?? 0].map(Number).join('.');
  // Build tools fall back on this when they do not know the version.
  if (release === '0.0.0') return null;
  const described = DESCRIBED.exec(rest);
  const suffix = (described ? rest.slice(0, described.index) : rest).replace(/^(?:\.0+)+(?!\d)/, '');
  const later = LATER.test(suffix);
  return {
    release,
    prerelease: !later && suffix !== '' && !suffix.startsWith('+'),
    pastRelease: later || Number(described?.[1] ?? 0) > 0,
  };
}

/** The first word that is a version with a dot in it, in what a program printed. */
export function findVersion(output: string): string | null {
  const words = output.split(/[\s,;()"']+/).map((word) => word.replace(/[.:]$/, ''));
  return words.find((word) => /\d\.\d/.test(word) && parseVersion(word)) ?? null;
}

/** A range as `semver` takes it: without leading zeros, commas or pre-release parts. */
export function normaliseRange(text: string): string {
  return text
    .replace(/(\d\.\d+)-[\w.]+/g, '$1')
    .replace(/\d+/g, (digits) => String(Number(digits)))
    .replaceAll(',', ' ');
}
