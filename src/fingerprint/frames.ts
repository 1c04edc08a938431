import type { ProjectConfig } from '../model/config.js';
import type { Frame } from '../model/frame.js';
import { baseName } from '../model/text.js';
import {
  FOREIGN_FILE,
  FOREIGN_FUNCTION,
  FOREIGN_GO_PACKAGE,
  FOREIGN_MODULE,
  FOREIGN_NAMESPACES,
  GUARD_FUNCTION,
  IN_SUPPORT_FOLDER,
  IN_TEST_FOLDER,
  INSTALLED_PACKAGE,
  JS_BUILT_IN,
  TEST_FILE,
  TEST_FUNCTION,
  TEST_SCOPE,
} from './frame-lists.js';
import { nameParts } from './function-name.js';

/** A frame of the project's own code, without anything that depends on the machine or the compiler. */
export interface Place {
  frame: Frame;
  /** The function's own name; empty if it has none. */
  name: string;
  /** Its class or namespace or, in languages that print none reliably, its file's name without the extension. */
  scope: string;
  /** The file's name without folders; empty if unknown. */
  file: string;
  inTest: boolean;
  guard: boolean;
}

type Reading = Omit<Place, 'frame'> & { installedAs: string | null };

const MAX_PATH_LENGTH = 1024;
const SCRIPT = /\.(?:py|[cm]?[jt]sx?|rb)$/;
const GO_FILE = /\.(?:go|s)$/;
const JVM_FILE = /\.(?:java|kt|scala)$/;
const NAMELESS = /^(?:Object|Context|Suite|Test|TestContext|Module|Promise|Array|_onTimeout|_onImmediate|fn)$/;
/** With a source map, Jest names a test's frame after the matcher that it called. */
const MATCHER = /^to(?:Be|Equal|StrictEqual|Have|Match|Throw|Contain)(?![a-z])/;
const NAMESPACES = new Set(FOREIGN_NAMESPACES);
const DEEPEST_NAMESPACE = 4;

function inForeignNamespace(parts: readonly string[]): boolean {
  let prefix = '';
  for (let depth = 0; depth < Math.min(parts.length, DEEPEST_NAMESPACE); depth++) {
    prefix = depth === 0 ? (parts[0] ?? '') : `${prefix}.${parts[depth]}`;
    if (parts.length > 1 && NAMESPACES.has(prefix)) return true;
  }
  return false;
}

function isTestCode(file: string, path: string): boolean {
  return TEST_FILE.test(file) || IN_TEST_FOLDER.test(path) || IN_SUPPORT_FOLDER.test(path);
}

function readFrame(frame: Frame, skipped: readonly RegExp[]): Reading | null {
  const printed = frame.function ?? '';
  const path = (frame.file ?? '').slice(-MAX_PATH_LENGTH).replaceAll('\\', '/');
  const parts = nameParts(printed);
  const file = /\w\.\w+$/.test(path) ? baseName(path) : '';
  const script = SCRIPT.test(file);
  const last = parts.at(-1) ?? '';
  if (!last && !file) return null;
  if (GO_FILE.test(file) ? FOREIGN_GO_PACKAGE.test(printed) : !script && inForeignNamespace(parts)) return null;
  // On macOS, the loader's entry point is called `start`.
  if (!file && (/^(?:runtime|testing)\.|^start$/.test(printed) || JS_BUILT_IN.test(printed))) return null;
  if (!script && (parts.length === 1 || last.startsWith('__rust_')) && FOREIGN_FUNCTION.test(last)) return null;
  if (
    (!JVM_FILE.test(path) && FOREIGN_FILE.test(path)) ||
    (frame.module && FOREIGN_MODULE.test(baseName(frame.module)))
  )
    return null;
  if (skipped.some((pattern) => pattern.test(printed) || pattern.test(parts.join('::')) || pattern.test(path))) {
    return null;
  }
  // Scala's specs are lambdas in a constructor, so that every test in one has the same name.
  const anonymous = script
    ? NAMELESS.test(last) || MATCHER.test(last) || printed.endsWith('>')
    : /\$anonfun\$(?:new)?[$\d]/.test(printed);
  const name = anonymous ? '' : last;
  const scope = script || !name ? file.replace(/\.\w+$/, '') : (parts.at(-2) ?? '');
  const inTest = isTestCode(file, path) || TEST_SCOPE.test(scope) || TEST_FUNCTION.test(name);
  const installedAs = INSTALLED_PACKAGE.exec(path)?.[1] ?? null;
  return { name, scope, file, inTest, guard: GUARD_FUNCTION.test(name), installedAs };
}

/** Gives the first `limit` places of a stack, or those up to the function `test`: beyond it is only its runner. */
type PlaceFinder = (frames: readonly Frame[], limit: number, test?: string) => Place[];

/** It remembers frames, since the stacks of one run share most of theirs. */
export function createPlaceFinder(config: ProjectConfig): PlaceFinder {
  const skipped = config.skipFrames.map((pattern) => new RegExp(pattern));
  const seen = new Map<string | null, { frame: Frame; reading: Reading | null }>();
  const read = (frame: Frame): Reading | null => {
    const known = seen.get(frame.function);
    if (known && known.frame.file === frame.file && known.frame.module === frame.module) return known.reading;
    const reading = readFrame(frame, skipped);
    seen.set(frame.function, { frame, reading });
    return reading;
  };
  return (frames, limit, test) => {
    const places: Place[] = [];
    const installed: (Place & Reading)[] = [];
    for (const frame of frames) {
      const reading = read(frame);
      if (!reading) continue;
      const { name, scope, file, inTest, guard, installedAs } = reading;
      const place = { frame, name, scope, file, inTest, guard, installedAs };
      if (installedAs && !inTest) {
        if (places.length === 0) installed.push(place);
        continue;
      }
      if (places.length === 0 && inTest && !file.endsWith('.rb')) places.push(...outermostPackage(installed));
      if (places.push(place) >= limit || (inTest && name === test)) break;
    }
    return (places.length > 0 ? places : outermostPackage(installed)).slice(0, limit);
  };
}

/** The installed package that a test calls directly is the code under test, as under tox. Ruby's tests load theirs from the checkout. */
function outermostPackage(installed: readonly (Place & Reading)[]): Place[] {
  const called = installed.at(-1)?.installedAs;
  return installed.filter((place) => place.installedAs === called);
}

const finders = new WeakMap<ProjectConfig, PlaceFinder>();

/** The frames of the project's own code: no abort, assert, runtime or test-framework frames. */
export function projectFrames(frames: readonly Frame[], config: ProjectConfig): Frame[] {
  const find = finders.get(config) ?? createPlaceFinder(config);
  finders.set(config, find);
  return find(frames, frames.length).map((place) => place.frame);
}

/** The place as a bare `file:line` would give it. */
export function withoutFunction(place: Place): Place {
  const { frame, file } = place;
  const inTest = isTestCode(file, (frame.file ?? '').replaceAll('\\', '/'));
  return { frame, name: '', scope: file.replace(/\.\w+$/, ''), file, inTest, guard: false };
}

/** `Store.load`, or as much of it as is known. */
export function placeKey({ scope, name }: Place): string {
  return scope && name ? `${scope}.${name}` : scope || name;
}
