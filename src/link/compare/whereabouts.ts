import type { Place } from '../../fingerprint/frames.js';
import type { TestName } from '../../fingerprint/test-name.js';
import type { Traits } from '../../fingerprint/traits.js';

/** `namesake`: the same name in another suite, or another subtest of one test. */
export type TestRelation = 'same' | 'namesake' | 'different' | 'unknown';

/** `within`: one stack lacks the other's innermost frames, as when a paste is cut or a call is inlined. */
export type PlaceRelation = 'same' | 'within' | 'different' | 'unknown';

export interface Whereabouts {
  place: PlaceRelation;
  /** Both name the innermost function; otherwise only the file agrees. */
  named: boolean;
  sameFile: boolean;
  sameLine: boolean;
  /** Whether the same code called it; null if a side does not show that, or shows only a test. */
  sameCaller: boolean | null;
}

const NAME_IN_ANY_SUITE =
  /^(?:classMethod|initializationError|executionError|(?:set_?up|tear_?down|clean_?up|before|after)\w*|init|main|run|execute|test|(?:test_?)?(?:basic|simple))$/i;
const SHORTEST_SENTENCE = 3;
/** Tail calls and inlining hide up to this many callers. */
const HIDDEN_CALLERS = 2;

function spelledOut({ suite, name }: TestName): string {
  return ` ${`${suite} ${name}`
    .toLowerCase()
    .replace(/[^a-z\u0080-\uffff]+/g, ' ')
    .trim()} `;
}

function compareNames(a: TestName, b: TestName): TestRelation {
  if (a.name.toLowerCase() === b.name.toLowerCase()) {
    const agree = (x: string, y: string): boolean => !x || !y || x.toLowerCase() === y.toLowerCase();
    if (agree(a.suite, b.suite)) return agree(a.subtest, b.subtest) ? 'same' : 'namesake';
    return NAME_IN_ANY_SUITE.test(a.name) ? 'different' : 'namesake';
  }
  if (!a.name.includes(' ') && !b.name.includes(' ')) return 'different';
  // One runner prints the headings above a described test, and another does not.
  const [shorter = '', longer = ''] = [spelledOut(a), spelledOut(b)].sort((x, y) => x.length - y.length);
  const words = shorter.trim().split(' ');
  if (words.length >= SHORTEST_SENTENCE && longer.endsWith(shorter)) return 'same';
  // A parameter may be one word of the sentence.
  const changed = longer
    .trim()
    .split(' ')
    .filter((word) => !words.includes(word));
  return words.length >= 2 * SHORTEST_SENTENCE && changed.length <= 1 ? 'namesake' : 'different';
}

/** Subtests and subclasses run one function, and a suite may be named by its class or by its module. */
function inOneTestFunction(a: Traits, b: Traits): boolean {
  const [ofA, ofB] = [a, b].map(({ places, test }) =>
    places.find(({ name, inTest }) => inTest && (!name || name === test?.name)),
  );
  if (!ofA?.file || ofA.file !== ofB?.file) return false;
  return ofA.name && ofB.name ? true : ofA.frame.line === ofB.frame.line;
}

export function compareTests(a: Traits, b: Traits): TestRelation {
  if (!a.test || !b.test) return 'unknown';
  const relation = compareNames(a.test, b.test);
  if (relation === 'namesake' && inOneTestFunction(a, b)) return 'same';
  if (relation !== 'different') return relation;
  // A stack that was cut off ends in a helper, which then passes for the test.
  const calls = (caller: Traits, { name }: TestName): boolean => caller.places.some((place) => place.name === name);
  const endsIn = (cut: Traits, test: TestName): boolean => cut.places.at(-1)?.name === test.name;
  if ((endsIn(a, a.test) && calls(b, a.test)) || (endsIn(b, b.test) && calls(a, b.test))) return 'unknown';
  // A generated test has the name of its function, and then its parameters.
  const [nameA, nameB] = [a.test.name, b.test.name];
  const generated = a.places.some(
    (place) =>
      place.inTest &&
      place.name !== '' &&
      nameA.startsWith(place.name) &&
      nameB.startsWith(place.name) &&
      b.places.some((other) => other.name === place.name),
  );
  return generated ? 'namesake' : 'different';
}

function samePlace(a: Place, b: Place): boolean {
  const sameFile = a.file !== '' && a.file === b.file;
  if (!a.name || !b.name) return sameFile;
  // Debug information names an inlined method without its class.
  return a.name === b.name && (a.scope === b.scope || sameFile || (!(a.scope && b.scope) && !(a.file && b.file)));
}

