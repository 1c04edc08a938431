import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { triage } from '../../dist/index.js';
import { workspace } from '../support/workspace.js';

function run(files, command) {
  const dir = workspace(files);
  spawnSync('bash', ['-c', `ulimit -c 0; (${command}) > job.log 2>&1`], { cwd: dir });
  return dir;
}

const judge = (dir, options) => triage({ dir, logs: ['job.log'], outcome: 'failure', ...options });
const outlines = ({ failures }) => failures.map(({ test, message }) => `${test} | ${message.split('\n')[0]}`);
const waiver = (condition) => `version: 1\nrules:\n  - id: known\n    flaky: true\n    match:\n      ${condition}\n`;

describe('a Go test that goes on after t.Error', () => {
  const files = {
    'go.mod': 'module example.com/shop\n\ngo 1.21\n',
    'other/shop_test.go': 'package other\n',
    'stock/shop_test.go': `package stock

import "testing"

func TestTwice(t *testing.T) {
	t.Errorf("got 3 lamps, want 4")
	t.Errorf("the shelf has no owner")
}

func TestCompares(t *testing.T) {
	t.Errorf("got 3 lamps, want 4")
	t.Errorf("Owner() = nobody, want the shop")
}

func TestChatters(t *testing.T) {
	t.Log("could not reach the cache, going on without it")
	t.Fatal("the shelf has no owner")
}

func TestExplains(t *testing.T) {
	t.Log("could not open the shelf")
	t.Fatal("stop")
}

func TestCleansUp(t *testing.T) {
	defer t.Log("the shelf is put away")
	t.Errorf("got 3 lamps, want 4")
}

func TestLoops(t *testing.T) {
	for count := range make([]int, 500) {
		t.Errorf("got %d lamps, want 1000", count)
	}
}

func TestDumps(t *testing.T) {
	t.Errorf("got 3 lamps, want 4")
	t.Logf("the owner was away")
	t.FailNow()
}

func awaitOwner(t *testing.T, there bool) {
	t.Helper()
	t.Logf("waiting for the owner, last error: %s", "not found")
	if !there {
		t.Fatal("nobody came")
	}
}

func TestWaits(t *testing.T) {
	awaitOwner(t, true)
	t.Errorf("got 3 lamps, want 4")
}

func TestParent(t *testing.T) {
	t.Run("desk", func(t *testing.T) { t.Errorf("got 3 lamps, want 4") })
	t.Error("the shelf has no owner")
}

func TestQuietParent(t *testing.T) {
	t.Log("seed 7")
	t.Run("desk", func(t *testing.T) { t.Errorf("got 3 lamps, want 4") })
}
`,
  };

  describe.each(['', '-v'])('with options "%s"', (options) => {
    it('has a failure for each check that failed, and none for what it only logged', async () => {
      expect(outlines(await judge(run(files, `go test ${options} ./stock`))).sort()).toEqual([
        'TestChatters | the shelf has no owner',
        'TestCleansUp | got 3 lamps, want 4',
        'TestCompares | Owner() = nobody, want the shop',
        'TestCompares | got 3 lamps, want 4',
        'TestDumps | got 3 lamps, want 4',
        'TestExplains | could not open the shelf',
        'TestLoops | got 0 lamps, want 1000',
        'TestParent | the shelf has no owner',
        'TestParent/desk | got 3 lamps, want 4',
        'TestQuietParent/desk | got 3 lamps, want 4',
        'TestTwice | got 3 lamps, want 4',
        'TestTwice | the shelf has no owner',
        'TestWaits | got 3 lamps, want 4',
      ]);
    });
  });

  it.each([
    ['Twice', false],
    ['Parent', false],
    ['CleansUp', true],
    ['QuietParent', true],
  ])('Test%s with a waiver of its first check passes: %s', async (name, ok) => {
    const dir = run({ ...files, 'rules.yml': waiver('trace: lamps') }, `go test -run 'Test${name}$' ./stock`);
    expect((await judge(dir, { rules: ['rules.yml'] })).ok).toBe(ok);
  });

  it('is read by its words where there is no checkout', async () => {
    const dir = run(files, 'go test -run Compares ./stock');
    rmSync(join(dir, 'stock'), { recursive: true });
    expect(outlines(await judge(dir))).toEqual([
      'TestCompares | got 3 lamps, want 4',
      'TestCompares | Owner() = nobody, want the shop',
    ]);
  });
});

describe('a GoogleTest test that goes on after EXPECT', () => {
  const source = `#include <gtest/gtest.h>
static void open(bool ready) { ASSERT_TRUE(ready); }
TEST(Shelf, Twice) {
  int lamps = 3;
  bool owned = false;
  for (int round = 0; round < 50; round++) EXPECT_EQ(lamps, 4);
  EXPECT_TRUE(owned);
}
TEST(Shelf, Opens) { ASSERT_NO_FATAL_FAILURE(open(false)); }
`;

  it('has a failure for each check, with the fingerprints that its report gives', async () => {
    const build = 'g++ shelf_test.cc -lgtest -lgtest_main -pthread';
    const dir = workspace();
    const logged = await judge(run({ 'shelf_test.cc': source }, `${build} && ./a.out --gtest_output=xml:${dir}/`));
    expect(outlines(logged)).toEqual([
      'Shelf.Twice | Expected equality of these values:',
      'Shelf.Twice | Value of: owned',
      'Shelf.Opens | Value of: ready',
    ]);
    const fingerprints = ({ failures }) => failures.slice(0, 3).map(({ fingerprint }) => fingerprint);
    expect(fingerprints(await triage({ dir }))).toEqual(fingerprints(logged));
  });
});
