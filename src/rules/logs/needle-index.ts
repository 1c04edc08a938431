import { escapeRegExp } from '../../model/text.js';

/**
 * Finds, in one search of a line, the items whose needles it holds. Asking each item in turn would make the cost of a
 * line grow with the number of rules.
 */
export function indexByNeedle<T extends { needles: readonly string[] | null }>(
  items: readonly T[],
): (line: string) => Iterable<T> {
  const always = items.filter(({ needles }) => needles === null);
  const needles = [...new Set(items.flatMap((item) => item.needles ?? []))].sort((a, b) => b.length - a.length);
  if (needles.length === 0) return () => always;
  // At one position the search reports only the longest needle, which stands for those that it begins with.
  const owners = new Map(
    needles.map((needle) => [needle, items.filter((item) => item.needles?.some((own) => needle.startsWith(own)))]),
  );
  const anyNeedle = new RegExp(needles.map(escapeRegExp).join('|'), 'gi');
  return (line) => {
    anyNeedle.lastIndex = 0;
    let match = anyNeedle.exec(line);
    if (!match) return always;
    const found = new Set(always);
    for (; match; match = anyNeedle.exec(line)) {
      for (const item of owners.get(match[0].toLowerCase()) ?? []) found.add(item);
      anyNeedle.lastIndex = match.index + 1;
    }
    return found;
  };
}
