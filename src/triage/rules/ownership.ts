import type { ProjectConfig } from '../../model/config.js';
import type { Failure } from '../../model/failure.js';

/** Says which tests a core or log belongs to, by the config's `scopes`. What no scope names belongs to all. */
export interface Ownership {
  /** Whether the file at `path` may bear on `failure`. */
  bearsOn(path: string, failure: Failure): boolean;
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: this is how a rule file writes it
const NAME = '${name}';

export async function ownershipOf(scopes: ProjectConfig['scopes']): Promise<Ownership> {
  if (scopes.length === 0) return { bearsOn: () => true };
  const { matchGlobs } = await import('../../evidence/glob.js');
  const matchers = new Map<string, (path: string) => boolean>();
  const matches = (glob: string, path: string): boolean => {
    const matcher = matchers.get(glob) ?? matchGlobs([glob]);
    matchers.set(glob, matcher);
    return matcher(path);
  };

  const owners = new Map<string, string[]>();
  const testGlobsOf = (path: string): string[] => {
    const globs =
      owners.get(path) ??
      scopes.flatMap(({ evidence, tests }) => {
        const parts = path.split('/').flatMap((part) => [part, part.split('.')[0] ?? '']);
        return (evidence.includes(NAME) ? [...new Set(parts)] : [NAME])
          .map((name) => name.replace(/[*?()[\]{}!|\\]/g, '\\$&'))
          .filter((name) => name && matches(evidence.split(NAME).join(name), path))
          .map((name) => tests.split(NAME).join(name));
      });
    owners.set(path, globs);
    return globs;
  };

  return {
    bearsOn(path, { testFile, evidence }) {
      const globs = testGlobsOf(path);
      if (globs.length === 0) return true;
      if (testFile !== null) {
        // Reports that name no file give a class, such as `tests.test_jobs.TestCancel`.
        const parts = testFile.split('.');
        const names = [testFile, ...parts.map((_, end) => parts.slice(0, end + 1).join('/'))];
        const stemOf = (glob: string): string => glob.replace(/\.\w+$/, '');
        return globs.some((glob) => names.some((name) => matches(glob, name) || matches(stemOf(glob), name)));
      }
      const own = evidence ? testGlobsOf(evidence.path) : [];
      return own.length === 0 || own.some((glob) => globs.includes(glob));
    },
  };
}
