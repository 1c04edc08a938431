import { UsageError } from '../model/errors.js';
import { DAY_MS } from '../model/time.js';

function splitPair(entry: string): [key: string | null, value: string] {
  const equals = entry.indexOf('=');
  return equals < 0 ? [null, entry.trim()] : [entry.slice(0, equals).trim(), entry.slice(equals + 1).trim()];
}

/** `25.05.7` or `slurmd=25.05.7`. An empty version, as from a variable that was not set, is left unknown. */
export function parseVersions(entries: readonly string[]): Record<string, string> {
  const pairs = entries.map((entry) => {
    const [component, version] = splitPair(entry);
    if (component === '')
      throw new UsageError(`tested-version: "${entry}" names no component. Write VERSION or COMPONENT=VERSION.`);
    return [component ?? '*', version] as const;
  });
  return Object.fromEntries(pairs.filter(([, version]) => version));
}

export function parseFacts(entries: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    entries.map((entry) => {
      const [key, value] = splitPair(entry);
      if (!key) throw new UsageError(`fact: "${entry}" has no key. Write KEY=VALUE, such as compiler=gcc.`);
      return [key, value];
    }),
  );
}

/** A step that was cancelled or skipped vouches for nothing, so it counts as failed. */
const OUTCOMES: ReadonlyMap<string, 'success' | 'failure'> = new Map([
  ...['success', 'succeeded'].map((word) => [word, 'success'] as const),
  ...['failure', 'failed', 'succeededwithissues', 'cancelled', 'canceled', 'skipped'].map(
    (word) => [word, 'failure'] as const,
  ),
]);

/** Takes GitHub's and Azure's words for how a step ended. */
export function parseOutcome(text: string): 'success' | 'failure' | undefined {
  const word = text.trim().toLowerCase();
  const outcome = OUTCOMES.get(word);
  if (word && !outcome) throw new UsageError(`outcome: "${text}" is not an outcome. Write success or failure.`);
  return outcome;
}

const UNIT_MILLISECONDS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS };

/** `90s`, `30m`, `1h30m`, `7d`, in milliseconds. `what` names the flag or input in the error. */
export function parseDuration(text: string, what: string): number {
  let total = 0;
  const rest = text
    .toLowerCase()
    .replace(/(?<![\d.])(\d+(?:\.\d+)?) ?(ms|[smhd])/g, (_, amount: string, unit: string) => {
      total += Number(amount) * (UNIT_MILLISECONDS[unit] ?? 0);
      return '';
    });
  if (rest.trim() || total <= 0) {
    throw new UsageError(`${what}: "${text}" is not a duration. Write a number and a unit, such as 90s, 30m or 1h30m.`);
  }
  return total;
}

/** An ISO 8601 time, or a duration before now, in epoch milliseconds. */
export function parseSince(text: string, now = Date.now()): number {
  if (!/^\d{4}-\d\d-\d\d/.test(text)) return now - parseDuration(text, 'since');
  const time = Date.parse(text);
  if (Number.isNaN(time))
    throw new UsageError(`since: "${text}" is not a time. Write one like 2026-03-01T10:00:00Z, or 30m.`);
  return time;
}