function sameCaller(a: readonly Place[], b: readonly Place[]): boolean | null {
  const callers = (places: readonly Place[]): Place[] => {
    const first = places.findIndex((place) => !place.guard);
    const rest = places.slice(places[0]?.guard && first > 0 ? first : 1, HIDDEN_CALLERS + 2);
    const test = rest.findIndex((place) => place.inTest);
    return test < 0 ? rest : rest.slice(0, test);
  };
  const [ofA, ofB] = [callers(a), callers(b)];
  const [firstA, firstB] = [ofA[0], ofB[0]];
  if (!firstA || !firstB) return null;
  return ofB.some((place) => samePlace(firstA, place)) || ofA.some((place) => samePlace(firstB, place));
}

export function comparePlaces({ places: a }: Traits, { places: b }: Traits): Whereabouts {
  const [innerA, innerB] = [a[0], b[0]];
  if (!innerA || !innerB) return { place: 'unknown', named: false, sameFile: false, sameLine: false, sameCaller: null };
  const named = innerA.name !== '' && innerB.name !== '';
  const sameFile = innerA.file !== '' && innerA.file === innerB.file;
  const sameLine = sameFile && innerA.frame.line !== null && innerA.frame.line === innerB.frame.line;
  const facts = { named, sameFile, sameLine };
  if (samePlace(innerA, innerB)) return { ...facts, place: 'same', sameCaller: sameCaller(a, b) };
  for (const [deep, shallow, inner] of [
    [a, b, innerB],
    [b, a, innerA],
  ] as const) {
    const at = deep.findIndex((place) => samePlace(place, inner) && (place.name !== '' || !named));
    if (at > 0) return { ...facts, place: 'within', sameCaller: sameCaller(deep.slice(at), shallow) };
  }
  // A symbol without a file cannot be held against a file without a symbol.
  return { ...facts, place: named || (innerA.file && innerB.file) ? 'different' : 'unknown', sameCaller: null };
}

/** Whether each test was in a call to the same function, wherever inside that it happened to be. */
export function inSameCall({ places: a }: Traits, { places: b }: Traits): boolean {
  const [calledByA, calledByB] = [a, b].map((places) => places[places.findIndex((place) => place.inTest) - 1]);
  return calledByA !== undefined && calledByB !== undefined && samePlace(calledByA, calledByB);
}

/** How far each frame in the innermost one's file has moved from `b` to `a`, the innermost first. */
function shiftsOf({ places: a }: Traits, { places: b }: Traits): number[] {
  return a.flatMap((place) => {
    const line = b.find((other) => samePlace(place, other))?.frame.line;
    return place.file === a[0]?.file && line && place.frame.line ? [place.frame.line - line] : [];
  });
}

/** Whether the innermost frame is on the same line, or has moved just as far as another frame of its file. */
export function linesFit(a: Traits, b: Traits): boolean {
  const [shift = 0, ...others] = shiftsOf(a, b);
  return shift === 0 || others.includes(shift);
}

/** Whether the innermost line of `b`, moved as far as its file's other frames have, is one of `lines` of the code of `a`. */
export function landsOn(a: Traits, b: Traits, lines: readonly number[]): boolean {
  const line = b.places[0]?.frame.line;
  if (!line || comparePlaces(a, b).place !== 'same' || linesFit(a, b)) return false;
  const others = shiftsOf(a, b).slice(1);
  return (others.length > 0 ? others : [0]).some((shift) => lines.includes(line + shift));
}

/** The innermost lines differ though a frame further down the file is on its old line, so that nothing has moved. */
export function otherLineOfSameCode({ places: a }: Traits, { places: b }: Traits): boolean {
  const [lineA, lineB] = [a[0]?.frame.line, b[0]?.frame.line];
  if (!lineA || !lineB || lineA === lineB) return false;
  return a.some(
    (place) =>
      place.file === a[0]?.file &&
      (place.frame.line ?? 0) > Math.max(lineA, lineB) &&
      b.some((other) => samePlace(place, other) && other.frame.line === place.frame.line),
  );
}

/** The places from the innermost to the test's own; null if the stack does not show the test. */
export function placesWithinTest({ places, test }: Traits): Place[] | null {
  const own = places.findLastIndex(({ name, inTest }) => inTest && name === test?.name);
  return own < 0 ? null : places.slice(0, own + 1);
}
