import type { Failure } from '../../model/failure.js';
import type { Frame } from '../../model/frame.js';
import { baseName, firstLine } from '../../model/text.js';
import { NO_DETAIL } from '../../traces/trace.js';

const MAX_NAME_LENGTH = 2000;
/** Failures of one test, or of tests named alike, that a new one is compared with. */
const MAX_COMPARED = 50;
const MAX_NAMED_ALIKE = 1000;

function wordsOf(text: string): string[] {
  return (
    text
      .slice(0, MAX_NAME_LENGTH)
      .replace(/\.(?:py|[cm]?[jt]sx?)\b/g, '')
      .match(/[\p{L}\p{N}_]+/gu) ?? []
  );
}

/** The test's own name and its parameters, which every tool gives, whatever it puts before them. */
function ownName(test: string): string {
  const name = test.slice(0, MAX_NAME_LENGTH);
  const parameters = name.search(/[[(]|\/\d+$/);
  const split = parameters > 0 && !/ [›>] /.test(name.slice(parameters)) ? parameters : name.length;
  return [wordsOf(name.slice(0, split)).at(-1), ...wordsOf(name.slice(split))].join(' ');
}

function sameWords(a: readonly string[], b: readonly string[]): boolean {
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  let matched = 0;
  for (let at = 0; at < longer.length && at - matched <= longer.length - shorter.length; at++) {
    if (longer[at] === shorter[matched]) matched++;
  }
  return matched === shorter.length && shorter.at(-1) === longer.at(-1);
}

/**
 * Finds things by their test's name, in any tool's spelling of it: `tests/a.py::Store::test_x` is
 * `tests.a.Store.test_x` and `Store.test_x`, but not `Shelf.test_x`.
 */
export class TestIndex<T> {
  private readonly byOwnName = new Map<string, { test: string; words: string[]; item: T }[]>();
  private readonly byName = new Map<string, T[]>();

  add(test: string, item: T): void {
    const [key, entry] = [ownName(test), { test, words: wordsOf(test), item }];
    const alike = this.byOwnName.get(key);
    if (!alike) this.byOwnName.set(key, [entry]);
    else if (alike.length < MAX_NAMED_ALIKE) alike.push(entry);
    if (!this.byName.get(test)?.push(item)) this.byName.set(test, [item]);
  }

  /** Those with this very name come first. */
  find(test: string): T[] {
    const found = (this.byName.get(test) ?? []).slice(-MAX_COMPARED);
    const words = wordsOf(test);
    for (const other of this.byOwnName.get(ownName(test)) ?? []) {
      if (other.test !== test && sameWords(other.words, words) && found.push(other.item) > MAX_COMPARED) break;
    }
    return found;
  }
}

export function lacksDetail({ message, frames }: Pick<Failure, 'message' | 'frames'>): boolean {
  return message === NO_DETAIL && frames.length === 0;
}

/** Without the class's package, which some reporters leave out, and the dots of a line that was cut. */
export function statementOf({ message }: Pick<Failure, 'message'>): string {
  return firstLine(message)
    .replace(/^(?:\w+\.)+(?=\w+(?::|$))/, '')
    .replace(/\s+/g, ' ');
}

export function sameStatement(a: Pick<Failure, 'message'>, b: Pick<Failure, 'message'>): boolean {
  const [shorter = '', longer = ''] = [statementOf(a), statementOf(b)].sort((x, y) => x.length - y.length);
  return shorter === longer || (/\.\.\.$/.test(shorter) && longer.startsWith(shorter.slice(0, -3)));
}

function samePlace(a: Frame, b: Frame): boolean {
  return a.line === b.line && (!a.file || !b.file || baseName(a.file) === baseName(b.file));
}

/** Whether nothing shows them to be different failures: another exception, or another place. */
export function compatible(a: Failure, b: Failure): boolean {
  const [first, second] = [a, b].map(({ type }) =>
    type?.slice(type.lastIndexOf('.') + 1).replace(/(?:Exception|Error)$/, ''),
  );
  if (first && second && first !== second) return false;
  const [fewer = [], more = []] = [a, b]
    .map(({ frames }) => frames.filter(({ line }) => line !== null))
    .sort((x, y) => x.length - y.length);
  return fewer.slice(0, 3).every((frame) => more.length === 0 || more.some((other) => samePlace(frame, other)));
}
