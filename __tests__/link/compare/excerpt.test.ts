import { expect, test } from 'vitest';
import { findMatches } from '../../../src/link/find-matches.js';
import { EMPTY_CONFIG } from '../../../src/model/config.js';
import { failureIn, pasted } from '../failures.js';

const FIRST = 'queued: error: jobs.c:412 purge_job: cannot take the mutex: Invalid argument';
const SECOND = 'queued: fatal: locks.c:88 lock_controller: Resource deadlock avoided';

function links(log, paste) {
  const issue = { number: 1, label: '#1', title: '', body: pasted(paste), state: 'open', comments: [] };
  const [matches] = findMatches([failureIn(log)], [issue], EMPTY_CONFIG);
  return matches.map(({ strength }) => strength).filter((strength) => strength !== 'weak');
}

test('a paste that begins after the picked line links, but has no equal fingerprint to waive with', () => {
  expect(links(`${FIRST}\n${SECOND}`, SECOND.replace('88', '93'))).toEqual(['strong']);
});

test('a paste with a complaint that the log lacks does not link', () => {
  expect(links(`${FIRST}\n${SECOND}`, `${SECOND}\nqueued: cannot read the state file`)).toEqual([]);
});

test('a complaint far from the failure does not link', () => {
  const log = `${SECOND}\n${'step done\n'.repeat(8)}${FIRST}`;
  expect(links(log, SECOND)).toEqual([]);
});

test('an exception pasted with a summary line belongs to that test', () => {
  const summary = 'FAILED tests/test_nanny.py::test_restart';
  const error = 'comm.ClosedError: heartbeat stream closed';
  expect(links(`${summary} - ${error}`, `${error}\n${summary}`)).not.toEqual([]);
  expect(links(`${summary} - KeyError: 'worker'`, `${error}\n${summary}`)).toEqual([]);
});
