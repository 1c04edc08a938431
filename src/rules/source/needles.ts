import type { AST } from '@eslint-community/regexpp';

const NEEDLE_CHARS = 48;

/** Logs are searched before they are decoded, where only ASCII is the same in every encoding. */
export function needlesOfText(text: string): string[] | null {
  const [longest] = text.split(/[^ -~]+/).sort((a, b) => b.length - a.length);
  return longest ? [longest.slice(0, NEEDLE_CHARS).toLowerCase()] : null;
}

function shortest(needles: string[]): number {
  return Math.min(...needles.map(({ length }) => length));
}

/** The choice that rules out the most lines. */
function best(choices: (string[] | null)[]): string[] | null {
  const [first] = choices.filter((choice) => choice !== null).sort((a, b) => shortest(b) - shortest(a));
  return first ?? null;
}

function ofElement(element: AST.Element): string[] | null {
  if (element.type === 'Character') return needlesOfText(String.fromCharCode(element.value));
  if (element.type === 'Quantifier') return element.min > 0 ? ofElement(element.element) : null;
  return element.type === 'Group' || element.type === 'CapturingGroup' ? needlesOfRegex(element) : null;
}

function ofSequence({ elements }: AST.Alternative): string[] | null {
  const literal = elements.map((element) => (element.type === 'Character' ? String.fromCharCode(element.value) : '\n'));
  return best([needlesOfText(literal.join('')), ...elements.map(ofElement)]);
}

/** Lower-case strings of which every match holds one; null if there are none. */
export function needlesOfRegex({ alternatives }: { alternatives: AST.Alternative[] }): string[] | null {
  const each = alternatives.map(ofSequence);
  if (each.includes(null)) return null;
  return [...new Set(each.flatMap((choice) => choice ?? []))];
}
