import { hash } from 'node:crypto';

/** The first `digits` of a SHA-256, in hexadecimal. Stored ids and pinned fingerprints depend on it never changing. */
export function shortHash(text: string, digits = 16): string {
  return hash('sha256', text).slice(0, digits);
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The same text for equal data, in whatever order its keys were written. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, withSortedKeys);
}
