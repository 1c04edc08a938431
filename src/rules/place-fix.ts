import compare from 'semver/functions/compare.js';
import satisfies from 'semver/functions/satisfies.js';
import gtr from 'semver/ranges/gtr.js';
import type { Fix } from './rule.js';
import { parseVersion, type Version } from './versions.js';

/** Where the tested version stands to a fix. */
export interface Placement {
  /** `between`: past the last release without the fix. `unplaced`: for any other reason. */
  place: 'before' | 'fixed' | 'between' | 'unplaced';
  /** A clause that a person can check. */
  why: string;
  /** The tested code certainly has the fix. */
  certain?: boolean;
}

type Release = Fix['releases'][number];

const FAR_FUTURE = '999999999.0.0';

function minorLine(version: string): string {
  return version.slice(0, version.lastIndexOf('.'));
}

/** The highest release has the fix with all after it; each other one, with those on its own line. */
function releaseWithFix(tested: string, releases: readonly Release[]): Release | undefined {
  const ascending = releases.toSorted((a, b) => compare(a.version, b.version));
  const ownLine = ascending.find(({ version }) => minorLine(version) === minorLine(tested));
  if (ownLine) return compare(tested, ownLine.version) >= 0 ? ownLine : undefined;
  return ascending.findLast(({ version }) => {
    // The line of 1.9.0 goes on with 1.10, while that of 1.9.4 is 1.9 alone.
    const line = version === ascending.at(-1)?.version ? '>=' : version.endsWith('.0') ? '^' : '~';
    return satisfies(tested, `${line}${version}`);
  });
}

function place(version: Version, text: string, { releases, affected }: Fix): Placement {
  const certain = !version.prerelease;
  const fixed = releaseWithFix(version.release, releases);
  if (fixed) return { place: 'fixed', why: `${text} has the fix made in ${fixed.label}`, certain };
  if (affected && !satisfies(version.release, affected.range)) {
    if (!gtr(version.release, affected.range)) {
      return { place: 'unplaced', why: `${text} is not among the affected versions (${affected.label})` };
    }
    return { place: 'fixed', why: `${text} is past the affected versions (${affected.label})`, certain };
  }
  const fix =
    releases.length > 0
      ? `the fix in ${releases.map(({ label }) => label).join(' and ')}`
      : `the fix (affected: ${affected?.label})`;
  if (affected && releases.length === 0 && satisfies(FAR_FUTURE, affected.range)) {
    return { place: 'unplaced', why: `${text} is affected (${affected.label}) and no fix is named` };
  }
  if (version.pastRelease) return { place: 'between', why: `${text} is between releases, so it may have ${fix}` };
  return { place: 'before', why: `${text} is older than ${fix}` };
}

/** Places a tested version against a rule's `fixed-in` versions and `affected` range. */
export function placeVersion(text: string, fix: Fix): Placement {
  const version = parseVersion(text);
  return version
    ? place(version, text, fix)
    : { place: 'unplaced', why: `the tested version "${text}" cannot be read` };
}
