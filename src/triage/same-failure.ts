import type { Failure } from '../model/failure.js';

export function mergeSightings(failures: readonly Failure[]): Failure[] {
  return [...failures];
}
