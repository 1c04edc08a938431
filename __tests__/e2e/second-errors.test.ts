import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { triage } from '../../dist/index.js';
import { workspace } from '../support/workspace.js';

const JUNIT = '/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar';
const go = (body, helpers = '') => ({
  build: 'CC=gcc go test -race -c -o check',
  run: './check',
  'go.mod': 'module shop\n\ngo 1.21\n',
  'shop_test.go': `package shop\n\nimport (\n"os"\n"testing"\n)\n\nvar broken = os.Getenv("BROKEN") != ""\n${helpers}\nfunc TestShelf(t *testing.T) {\n${body}\n}\n`,
});
const gtest = (body) => ({
  build: 'g++ shelf.cc -lgtest -lgtest_main -pthread -o check',
  run: './check',
  'shelf.cc': `#include <gtest/gtest.h>\nTEST(Shelf, Holds) {\nbool broken = *getenv("BROKEN");\n${body}\n}\n`,
});
const rust = (body) => ({
  build: 'rustc --test shelf.rs -o check',
  run: 'RUST_BACKTRACE=0 ./check',
  'shelf.rs': `#[test]\nfn holds() {\nlet broken = std::env::var("BROKEN").unwrap() != "";\n${body}\n}\n`,
});
const node = (reporter, body) => ({
  run: `node --test-reporter=${reporter} shelf.mjs`,
  'shelf.mjs': `import test from 'node:test';\nconst broken = process.env.BROKEN;\ntest('flaky', () => { throw new Error('the link was reset') });\n${body}`,
});
const MUST = 'func must(t *testing.T, holds bool, what string) {\nt.Helper()\nif !holds {\nt.Fatal(what)\n}\n}';

/** Each fails in a known way, and with BROKEN set has a second fault. */
const PROJECTS = {
  'a race in Go': go(
    't.Errorf("got 2, want 3")\nif broken {\ncount, done := 0, make(chan bool)\ngo func() { count++; done <- true }()\ncount++\n<-done\n}',
  ),
  'a Go helper': go('t.Errorf("got 2, want 3")\nmust(t, !broken, "the ledger has a hole")', MUST),
  'a Go helper after a logged line': go(
    't.Logf("got 3 replies")\nmust(t, !broken, "the ledger has a hole")\nmust(t, false, "the link was reset")',
    MUST,
  ),
  "Go's t.Fail": go('t.Errorf("got 2, want 3")\nif broken {\nt.Log("the ledger has a hole")\nt.Fail()\n}'),
  'another status in a Go loop': go(
    'for _, status := range []int{503, 401} {\nif status == 503 || broken {\nt.Errorf("got status %d, want 200", status)\n}\n}',
  ),
  'a long Go log': go(
    't.Errorf("got 2, want 3")\nfor step := 0; step < 5000; step++ {\nt.Logf("step %d", step)\n}\nif broken {\nt.Error("the ledger has a hole")\n}',
  ),
  'a long GoogleTest loop': gtest('for (int at = 1000; at < 3000; at++) EXPECT_EQ(at, -1);\nEXPECT_FALSE(broken);'),
  'a death test': gtest(
    'EXPECT_DEATH({ fputs(broken ? "bad ledger\\n" : "port in use\\n", stderr); abort(); }, "boom");',
  ),
  'a scoped Rust thread': rust(
    'std::thread::scope(|scope| {\nscope.spawn(|| if broken { panic!("bad ledger") } else { panic!("link reset") });\n});',
  ),
  'a second Rust thread': rust(
    'let first = std::thread::spawn(|| panic!("link reset")).join();\nlet _ = std::thread::spawn(move || assert!(!broken, "bad ledger")).join();\nfirst.unwrap()',
  ),
  "Python's exception group": {
    run: 'pytest -q',
    'test_shelf.py':
      'import os\n\ndef test_holds():\n    more = [KeyError("ledger")] if os.environ["BROKEN"] else []\n    raise ExceptionGroup("tasks", [OSError("link reset"), *more])\n',
  },
  "RSpec's aggregate": {
    run: 'rspec shelf_spec.rb',
    'shelf_spec.rb':
      'describe "A shelf" do\nit "holds", :aggregate_failures do\nexpect(2).to eq(3)\nexpect([1]).to be_empty\nexpect(ENV["BROKEN"]).to eq("")\nend\nend\n',
  },
  'a suppressed Java exception': {
    build: `javac -cp ${JUNIT} ShelfTest.java`,
    run: `java -cp ${JUNIT}:. org.junit.runner.JUnitCore ShelfTest`,
    'ShelfTest.java': `public class ShelfTest { @org.junit.Test public void holds() throws Exception {
      try (AutoCloseable ledger = () -> { if (!System.getenv("BROKEN").isEmpty()) throw new Error("bad ledger"); }) {
        throw new IllegalStateException("link reset");
      } } }`,
  },
  "Node's aggregate": node('spec', `test('any', () => broken && Promise.any([Promise.reject(new TypeError('bad'))]));`),
  'a late error in Node': node(
    'tap',
    `test('late', () => { setTimeout(() => { if (broken) throw new TypeError('bad ledger') }, 10) });\ntest('waits', () => new Promise((done) => setTimeout(done, 200)));`,
  ),
};

it.each(Object.keys(PROJECTS))('the waiver of a known failure does not cover %s', async (name) => {
  const { build = 'true', run, ...files } = PROJECTS[name];
  const dir = workspace(files);
  const script = `ulimit -c 0; ${build} || exit; (export BROKEN=; ${run}) &> known.txt; (export BROKEN=1; ${run}) &> new.txt; true`;
  expect(spawnSync('bash', ['-c', script], { cwd: dir }).status).toBe(0);
  const judge = (log, rules) => triage({ dir, logs: [log], outcome: 'failure', rules });
  const fingerprints = new Set((await judge('known.txt')).failures.map(({ fingerprint }) => fingerprint));
  const rules = [...fingerprints].map((fingerprint, at) => ({ id: `k${at}`, flaky: true, match: { fingerprint } }));
  writeFileSync(join(dir, 'waivers.yml'), JSON.stringify({ version: 1, rules }));

  expect((await judge('known.txt', ['waivers.yml'])).ok).toBe(true);
  expect((await judge('new.txt', ['waivers.yml'])).failures.map(({ verdict }) => verdict)).toContain('new');
});
