import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { applyRules } from '../../../src/triage/rules/rulings.js';
import { aCore, aFailure, contextOf, judge } from '../../support/rules.js';
import { workspace } from '../../support/workspace.js';

const match = { message: 'wrong total' };
const crash = { crash: { frames: ['drop_job'] } };
const outcomeOf = async (keys, job) => (await judge({ match, ...keys }, [aFailure()], job))[0];
const rulingAt = async (keys, version) => (await outcomeOf(keys, { versions: version ? { '*': version } : {} })).ruling;

describe('verdicts', () => {
  it.each([
    [{}, undefined, 'known', true],
    [{ blocking: false }, undefined, 'known', false],
    [{ flaky: true }, undefined, 'flaky', false],
    [{ flaky: true, blocking: true }, undefined, 'flaky', true],
    [{ infra: true }, undefined, 'infra', true],
    [{ 'fixed-in': '2.0' }, '1.9', 'expected', false],
    [{ 'fixed-in': '2.0', flaky: true, blocking: false }, '2.0', 'regression', true],
    [{ 'fixed-in': '2.0', flaky: true }, undefined, 'known', true],
    [{ flaky: true, expires: '2026-03-01' }, undefined, 'flaky', false],
    [{ flaky: true, expires: '2026-02-28' }, undefined, 'known', true],
    [{ blocking: false, expires: '2026-02-28' }, undefined, 'known', true],
    [{ 'fixed-in': '2.0', expires: '2026-02-28' }, '1.9', 'known', true],
  ])('%j at version %s is %s, blocking %s', async (keys, version, verdict, blocking) => {
    expect(await rulingAt({ issue: '#8', ...keys }, version)).toMatchObject({
      verdict,
      blocking,
      issue: { number: 8 },
    });
  });

  it('accepts an incomplete run only while the rule waives', async () => {
    const accepts = async (keys) => (await outcomeOf(keys)).acceptsIncomplete;
    expect(await accepts({ flaky: true })).toBe(false);
    expect(await accepts({ flaky: true, 'accept-incomplete': true })).toBe(true);
    expect(await accepts({ flaky: true, 'accept-incomplete': true, expires: '2020-01-01' })).toBe(false);
  });

  it('pins a fingerprint', async () => {
    expect((await outcomeOf({ pin: 'v1:00000000000000ab' })).pinned).toBe('v1:00000000000000ab');
    expect((await outcomeOf({ pin: true })).pinned).toMatch(/^v1:[0-9a-f]{16}$/);
  });

  it('never matches what could not be read', async () => {
    const [outcome] = await judge({ flaky: true, match: crash }, [aCore({}, { unreadable: 'gdb is missing' })]);
    expect(outcome.ruling).toBeNull();
  });
});

