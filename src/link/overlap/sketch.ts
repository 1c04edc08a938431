import { namesProblem } from '../../evidence/logs/likeliest.js';
import { withoutPackages } from '../../fingerprint/gist.js';
import { maskNoise } from '../../fingerprint/noise.js';
import type { Traits } from '../../fingerprint/traits.js';
import { wordsOf } from '../../fingerprint/vocabulary.js';
import type { Failure } from '../../model/failure.js';
import type { Frame } from '../../model/frame.js';
import { baseName } from '../../model/text.js';
import { placesWithinTest } from '../compare/whereabouts.js';
import { kindOfLine } from './line-kinds.js';
import { weightOf } from './word-weight.js';

/** A masked word where it stands. */
export interface Term {
  word: string;
  weight: number;
  /** The word with each of its neighbours, or alone if it has none. */
  phrases: string[];
}

export interface Sentence {
  terms: Term[];
  role: 'message' | 'complaint' | 'other' | 'chatter';
}

/**
 * What the text around a failure holds. Which line a reader takes for the cause depends on how the text was cut and
 * prefixed; two cuts of one failure still have the same sentences and names.
 */
export interface Sketch {
  /** The words of the lines that a reader took for the cause: all together, and line by line. */
  gist: Term[];
  stated: Term[][];
  sentences: Sentence[];
  /** Every word of the sentences, and every two that follow each other. */
  phrases: Set<string>;
  /** Every identifier, as printed. */
  names: Set<string>;
  /** The project's functions and files, the latter without their extension. */
  calls: Set<string>;
  files: Set<string>;
  /** What is named like a test, or like a class or file of tests. */
  tests: Set<string>;
}

/** What a reader says where the text states no cause. */
const OUR_OWN_WORDS = /^The test (?:step failed|started and never ended|timed out$)/;
const MAX_LINES = { message: 12, trace: 150, output: 40 };
const MAX_LINE_LENGTH = 600;
/** A structured logger writes the line breaks of a stack as `\n`. */
const LINE_BREAK = /\n|(?:\\r)?\\n(?=\s|\\t|[A-Z])/;
const IDENTIFIER = /[A-Za-z_][\w-]*/g;
/** A machine's folders, such as `/root` and `/build`, are named like functions. */
const FOLDERS = /(?<![\w.@+~/-])[\w.@+~/-]*\/(?=[\w-]+\.\w)/g;
const FILE =
  /(?<![\w-])([\w-]+)\.(?:java|kt|scala|cs|go|rs|pyx?|rb|[cm]?[jt]sx?|cc|cpp|cxx|[ch]|hh|hpp|tcl|bats|sh|exs?|php)\b/g;
const CALL =
  /\b([A-Za-z_]\w{2,})(?:\$[\w$]*|\.func[\d.]+)?(?: ?\(|\+0x)|\bin [`']?(?:block (?:\(\d levels\) )?in )?([A-Za-z_]\w+)'?(?: \S+)?$|::(\w+)$|<(\w+)>[bd]__/;
/** A folder is left out, since temporary ones are named after tests and then numbered. */
const TEST =
  /(?<![\w-])(?:(?:_?test(?:[_-][\w-]+|[A-Z]\w+)|Test_?[A-Z]\w+|should[A-Z]\w+)(?![\w/\\-])|[\w-]+[_.](?:tests?|spec)(?=\.\w)|[A-Z]\w+(?:Tests?|Spec|IT|ITCase|Suite)\b)/g;

function tidy(lines: readonly string[]): string[] {
  return lines.map((line) => line.trim().slice(0, MAX_LINE_LENGTH)).filter(Boolean);
}

function addNames({ names }: Sketch, line: string): void {
  for (const name of line.replace(FOLDERS, '').match(IDENTIFIER) ?? []) {
    names.add(name);
    if (name.includes('-')) for (const part of name.split('-')) names.add(part);
  }
}

function termsOf(words: readonly string[]): Term[] {
  const pairs = words.slice(1).map((word, at) => `${words[at]} ${word}`);
  return words.map((word, at) => ({
    word,
    weight: weightOf([word]),
    phrases: pairs.length > 0 ? pairs.slice(Math.max(0, at - 1), at + 1) : [word],
  }));
}

function addSentence(sketch: Sketch, terms: Term[], role: Sentence['role']): void {
  sketch.sentences.push({ terms, role });
  for (const { word, phrases } of terms) for (const phrase of [word, ...phrases]) sketch.phrases.add(phrase);
}

/** The frames outside the test's own are those of its rules and its runner, which every test of a project has. */
function dropHarness({ calls, files }: Sketch, { frames }: Failure, traits: Traits): void {
  const own = placesWithinTest(traits)?.at(-1);
  const outside = own ? frames.indexOf(own.frame) + 1 : 0;
  if (outside === 0) return;
  const namesIn = (some: readonly Frame[]): string[] =>
    some.flatMap((frame) => `${frame.function} ${baseName(frame.file ?? '')}`.match(IDENTIFIER) ?? []);
  const inner = new Set(namesIn(frames.slice(0, outside)));
  for (const name of namesIn(frames.slice(outside, MAX_LINES.trace))) {
    if (inner.has(name)) continue;
    calls.delete(name);
    files.delete(name);
  }
}

export function sketchOf(failure: Failure, traits: Traits, masks: readonly RegExp[]): Sketch {
  const { trace, output, surroundings = '' } = failure;
  const silent = OUR_OWN_WORDS.test(failure.message);
  const message = silent ? '' : failure.message;
  const termsIn = (line: string): Term[] => termsOf(wordsOf(withoutPackages(maskNoise(line, masks))));
  const messageLines = tidy(message.split(LINE_BREAK, MAX_LINES.message));
  const lines = new Set([
    ...messageLines,
    ...tidy(trace.split(LINE_BREAK, MAX_LINES.trace)),
    ...tidy(surroundings.split(LINE_BREAK)),
    ...tidy(
      output
        .slice(-MAX_LINES.output * MAX_LINE_LENGTH)
        .split(LINE_BREAK)
        .slice(-MAX_LINES.output),
    ),
  ]);
  const sketch: Sketch = {
    gist: silent ? [] : termsOf(wordsOf(traits.gist)),
    stated: silent ? [] : traits.stated.map(termsIn),
    sentences: [],
    phrases: new Set(),
    names: new Set(),
    calls: new Set(),
    files: new Set(),
    tests: new Set(),
  };
  for (const line of lines) {
    const kind = line === messageLines[0] ? 'text' : kindOfLine(line);
    const inMessage = messageLines.includes(line);
    if (kind === 'passed' && !inMessage) continue;
    addNames(sketch, line);
    if (kind === 'foreign') continue;
    if (kind !== 'chatter' || inMessage) {
      for (const [name] of line.matchAll(TEST)) sketch.tests.add(name);
      for (const [, name = ''] of line.matchAll(FILE)) sketch.files.add(name);
    }
    if ((kind === 'source' || kind === 'furniture') && !inMessage) continue;
    if (kind === 'frame') {
      const name = CALL.exec(line)?.slice(1).find(Boolean);
      if (name) sketch.calls.add(name);
      continue;
    }
    const role = inMessage ? 'message' : kind === 'chatter' ? kind : namesProblem(line) ? 'complaint' : 'other';
    addSentence(sketch, termsIn(line), role);
  }
  dropHarness(sketch, failure, traits);
  return sketch;
}
