import { type AST, RegExpParser, visitRegExpAST } from '@eslint-community/regexpp';
import { messageOf } from '../../model/errors.js';
import { escapeRegExp } from '../../model/text.js';
import { PLACEHOLDER } from '../patterns.js';
import type { Name, Pattern } from '../rule.js';
import { riskyLoops } from './backtracking.js';
import type { WrittenPattern } from './condition-schema.js';
import { needlesOfRegex, needlesOfText } from './needles.js';
import type { Place } from './problems.js';

/** What compiling a part of a rule needs from around it. */
export interface Surroundings {
  /** The values that enclosing captures give, each with a regular expression for what it can be. */
  captured: ReadonlyMap<string, string>;
  /** Repeated groups, to be checked for backtracking once the file is compiled. */
  loops: { loop: string; ignoreCase: boolean; place: Place }[];
}

/** Stands in for a captured value while a pattern is studied. */
const STAND_IN = '\ue000';
const FOREIGN_SYNTAX: [RegExp, string][] = [
  [/\(\?[a-z]*i[a-z]*[):]/, 'write "ignore-case: true" beside it instead of (?i)'],
  [/\(\?P</, 'name a group with (?<name>…), without the P'],
  [/(?<!\\)\\[AZz]/, 'use ^ and $ instead of \\A and \\Z'],
  [/\[:(?:alpha|alnum|digit|space|upper|lower|xdigit|punct):\]/, 'use \\d, \\w, \\s or a range instead of [:class:]'],
];

/** Null, and an error at `place`, if it is no regular expression. */
export function parseRegex(
  source: string,
  ignoreCase: boolean,
  place: Place,
  around: Surroundings,
): AST.Pattern | null {
  const foreign = FOREIGN_SYNTAX.find(([syntax]) => syntax.test(source));
  try {
    if (foreign) throw new Error(foreign[1]);
    // Later syntax would load on one supported Node version and not on another.
    const tree = new RegExpParser({ ecmaVersion: 2023 }).parsePattern(source);
    for (const loop of riskyLoops(tree)) around.loops.push({ loop, ignoreCase, place });
    return tree;
  } catch (error) {
    const cause = messageOf(error).replace(/^Invalid regular expression: .*: /s, '');
    place.error(`bad regular expression /${source}/: ${cause}${foreign ? '' : '; escape a literal sign with "\\"'}`);
    return null;
  }
}

function readPattern(written: WrittenPattern, place: Place): Pattern {
  if (typeof written === 'string') return { source: written };
  if ((written.regex === undefined) === (written.text === undefined)) place.error('give either "regex" or "text"');
  return {
    source: written.regex ?? written.text ?? '?',
    ...(written.regex !== undefined && { regex: true }),
    ...(written['ignore-case'] && { ignoreCase: true }),
  };
}

/** Outside a capture, `${HOME}` is only text. */
function usesOf({ source }: Pattern, place: Place, { captured }: Surroundings): string[] {
  if (captured.size === 0) return [];
  const names = [...new Set([...source.matchAll(PLACEHOLDER)].map(([, name = '']) => name))];
  for (const name of names.filter((used) => !captured.has(used))) {
    place.error(`nothing captures "${name}": the values here are ${[...captured.keys()].join(', ')}`);
  }
  return names;
}

function study(pattern: Pattern, place: Place, around: Surroundings): AST.Pattern | null {
  const uses = usesOf(pattern, place, around);
  if (uses.length > 0) pattern.uses = uses;
  const source = uses.length > 0 ? pattern.source.replace(PLACEHOLDER, STAND_IN) : pattern.source;
  return pattern.regex ? parseRegex(source, pattern.ignoreCase === true, place, around) : null;
}

export function compilePattern(written: WrittenPattern, place: Place, around: Surroundings): Pattern {
  const pattern = readPattern(written, place);
  study(pattern, place, around);
  return pattern;
}

export function compileName(written: WrittenPattern, place: Place, around: Surroundings): Name {
  const pattern = compilePattern(written, place, around);
  if (pattern.uses) place.error('a captured value cannot stand in a name: use it in a message, trace, output or log');
  if (pattern.regex) return pattern;
  if (!pattern.ignoreCase) return pattern.source;
  return { source: `^${pattern.source.split('*').map(escapeRegExp).join('.*')}$`, regex: true, ignoreCase: true };
}

/** A regular expression for the lines that the pattern could match, whatever was captured. */
function loosen({ source, regex }: Pattern, { captured }: Surroundings): string | undefined {
  // Where a value must be absent, widening it would narrow the whole.
  if (regex && /\(\?<?!/.test(source)) return undefined;
  const parts = source.split(PLACEHOLDER);
  return parts
    .map((part, index) => (index % 2 ? `(?:${captured.get(part)})` : regex ? part : escapeRegExp(part)))
    .join('');
}

/** For a pattern on one line, of a log or an error. Adds what lets the lines that cannot match be skipped. */
export function compileLinePattern(written: WrittenPattern, place: Place, around: Surroundings): Pattern {
  const pattern = readPattern(written, place);
  if (pattern.source.includes('\n')) place.error('this pattern matches within one line: give several as a list');
  const tree = study(pattern, place, around);
  const plain = pattern.uses ? pattern.source.replace(PLACEHOLDER, STAND_IN) : pattern.source;
  const needles = tree ? needlesOfRegex(tree) : needlesOfText(plain);
  if (needles) pattern.needles = needles;
  if (!pattern.uses) return pattern;
  pattern.loose = loosen(pattern, around);
  const firstAt = plain.indexOf(STAND_IN);
  const [only, other] = tree?.alternatives ?? [];
  const certain =
    !tree || (!other && only?.elements.some(({ type, start }) => type === 'Character' && start === firstAt));
  if (certain && !pattern.ignoreCase) pattern.requires = pattern.uses[0];
  return pattern;
}

/** The named groups of a capture, each with a regular expression for what it can hold. */
export function groupsOf({ source }: Pattern, { captured }: Surroundings): Map<string, string> {
  const groups = new Map<string, string>();
  try {
    const widened = source.replace(PLACEHOLDER, (whole, name: string) =>
      captured.has(name) ? `(?:${captured.get(name)})` : whole,
    );
    visitRegExpAST(new RegExpParser().parsePattern(widened), {
      onCapturingGroupEnter({ name, alternatives }) {
        const inner = alternatives.map(({ raw }) => raw).join('|');
        // What looks around itself, or holds a group, means something else in another pattern.
        if (name) groups.set(name, /\((?!\?:)|(?<!\[)\^|\$|\\[bBk1-9]/.test(inner) ? '.+' : inner);
      },
    });
  } catch {
    // The pattern's own error has been reported.
  }
  return groups;
}
