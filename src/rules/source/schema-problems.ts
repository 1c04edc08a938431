import type { z } from 'zod';
import { clip } from '../../model/text.js';
import type { Path, Place } from './problems.js';

type Issue = z.core.$ZodIssue;

const EXPECTED: Readonly<Record<string, string>> = {
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys and values',
  record: 'keys and values',
};

function shown(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  return typeof value === 'object' ? 'keys and values' : clip(JSON.stringify(value), 60);
}

/** What a branch of a union wanted, if it refused the value for its very kind; else null. */
function wantedKinds([issue]: Issue[]): string[] | null {
  if (!issue || issue.path.length > 0) return null;
  if (issue.code === 'invalid_type') return [EXPECTED[issue.expected] ?? issue.expected];
  if (issue.code === 'invalid_value') return issue.values.map(String);
  if (issue.code !== 'invalid_union') return null;
  const kinds = issue.errors.map(wantedKinds);
  return kinds.includes(null) ? null : kinds.flatMap((kind) => kind ?? []);
}

function wrongKind(key: string, kinds: string[], value: unknown): string {
  if (value === undefined) return `${key} is missing: add it`;
  if (value === null) return `${key} has no value: give one, in quotes if it begins with "#"`;
  const wanted = [...new Set(kinds)];
  const hint = wanted[0] === 'text' && !Array.isArray(value) ? '; put text in quotes' : '';
  return `${key} takes ${wanted.join(' or ')}, not ${shown(value)}${hint}`;
}

/** Reports zod's issues in the words of a rule file. */
export function reportIssues(issues: readonly Issue[], data: unknown, top: Place, base: Path = []): void {
  for (const issue of issues) {
    const path = [...base, ...(issue.path as Path)];
    const place = top.at(...path);
    const name = path.findLast((step) => typeof step === 'string');
    const key = name === undefined ? 'the file' : `${typeof path.at(-1) === 'number' ? 'each item of ' : ''}"${name}"`;
    const kinds = wantedKinds([{ ...issue, path: [] }]);
    if (kinds) {
      const value = path.reduce((inner, step) => (inner as Record<string, unknown> | undefined)?.[step], data);
      place.error(wrongKind(key, kinds, value));
    } else if (issue.code === 'invalid_union') {
      reportIssues(issue.errors.find((branch) => !wantedKinds(branch)) ?? [], data, top, path);
    } else if (issue.code === 'unrecognized_keys') {
      const messages = issue.message.split('\n');
      for (const [index, unknown] of issue.keys.entries()) place.at(unknown).error(messages[index] ?? issue.message);
    } else {
      place.error(issue.code === 'too_small' ? `${key} is empty: fill it in or take it out` : issue.message);
    }
  }
}
