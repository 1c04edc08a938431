import { UsageError } from '../../model/errors.js';
import type { IdentifiedFailure } from '../../model/failure.js';
import { clip, firstLine } from '../../model/text.js';

const LISTED = 10;

export function nameOfFailure({ test, evidence, source, message }: IdentifiedFailure): string {
  return `${test ?? evidence?.path ?? source}: ${clip(firstLine(message), 200)}`;
}

/** The failures whose fingerprint, test, message, signature or file holds `wanted`; all of them without it. */
export function chooseFailures(
  failures: readonly IdentifiedFailure[],
  wanted: string | undefined,
): IdentifiedFailure[] {
  if (failures.length === 0) {
    throw new UsageError('no failure was found. Name the folder with the reports, logs or cores of a failed run.');
  }
  const chosen = failures.filter(({ fingerprint, test, message, signature, evidence }) =>
    [fingerprint, test, message, signature, evidence?.path].some((text) => text?.includes(wanted ?? '')),
  );
  if (chosen.length > 0) return chosen;
  const listed = failures.slice(0, LISTED).map((failure) => `\n  ${failure.fingerprint} ${nameOfFailure(failure)}`);
  throw new UsageError(`--failure "${wanted}" fits no failure. Give a part of one of these:${listed.join('')}`);
}
