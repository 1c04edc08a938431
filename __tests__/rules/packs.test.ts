import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { testRules } from '../../src/commands/rules/test.js';
import { loadPack, PACK_NAMES } from '../../src/rules/packs.js';
import { compileFile } from '../../src/rules/source/compile-file.js';
import { ROOT } from '../support/cli.js';
import { aCore, aFailure, judge } from '../support/rules.js';

describe.each(PACK_NAMES)('the pack %s', (name) => {
  it('is compiled from its YAML as it stands', async () => {
    const { rules, problems } = await compileFile(readFileSync(join(ROOT, `rules/${name}.yml`), 'utf8'), name, {
      now: 0,
    });
    expect(problems).toEqual([]);
    expect((await loadPack(name)).rules).toEqual(JSON.parse(JSON.stringify(rules)));
  });

  it('has a passing hit and miss for every rule', async () => {
    expect((await testRules([name])).lines).toEqual([expect.stringMatching(/^\d\d+ examples passed, 0 failed/)]);
  });
});

describe('slurm', () => {
  it('has 35 rules, sorted by ticket, that each explain any failure', async () => {
    const { rules } = await loadPack('slurm');
    const tickets = rules.slice(2).map(({ id }) => Number(id.replace('slurm-', '')));
    expect(rules).toHaveLength(35);
    expect(tickets).toEqual(tickets.toSorted());
    expect(new Set(rules.map(({ explains }) => explains))).toEqual(new Set(['any']));
  });

  it('gives a test that two known crashes may explain to the lower ticket', async () => {
    const later = aCore({ binary: '/sbin/slurmd', threads: [['s2n_config_free', '_cleanup_tls_conn']] });
    const earlier = aCore({
      binary: '/sbin/slurmdbd',
      threads: [['_process_service_connection at src/common/persist_conn.c']],
    });
    const outcomes = await judge('', [later, earlier, aFailure()], { packs: ['slurm'], versions: { '*': '25.11.0' } });
    expect(outcomes.map(({ ruling }) => ruling.rule)).toEqual(['slurm-51369', 'slurm-22310', 'slurm-22310']);
  });
});

describe('infra', () => {
  const ruleFor = async (fields) => (await judge('', [aFailure(fields)]))[0].ruling?.rule ?? null;

  it.each([
    ['infra-disk-full', { message: 'Failed', trace: '    store_test.go:31: write /tmp/a: no space left on device' }],
    [
      'infra-disk-full',
      { message: 'cannot save', trace: 'Error: cannot save\n    at a.js:1\n  [cause]: Error: ENOSPC' },
    ],
    ['infra-disk-full', { message: 'expected:<saved> but was:<No space left on device>' }],
    ['infra-disk-full', { message: 'Received unexpected error: write /tmp/a: no space left on device' }],
    ['infra-disk-full', { source: 'job', message: 'ld failed', trace: '  = note: No space left on device' }],
    [
      'infra-disk-full',
      { message: 'called `Result::unwrap()` on an `Err` value: Os { message: "No space left on device" }' },
    ],
    ['infra-disk-full', { message: 'failed to write /ci/target/debug/app: No space left on device' }],
    ['infra-disk-full', { message: "No space left on device: '/venv/six-1.0.dist-info/RECORD'" }],
    ['infra-disk-full', { message: 'the file should be written: Os { message: "No space left on device" }' }],
    ['infra-disk-full', { message: 'expected no error, got write /tmp/a: no space left on device' }],
    ['infra-disk-full', { message: 'Save() = write /tmp/a: no space left on device, want nil' }],
    [
      'infra-disk-full',
      { message: 'assert 1 == 0\n+  where 1 = CompletedProcess(stderr="cp: No space left on device").returncode' },
    ],
    ['infra-out-of-memory', { type: 'MemoryError', message: '' }],
    ['infra-dns', { message: 'Error: getaddrinfo EAI_AGAIN packages.example.org' }],
  ])('%s matches %j', async (rule, fields) => {
    expect(await ruleFor(fields)).toBe(rule);
  });

  it.each([
    { message: 'expected:<No space left on device> but was:<saved>' },
    { message: "expected 'saved' to contain 'No space left on device'" },
    { message: "AssertionError: 'No space left on device' not found in 'saved'" },
    { message: 'got "saved", want "no space left on device"' },
    { message: 'expect(received).toBe(expected)\n\nExpected: "ENOSPC"\nReceived: "EACCES"' },
    { message: 'TypeError', trace: "TypeError\n  11 |   fail('ENOSPC');\n> 12 |   save('ENOSPC');" },
    { message: 'assert 1 == 2', trace: "text = 'No space left on device'\n\nE   assert 1 == 2" },
    { message: 'assert 1 == 2', trace: 'tests/test_enospc.py:12: in test_enospc\nE   assert 1 == 2' },
    { message: 'assert 1 == 2', trace: '____ test_errors[No space left on device] ____\nE   assert 1 == 2' },
    {
      message: 'assert 1 == 2',
      trace: 'E   assert 1 == 2\n---- Captured stderr call ----\ncache: No space left on device',
    },
    { message: 'assert 1 == 2', trace: '=== RUN   TestSave/ENOSPC\n--- FAIL: TestSave/ENOSPC (0.00s)' },
    { message: "AttributeError: module 'errno' has no attribute 'ENOSPC'" },
    { message: 'error: unknown type', trace: 'a.c:3:1: error: unknown type\n    3 | foo x = ENOMEM;' },
    { message: 'AssertionError: expected status 200, got 503' },
    { message: "AssertionError [ERR_ASSERTION]: 'saved' == 'No space left on device'" },
    { message: "AssertionError: assert ['a'] == ['a', 'Out of memory']" },
    { message: 'The input did not match the regular expression /No space left on device/. Input:' },
    { message: "The expression evaluated to a falsy value:\n\n  assert.ok(text.includes('Too many open files'))" },
    { message: 'Expecting actual:\n  "saved"\nto contain:\n  "No space left on device"' },
    { message: 'assertion `left == right` failed\n  left: "saved"\n right: "No space left on device"' },
    { message: 'AssertionError: should report ENOSPC to the caller' },
    { message: 'AssertionError: MemoryError not raised' },
    { message: 'got nil, want no space left on device' },
    { message: 'expected ENOSPC, got nil' },
    { message: "AttributeError: 'Pod' object has no attribute 'oom_killed'" },
    { message: 'exit status 2', output: '10:00:00 INFO cache: No space left on device' },
  ])('leaves alone %j', async (fields) => {
    expect(await ruleFor(fields)).toBeNull();
  });
});
