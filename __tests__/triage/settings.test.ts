import { expect, it } from 'vitest';
import { parseFailOn } from '../../src/triage/fail-on.js';
import { parseDuration, parseFacts, parseOutcome, parseSince, parseVersions } from '../../src/triage/settings.js';

it('reads what people write', () => {
  expect(parseVersions(['25.05.7', 'slurmd = 24.11', 'unset='])).toEqual({ '*': '25.05.7', slurmd: '24.11' });
  expect(parseFacts(['flags=-DX=1'])).toEqual({ flags: '-DX=1' });
  expect(['Succeeded', 'cancelled', ''].map(parseOutcome)).toEqual(['success', 'failure', undefined]);
  expect(['New, regression', 'none', ''].map(parseFailOn)).toEqual([['new', 'regression'], [], undefined]);
  expect(['1h30m', '1.5s', '250ms'].map((text) => parseDuration(text, 'timeout'))).toEqual([5_400_000, 1500, 250]);
  expect([parseSince('1s', 5000), parseSince('1970-01-01T00:00:02Z')]).toEqual([4000, 2000]);
});

it.each([
  [() => parseVersions(['=1']), /tested-version: "=1"/],
  [() => parseFacts(['linux']), /fact: "linux".*KEY=VALUE/],
  [() => parseOutcome('red'), /outcome: "red"/],
  [() => parseFailOn('none,new'), /fail-on: "none".*alone/],
  [() => parseDuration('30', 'timeout'), /timeout: "30".*unit/],
  [() => parseSince('2026-13-45'), /since: /],
])('refuses bad value %#, and says what to write', (parse, message) => {
  expect(parse).toThrow(message);
});
