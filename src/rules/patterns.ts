import { createRequire } from 'node:module';
import { clip, escapeRegExp } from '../model/text.js';
import type { Name, Pattern } from './rule.js';

export const PLACEHOLDER = /\$\{([A-Za-z_]\w*)\}/g;

/** Captured values by name. */
export type Values = Readonly<Record<string, string>>;

/** The answer of a regular expression that was stopped at its time limit. */
export const TOO_SLOW = Symbol('too slow');

/**
 * Even `a.*b.*c` takes minutes on a long enough line, but timing a search costs more than most searches. These are the
 * longest texts that go untimed, by the number of repeats such as `.*` in the pattern.
 */
const UNTIMED_CHARS = [4096, 4096, 1000, 400, 200, 100];
const WIDE_REPEAT = /(?:(?<!\\)\.|\])(?:[*+]|\{\d+,\})/g;
const NAME_CHARS = 1000;
const REGEX_LIMIT_MS = 2000;
const EXCERPT_CHARS = 240;

interface Compiled {
  regex: RegExp;
  untimedChars: number;
  /** It has run out of time once, and is not tried on a long text again. */
  stopped: boolean;
}

const compiled = new WeakMap<Pattern, Compiled>();

function compile(pattern: Pattern): Compiled {
  let known = compiled.get(pattern);
  if (!known) {
    const { source, regex, ignoreCase } = pattern;
    const repeats = regex && /[*+]|\{\d+,\}/.test(source);
    known = {
      regex: new RegExp(regex ? source : escapeRegExp(source), ignoreCase ? 'gim' : 'gm'),
      untimedChars: repeats ? (UNTIMED_CHARS[source.match(WIDE_REPEAT)?.length ?? 0] ?? 0) : Infinity,
      stopped: false,
    };
    compiled.set(pattern, known);
  }
  return known;
}

let timer: ((work: () => unknown) => unknown) | undefined;

/** Only a script's timeout can interrupt a regular expression. */
function createTimer(): (work: () => unknown) => unknown {
  const vm: typeof import('node:vm') = createRequire(import.meta.url)('node:vm');
  const context = vm.createContext({});
  const script = new vm.Script('work()');
  return (work) => script.runInContext(Object.assign(context, { work }), { timeout: REGEX_LIMIT_MS });
}

function timed<T>(known: Compiled, work: () => T): T | typeof TOO_SLOW {
  if (known.stopped) return TOO_SLOW;
  try {
    timer ??= createTimer();
    return timer(work) as T;
  } catch (error) {
    // The timeout's error comes from the script's realm, so it is no instance of our Error.
    const timedOut = (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    if (!timedOut && !(error instanceof RangeError)) throw error;
    known.stopped = true;
    return TOO_SLOW;
  }
}

/** Where the pattern first matches, or -1. */
export function search(pattern: Pattern, text: string): number | typeof TOO_SLOW {
  if (!pattern.regex && !pattern.ignoreCase) return text.indexOf(pattern.source);
  const known = compile(pattern);
  return text.length <= known.untimedChars ? text.search(known.regex) : timed(known, () => text.search(known.regex));
}

export function matchesIn(pattern: Pattern, text: string): RegExpExecArray[] | typeof TOO_SLOW {
  const known = compile(pattern);
  const work = (): RegExpExecArray[] => [...text.matchAll(known.regex)];
  return text.length <= known.untimedChars ? work() : timed(known, work);
}

/** A name is cut short instead of timed, so that the answer is always yes or no. */
export function isInName(pattern: Pattern, name: string): boolean {
  return name.slice(0, NAME_CHARS).search(compile(pattern).regex) !== -1;
}

/** The pattern with captured values in place of their names. They are matched literally. */
export function bind(pattern: Pattern, values: Values): Pattern {
  if (!pattern.uses) return pattern;
  const source = pattern.source.replace(PLACEHOLDER, (whole, name: string) => {
    const value = pattern.uses?.includes(name) ? values[name] : undefined;
    if (value === undefined) return whole;
    return pattern.regex ? `(?:${escapeRegExp(value)})` : value;
  });
  return { source, regex: pattern.regex, ignoreCase: pattern.ignoreCase };
}

/** The line of `text` that holds `index`, cut to the part around it. */
export function excerpt(text: string, index: number): string {
  const lineStart = index === 0 ? 0 : text.lastIndexOf('\n', index - 1) + 1;
  const start = index - lineStart > EXCERPT_CHARS / 2 ? index - EXCERPT_CHARS / 4 : lineStart;
  const [line = ''] = text.slice(start, start + EXCERPT_CHARS + 1).split('\n', 1);
  return clip(`${start > lineStart ? '…' : ''}${line.trim()}`, EXCERPT_CHARS);
}

/** As messages show it: `"text"` or `/regex/`. */
export function showPattern(pattern: Name): string {
  if (typeof pattern === 'string') return pattern;
  return pattern.regex ? `/${pattern.source}/${pattern.ignoreCase ? 'i' : ''}` : `"${pattern.source}"`;
}

export function tooSlow(pattern: Pattern): string {
  return `${showPattern(pattern)} was stopped after ${REGEX_LIMIT_MS / 1000} s`;
}
