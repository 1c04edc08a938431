import { createRequire } from 'node:module';
import { codeOf } from '../model/errors.js';
import { clip, escapeRegExp } from '../model/text.js';
import type { Name, Pattern } from './rule.js';

export const PLACEHOLDER = /\$\{([A-Za-z_]\w*)\}/g;

/** Captured values by name. */
export type Values = Readonly<Record<string, string>>;

/** The answer of a regular expression that was stopped at its time limit. */
export const TOO_SLOW = Symbol('too slow');

/** Even `a.*b.*c` takes minutes on a long enough line, so on texts longer than this a search is timed. */
const UNTIMED_CHARS = 4096;
export const REGEX_LIMIT_MS = 2000;
const EXCERPT_CHARS = 240;

const compiled = new WeakMap<Pattern, RegExp>();
const stopped = new WeakSet<Pattern>();

function regexOf(pattern: Pattern): RegExp {
  let regex = compiled.get(pattern);
  if (!regex) {
    regex = new RegExp(
      pattern.regex ? pattern.source : escapeRegExp(pattern.source),
      pattern.ignoreCase ? 'gim' : 'gm',
    );
    compiled.set(pattern, regex);
  }
  regex.lastIndex = 0;
  return regex;
}

let timer: ((work: () => unknown) => unknown) | undefined;

/** Only a script's timeout can interrupt a regular expression. */
function createTimer(): (work: () => unknown) => unknown {
  const vm: typeof import('node:vm') = createRequire(import.meta.url)('node:vm');
  const context = vm.createContext({});
  const script = new vm.Script('work()');
  return (work) => script.runInContext(Object.assign(context, { work }), { timeout: REGEX_LIMIT_MS });
}

function timed<T>(pattern: Pattern, text: string, work: () => T): T | typeof TOO_SLOW {
  if (text.length <= UNTIMED_CHARS || !pattern.regex || !/[*+{]/.test(pattern.source)) return work();
  if (stopped.has(pattern)) return TOO_SLOW;
  try {
    timer ??= createTimer();
    return timer(work) as T;
  } catch (error) {
    // The timeout's error comes from the script's realm, so it is no instance of our Error.
    const code = codeOf(error) ?? (error as { code?: string }).code;
    if (code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT' && !(error instanceof RangeError)) throw error;
    stopped.add(pattern);
    return TOO_SLOW;
  }
}

/** Where the pattern first matches, or -1. */
export function search(pattern: Pattern, text: string): number | typeof TOO_SLOW {
  if (!pattern.regex && !pattern.ignoreCase) return text.indexOf(pattern.source);
  if (text.length <= UNTIMED_CHARS) return text.search(regexOf(pattern));
  return timed(pattern, text, () => text.search(regexOf(pattern)));
}

export function matchesIn(pattern: Pattern, text: string): RegExpExecArray[] | typeof TOO_SLOW {
  return timed(pattern, text, () => [...text.matchAll(regexOf(pattern))]);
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
