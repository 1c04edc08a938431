import { isStock } from '../../fingerprint/vocabulary.js';
import fitted from './fitted.json' with { type: 'json' };

const WEIGHTS = new Map([
  ...fitted.commonWords.split(' ').map((word) => [word, 0.6] as const),
  ...fitted.commonestWords.split(' ').map((word) => [word, 0.25] as const),
]);

/** Words of less weight could be said of any failure. */
export const TELLING_WEIGHT = 2;

/** How much the words say of a cause: 1 for each that is a project's own, less for those that many projects print. */
export function weightOf(words: readonly string[]): number {
  let weight = 0;
  for (const word of new Set(words)) weight += isStock(word) ? 0 : (WEIGHTS.get(word) ?? 1);
  return weight;
}
