import { expect, it } from 'vitest';
import { describeFullDisks } from '../../../src/triage/rules/full-disk.js';
import { aFailure } from '../../support/rules.js';

it.each([
  ['a path from another machine', '/no-such-folder/work/a.bin'],
  ['a filesystem that holds no data', '/proc/self/no-such-file'],
])('names no filesystem for %s', (_, path) => {
  expect(describeFullDisks([aFailure({ message: `No space left on device: '${path}'` })], '.')).toEqual([]);
});
