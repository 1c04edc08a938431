import { z } from 'zod';

/** What people write instead of a key, where spelling does not tell. */
const MEANT: Readonly<Record<string, string>> = {
  regex: 'has',
  contains: 'has',
  stack: 'frames',
  backtrace: 'text',
  url: 'issue',
  ticket: 'issue',
  name: 'id',
  description: 'title',
  when: 'match',
  and: 'all',
  or: 'any',
  stdout: 'output',
  stderr: 'output',
  exception: 'type',
};

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (const [i, letter] of [...a].entries()) {
    const next = [i + 1];
    for (const [j, other] of [...b].entries()) {
      next.push(Math.min((row[j] ?? 0) + Number(letter !== other), (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}

function adviceFor(key: string, known: string[]): string {
  const distanceTo = (other: string): number => editDistance(key.slice(0, 40).toLowerCase(), other);
  const [nearest = ''] = known.toSorted((a, b) => distanceTo(a) - distanceTo(b));
  const meant = distanceTo(nearest) <= (key.length > 4 ? 2 : 1) ? nearest : MEANT[key];
  if (meant && known.includes(meant)) return `unknown key "${key}": did you mean "${meant}"?`;
  return `unknown key "${key}": the keys here are ${known.join(', ')}`;
}

/** A mapping that refuses other keys. Its message has one line for each of them. */
export function mapping<Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => adviceFor(key.replaceAll('\n', ' '), Object.keys(shape))).join('\n')
        : undefined,
  });
}

export const text = z.string().min(1);

/** The reader hands every number over as it was written, so that `25.10` stays apart from `25.1`. */
export function numeric(pattern: RegExp, expected: string): z.ZodString {
  return z.string().regex(pattern, { error: ({ input }) => `"${input}" is not ${expected}` });
}

export function oneOrMore<Item extends z.ZodType>(item: Item): z.ZodUnion<[Item, z.ZodArray<Item>]> {
  return z.union([item, z.array(item).min(1)]);
}
