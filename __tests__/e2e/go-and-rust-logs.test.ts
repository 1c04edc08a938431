import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { readLog } from '../support/logs.js';
import { workspace } from '../support/workspace.js';

/** `test | first line of the message` for each failure in what the command prints. */
async function failuresOf(files, command) {
  const { stdout } = spawnSync('bash', ['-c', `ulimit -c 0; exec 2>&1; ${command}; true`], { cwd: workspace(files) });
  const { failures } = await readLog(stdout);
  return failures.map(({ test, message }) => `${test} | ${message.split('\n')[0]}`);
}

describe('go test', () => {
  const files = {
    'go.mod': 'module shop\n\ngo 1.21\n',
    'shop_test.go': `package shop

import (
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestStock(t *testing.T) {
	t.Run("lamp", func(t *testing.T) {})
	t.Run("desk", func(t *testing.T) { t.Errorf("got 3, want 4") })
}

func TestHangs(t *testing.T) {
	t.Run("drain", func(t *testing.T) { time.Sleep(time.Hour) })
}

func TestRaces(t *testing.T) {
	t.Run("count", func(t *testing.T) {
		count, done := 0, make(chan bool)
		go func() { count++; done <- true }()
		count++
		<-done
	})
}

func restock() { select {} }

func TestLeaks(t *testing.T) {
	go restock()
	time.Sleep(100 * time.Millisecond)
	dump := make([]byte, 1<<16)
	for _, stack := range strings.Split(string(dump[:runtime.Stack(dump, true)]), "\\n\\n") {
		if strings.Contains(stack, "restock") {
			t.Errorf("Leaked goroutine: %v", stack)
		}
	}
}
`,
  };

  it.each([
    ['-v -run Stock', 'TestStock/desk | got 3, want 4'],
    ['-timeout 1s -run Hangs', 'TestHangs/drain | panic: test timed out after 1s'],
    ['-race -run Races', 'TestRaces/count | WARNING: DATA RACE'],
    ['-run Leaks', 'TestLeaks | Leaked goroutine in shop.restock'],
  ])('%s', async (options, expected) => {
    expect(await failuresOf(files, `CC=gcc go test ${options}`)).toEqual([expected]);
  });
});

describe('cargo test', () => {
  const files = {
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': `
#[test]
fn joins() { std::thread::spawn(|| panic!("no shelf")).join().unwrap() }

#[test]
fn counts() { assert!(1 > 2, "too few lamps") }

#[test]
fn survives() -> Result<(), &'static str> {
    let _ = std::thread::spawn(|| panic!("no shelf")).join();
    Err("no lamp")
}

#[test]
fn aborts() { std::process::abort() }

#[test]
#[allow(unconditional_recursion)]
fn recurses() { recurses(); println!() }

#[test]
fn unwinds() {
    struct Guard;
    impl Drop for Guard { fn drop(&mut self) { panic!("still open") } }
    let _guard = Guard;
    panic!("no lamp")
}
`,
  };

  it.each([
    ['joins -- --nocapture --test-threads 2', 'joins | no shelf'],
    ['counts -- --nocapture --test-threads 2', 'counts | too few lamps'],
    ['survives -- --nocapture --test-threads 2', 'survives | Error: "no lamp"'],
    ['survives -- --nocapture --test-threads 1', 'survives | Error: "no lamp"'],
    ['aborts -- --test-threads 1', 'aborts | Aborted'],
    ['recurses -- --test-threads 1', 'recurses | stack overflow'],
    ['unwinds -- --nocapture --test-threads 1', 'unwinds | no lamp'],
  ])('%s', async (options, expected) => {
    expect(await failuresOf(files, `RUST_BACKTRACE=0 cargo test --offline --lib ${options}`)).toEqual([expected]);
  });
});
