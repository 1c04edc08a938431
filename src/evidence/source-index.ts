import type { Frame, Location } from '../model/frame.js';
import { baseName } from '../model/text.js';

const INSTALLED_PACKAGE = /\/(?:site|dist)-packages\/(.*)$/;
const OUTSIDE_ANY_PROJECT =
  /^\/(?:usr\/(?:local\/)?(?:lib|lib64|include|go)|lib|lib64|rustc|opt\/hostedtoolcache)\/|(?:^|\/)(?:node_modules|\.cargo\/registry|pkg\/mod|gems|lib\/python[\d.]+)\//;
const JVM_SOURCE = /^[^/]+\.(?:java|kt|scala|groovy)$/;

/** The parts that name the file: `/a/ci/../src/x.c` gives `a`, `src`, `x.c`. */
function componentsOf(path: string): string[] {
  const components: string[] = [];
  for (const component of path.split('/')) {
    if (component === '..') components.pop();
    else if (component && component !== '.') components.push(component);
  }
  return components;
}

function sharedSuffix(a: readonly string[], b: readonly string[]): number {
  let length = 0;
  while (length < a.length && length < b.length && a[a.length - 1 - length] === b[b.length - 1 - length]) length++;
  return length;
}

/** A JVM frame names only the file; its package gives the folders. */
function pathOf({ function: name, file }: Frame): string | null {
  if (!file || !name || !JVM_SOURCE.test(file)) return file;
  return [
    ...name
      .slice(name.lastIndexOf('/') + 1)
      .split('.')
      .slice(0, -2),
    file,
  ].join('/');
}

/** Finds the repository's file for a path from any machine or container. */
export class SourceIndex {
  private readonly byName = new Map<string, string[]>();
  private readonly answers = new Map<string, string | null>();

  /** `paths` are relative to the repository's root. */
  constructor(paths: Iterable<string>) {
    for (const path of paths) {
      const name = path.slice(path.lastIndexOf('/') + 1);
      const namesakes = this.byName.get(name);
      if (namesakes) namesakes.push(path);
      else this.byName.set(name, [path]);
    }
  }

  /** The innermost frame that is in the repository, else the place that the report declares. */
  locate(frames: readonly Frame[], declared: Location | null): Location | null {
    for (const frame of frames) {
      const path = this.fileOf(frame);
      if (path) return { path, line: frame.line };
    }
    if (!declared) return null;
    // A relative path is the report's own word for a file of the project, even one that is not checked out here.
    const relative = /^(?!\/|\.\.|\w+:)/.test(declared.path) && !OUTSIDE_ANY_PROJECT.test(declared.path);
    const path = this.find(declared.path) ?? (relative ? componentsOf(declared.path).join('/') : null);
    return path ? { path, line: declared.line } : null;
  }

  fileOf(frame: Frame): string | null {
    return frame.file && this.byName.has(baseName(frame.file)) ? this.find(pathOf(frame) ?? '') : null;
  }

  private find(written: string): string | null {
    let answer = this.answers.get(written);
    if (answer === undefined) {
      answer = this.search(written.replaceAll('\\', '/').replace(/^file:\/\//, ''));
      this.answers.set(written, answer);
    }
    return answer;
  }

  private search(path: string): string | null {
    // The project's own package may be installed, and then the whole of its import path must agree.
    const installed = INSTALLED_PACKAGE.exec(path)?.[1];
    if (!installed && OUTSIDE_ANY_PROJECT.test(path)) return null;
    const wanted = componentsOf(installed ?? path);
    const absolute = !installed && /^(?:\/|[A-Za-z]:)/.test(path);
    const candidates = (this.byName.get(wanted.at(-1) ?? '') ?? []).map((candidate) => {
      const components = candidate.split('/');
      const shared = sharedSuffix(wanted, components);
      return { candidate, shared, whole: shared === components.length };
    });
    const fitting = candidates.filter(
      ({ shared, whole }) =>
        shared === wanted.length ||
        (!installed && whole && (absolute || shared > 1 || wanted.length <= 2)) ||
        (absolute && shared > 1) ||
        // Kotlin lets folders leave out the package.
        (path.endsWith('.kt') && candidates.length === 1),
    );
    const [best, next] = fitting.sort((a, b) => b.shared - a.shared || Number(b.whole) - Number(a.whole));
    const ambiguous = best && next && next.shared === best.shared && next.whole === best.whole;
    return best && !ambiguous ? best.candidate : null;
  }
}
