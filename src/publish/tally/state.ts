import { z } from 'zod';
import { FACETS, type Sighting, type Tally, type Totals } from '../../model/tally.js';
import { addSighting, NO_TOTALS } from './totals.js';

const RECENT_KEPT = 50;
const KEYS_A_BATCH = 100;
const BATCHES_KEPT = 10;

const EMPTY_TALLY: Tally = { recent: [], older: NO_TOTALS, counted: [], forgottenUntil: 0 };

const text = z.string();
const time = z.int().min(0).max(1e11);
const run = { runId: text, attempt: z.int(), time, url: text.nullable(), commit: text.nullable() };
const tallySchema = z.object({
  recent: z.array(z.object({ key: text, ...run, firm: z.boolean(), facets: z.record(z.enum(FACETS), z.array(text)) })),
  older: z.object({
    count: z.int(),
    first: time,
    last: time,
    hours: z.array(z.tuple([z.int(), z.int()])),
    facets: z.record(z.enum(FACETS), z.object({ counts: z.array(z.tuple([text, z.int()])), more: z.boolean() })),
    runs: z.array(
      z.object({ ...run, branch: text.nullable(), job: text.nullable(), jobCount: z.int(), firmKey: text.nullable() }),
    ),
  }),
  counted: z.array(z.object({ keys: z.array(text), latest: time })),
  forgottenUntil: time,
}) satisfies z.ZodType<Tally>;

export function parseTally(data: unknown): Tally | null {
  return tallySchema.safeParse(data).data ?? null;
}

/** Moves the oldest recent sightings into the totals, until `keep` are left. */
export function foldTally(tally: Tally, keep = RECENT_KEPT): Tally {
  const folded = tally.recent.slice(0, Math.max(0, tally.recent.length - keep));
  const counted = tally.counted.map(({ keys, latest }) => ({ keys: [...keys], latest }));
  for (const { key, time } of folded) {
    const batch = counted.at(-1);
    if (batch && batch.keys.length < KEYS_A_BATCH) {
      batch.keys.push(key);
      batch.latest = Math.max(batch.latest, time);
    } else counted.push({ keys: [key], latest: time });
  }
  const forgotten = counted.splice(0, Math.max(0, counted.length - BATCHES_KEPT));
  return {
    recent: tally.recent.slice(folded.length),
    older: folded.reduce(addSighting, tally.older),
    counted,
    forgottenUntil: Math.max(tally.forgottenUntil, ...forgotten.map(({ latest }) => latest)),
  };
}

/**
 * Everything in `copies` and `sightings`, each counted once. Copies of one tally differ only in how far they have
 * got, so the furthest totals hold the others'. Where copies tie, the first wins.
 */
export function mergeTallies(copies: readonly Tally[], sightings: readonly Sighting[]): Tally {
  const furthest = copies.reduce((best, copy) => (copy.older.count > best.older.count ? copy : best), EMPTY_TALLY);
  const counted = new Set(furthest.counted.flatMap(({ keys }) => keys));
  const stillRecent = new Set(furthest.recent.map(({ key }) => key));
  const recent: Sighting[] = [];
  for (const sighting of [...copies.flatMap((copy) => copy.recent), ...sightings]) {
    const forgotten = sighting.time <= furthest.forgottenUntil && !stillRecent.has(sighting.key);
    if (forgotten || counted.has(sighting.key)) continue;
    counted.add(sighting.key);
    recent.push(sighting);
  }
  recent.sort((a, b) => a.time - b.time || (a.key < b.key ? -1 : 1));
  return foldTally({ ...furthest, recent });
}

export function totalsOf(tally: Tally): Totals {
  return tally.recent.reduce(addSighting, tally.older);
}
