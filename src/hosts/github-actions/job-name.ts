import { shortHash } from '../../model/hash.js';
import { clip } from '../../model/text.js';

/** Leaves room for the workflow's name in a check's. */
const MAX_JOB_NAME = 100;

function leavesOf(value: unknown): string[] {
  if (value === null || value === '') return [];
  return typeof value === 'object' ? Object.values(value).flatMap(leavesOf) : [String(value)];
}

function valuesOf(matrix: string): string[] {
  try {
    return leavesOf(JSON.parse(matrix));
  } catch {
    return matrix ? [matrix] : [];
  }
}

/** `test` and `{"python":"3.12"}` give `test (3.12)`, as GitHub names a job that has no `name:`. */
export function matrixJobName(job: string, matrix: string): string {
  const values = valuesOf(matrix);
  const name = (values.length > 0 ? `${job} (${values.join(', ')})` : job).replace(/\s+/g, ' ');
  if (name.length <= MAX_JOB_NAME) return name;
  // Two legs may differ only in what is cut.
  return `${clip(name, MAX_JOB_NAME - 9)} ${shortHash(name, 8)}`;
}
