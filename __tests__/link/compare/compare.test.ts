import { expect, test } from 'vitest';
import { labelledPastes } from '../../../bench/accuracy/labelled.mjs';
import { readFailuresInText } from '../../../src/evidence/logs/read-text.js';
import { createIdentifier } from '../../../src/fingerprint/identify.js';
import { findMatches } from '../../../src/link/find-matches.js';
import { EMPTY_CONFIG } from '../../../src/model/config.js';

const identify = createIdentifier(EMPTY_CONFIG);

/** For each ordered pair of a project's pastes: whether they have one cause, and whether the first links to the second. */
function pairsOf({ samples }) {
  const issues = samples.map(({ paste }, i) => ({
    number: i,
    label: `#${i}`,
    title: '',
    body: paste,
    state: 'open',
    comments: [],
  }));
  return samples.flatMap(({ cause, log }, i) => {
    const failures = readFailuresInText(log).map((failure) => ({ ...failure, ...identify(failure) }));
    const links = findMatches(failures, issues, EMPTY_CONFIG)
      .flat()
      .filter(({ strength }) => strength !== 'weak');
    return samples.flatMap((other, j) =>
      i === j
        ? []
        : {
            name: `${cause} to ${other.cause}`,
            same: cause === other.cause,
            linked: links.some(({ source }) => source.issue.number === j),
          },
    );
  });
}

const pairs = labelledPastes('short').flatMap(pairsOf);

test('the only near miss that links is one test that prints the same with other parameters', () => {
  const wrong = pairs.filter(({ same, linked }) => linked && !same).map(({ name }) => name);
  expect(new Set(wrong)).toEqual(new Set(['e2e-logs to e2e-logs-down', 'e2e-logs-down to e2e-logs']));
});

test('at least 90% of them link to each paste of their own cause', () => {
  const repeats = pairs.filter(({ same }) => same);
  expect(repeats.filter(({ linked }) => linked).length / repeats.length).toBeGreaterThanOrEqual(0.9);
});
