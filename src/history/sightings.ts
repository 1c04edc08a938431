import { isFromFork, type JobRecord, type StoredFailure, timeOf } from './record.js';

/** One cause in one job's report. */
export interface Sighting {
  record: JobRecord;
  /** Fallout comes last. */
  failures: [StoredFailure, ...StoredFailure[]];
}

/** Oldest first; reports that name no run come before all others. */
export function inOrderOfTime(records: readonly JobRecord[]): JobRecord[] {
  return records
    .map((record) => ({ record, time: timeOf(record) ?? 0 }))
    .sort(
      (a, b) =>
        a.time - b.time ||
        (a.record.run?.attempt ?? 0) - (b.record.run?.attempt ?? 0) ||
        (a.record.id < b.record.id ? -1 : 1),
    )
    .map(({ record }) => record);
}

/**
 * The sightings of each cause, oldest first. A cause is named by its fingerprint until somebody writes a rule for it,
 * and its earlier sightings then move to that rule.
 */
export function sightingsByCause(records: readonly JobRecord[]): Map<string, Sighting[]> {
  const failed = inOrderOfTime(records.filter(({ failures }) => failures.length));
  const latestName = new Map<string, string>();
  for (const { failures } of failed.filter((record) => !isFromFork(record))) {
    for (const failure of failures) if (!failure.fallout) latestName.set(failure.fingerprint, failure.cause);
  }

  const causes = new Map<string, Sighting[]>();
  for (const record of failed) {
    const { failures } = record;
    for (const failure of failures.toSorted((a, b) => Number(a.fallout) - Number(b.fallout))) {
      const name = latestName.get(failure.cause) ?? failure.cause;
      const sightings = causes.get(name) ?? [];
      causes.set(name, sightings);
      const last = sightings.at(-1);
      if (last?.record === record) last.failures.push(failure);
      else sightings.push({ record, failures: [failure] });
    }
  }
  return causes;
}