describe('placing a version', () => {
  it.each([
    [
      ['25.05.8', '25.11.5'],
      { expected: '24.11.9 25.05.7 25.5.7 25.08.0 25.11.4', regression: '25.05.8 25.05.10 25.11.5 26.05' },
    ],
    [['1.9', '2.3.1'], { expected: '1.8.9 2.0.0 2.3.0', regression: '1.9.0 1.10.0 2.4' }],
    [['25.05', '25.11.5'], { expected: '25.11.0', regression: '25.05.1' }],
    [
      'v1.2',
      {
        expected: 'v1.1.9 1 release-1.1 1.1.0-0-gabc1234 1.1.0+7',
        regression: '1.2 V1.2.0 1.2.0.dev3 1.2-SNAPSHOT 1.10',
      },
    ],
    ['26.05.0-0rc1', { expected: '25.11.9', regression: '26.05.0-0pre1 26.05.0' }],
    [
      '1.2',
      { known: 'v1.1.0-14-gabc1234 1.1-rc1-2-gabc1234-dirty 1.1.0.4 1.1.post1', regression: 'v1.2.0-14-gabc1234' },
    ],
    ['9.0', { known: 'main 1a2b3c4 1a2b3c pr-1 2026-03-01 1.x 0.0.0 0.0.0-dev py3.12 1,2' }],
  ])('against fixed-in %j', async (fixedIn, versionsByVerdict) => {
    for (const [verdict, versions] of Object.entries(versionsByVerdict)) {
      for (const version of versions.split(' ')) {
        expect([version, (await rulingAt({ 'fixed-in': fixedIn }, version)).verdict]).toEqual([version, verdict]);
      }
    }
  });

  it.each([
    ['25.05.x', '25.05.9', 'expected'],
    ['25.05.x', '25.11.0-0rc1', 'regression'],
    ['25.05.x', '24.11.0', 'known'],
    ['>=2.1, <2.4', '2.4.0-rc1', 'regression'],
    ['>=2.1', '2.2.0', 'known'],
    ['<1.0 || >=2.0 <2.2', '1.5.0', 'known'],
  ])('against affected %s, %s is %s', async (affected, version, verdict) => {
    expect((await rulingAt({ affected }, version)).verdict).toBe(verdict);
  });

  it('is sure of the fix in a release, and not in a pre-release', async () => {
    expect((await rulingAt({ 'fixed-in': '2.0' }, '2.0.0')).fixInCode).toBe(true);
    expect((await rulingAt({ 'fixed-in': '2.0' }, '2.0.0-rc1')).fixInCode).toBe(false);
  });

  it.each([
    ['1234567', true, undefined, 'regression'],
    ['12e4567', false, undefined, 'expected'],
    ['abc1234', null, '1.0', 'known'],
    [['abc1234', '2.0'], true, '1.0', 'regression'],
    [['abc1234', '2.0'], false, '2.0', 'regression'],
    [['abc1234', '2.0'], false, '1.0-3-gabcdef0', 'expected'],
    [['abc1234', '2.0'], null, '1.0-3-gabcdef0', 'known'],
    [['abc1234', '2.0'], false, undefined, 'known'],
  ])('fixed-in %j, an ancestor: %s, at %s is %s', async (fixedIn, contained, version, verdict) => {
    const job = { ancestry: async () => contained, versions: version ? { '*': version } : {} };
    expect((await outcomeOf({ 'fixed-in': fixedIn }, job)).ruling.verdict).toBe(verdict);
  });
});

describe('the version command', () => {
  function installations() {
    const program = (version) => `#!/bin/sh\necho asked >> "$0.calls"\necho "queued ${version} (built with 9.9)"\n`;
    const files = {
      "old $(it's)/queued": program('1.0.0'),
      'new/queued': program('2.0.0'),
      'new/helper': program('1.5.0'),
    };
    const dir = workspace(files);
    for (const name of Object.keys(files)) chmodSync(join(dir, name), 0o755);
    return Object.keys(files).map((name) => join(dir, name));
  }
  async function run(keys, binaries, job) {
    const context = await contextOf({ match: crash, 'fixed-in': '2.0', ...keys }, { versions: { '*': '0.1' }, ...job });
    const { outcomes, ...rest } = await applyRules(
      binaries.map((localBinary) => aCore({ localBinary })),
      context,
    );
    return { verdicts: outcomes.map(({ ruling }) => ruling.verdict), ...rest };
  }

  it("asks each crashed binary's own installation, once", async () => {
    const [old, current] = installations();
    const { verdicts } = await run({}, [old, current, current], { versionCommand: '{binary} -V' });
    expect(verdicts).toEqual(['expected', 'regression', 'regression']);
    expect(readFileSync(`${current}.calls`, 'utf8')).toBe('asked\n');
  });

  it('borrows from another component, and reports what it found', async () => {
    const result = await run({ 'version-of': 'helper' }, [installations()[1]], {
      versionCommand: '"{dir}/{component}" -V',
    });
    expect(result).toMatchObject({ verdicts: ['expected'], versions: { helper: '1.5.0' } });
  });

  it('gives way to a version given for the component', async () => {
    const job = { versionCommand: '{binary}', versions: { queued: '1.0' } };
    expect((await run({}, [installations()[1]], job)).verdicts).toEqual(['expected']);
  });

  it.each([
    ['false', 'exited with 1'],
    ['echo soon', 'printed no version'],
    ['{prefix}/missing', 'ENOENT'],
  ])('waives nothing when `%s` fails', async (versionCommand, cause) => {
    const result = await run({}, [installations()[1]], { versionCommand });
    expect(result).toMatchObject({
      verdicts: ['known'],
      versions: { queued: 'unknown' },
      warnings: [expect.stringContaining(cause)],
    });
  });
});
