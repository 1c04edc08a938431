export const DAY_MS = 86_400_000;

/** Node fires a timer that is set for any longer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** `2026-03-01`, in UTC, from epoch milliseconds. */
export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}
