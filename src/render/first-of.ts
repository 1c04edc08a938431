import { count } from '../model/text.js';

/** A line for each of the first `max` items, and one that counts the rest. */
export function firstOf<Item>(items: readonly Item[], max: number, render: (item: Item) => string): string[] {
  if (items.length <= max + 1) return items.map(render);
  return [...items.slice(0, max).map(render), `and ${count(items.length - max, 'more', 'more')}`];
}
