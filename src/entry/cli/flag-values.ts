import { InvalidArgumentError } from 'commander';

/** A parser for a flag that repeats. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** A parser for a flag that repeats, or takes a list with commas, of the given words. */
export function someOf<Word extends string>(words: readonly Word[]): (value: string, earlier?: Word[]) => Word[] {
  return (value, earlier = []) => [
    ...earlier,
    ...value.split(',').map((given) => {
      const word = words.find((known) => known === given.trim().toLowerCase());
      if (!word) throw new InvalidArgumentError(`Write some of: ${words.join(', ')}.`);
      return word;
    }),
  ];
}

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Write a whole number above 0.');
  return Number(value);
}
