import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { triage } from '../../dist/index.js';
import { workspace } from '../support/workspace.js';

// In each project, a first test fails as the rules allow, and a second hangs while HANG is set.

const goPackage = (name, body) =>
  `package ${name}\nimport ("os"; "testing"; "time")\nvar _, _ = os.Args, time.Second\n${body}\n`;
const GO_FAILS = 'func TestFirst(t *testing.T) { t.Fatal("port in use") }';
const GO_HANGS = 'func TestSecond(t *testing.T) { if os.Getenv("HANG") != "" { time.Sleep(time.Minute) } }';

const FILES = {
  '.github/dejafail.yml': `rules:
  - { id: port, flaky: true, match: { message: port in use } }
  - { id: first, flaky: true, match: { test: '*first' } }
`,
  'go.mod': 'module shop\n\ngo 1.21\n',
  'a/a_test.go': goPackage('a', GO_FAILS),
  'b/b_test.go': goPackage('b', GO_HANGS),
  'both/both_test.go': goPackage('both', `${GO_FAILS}\n${GO_HANGS}`),
  'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': `#[test] fn first() { panic!("port in use") }
#[test] fn second() { if std::env::var("HANG").is_ok() { std::thread::sleep(std::time::Duration::from_secs(60)) } }
`,
  'CTestTestfile.cmake': `add_test(first sh -c "echo error: port in use; exit 1")
add_test(second sh -c "test -z \\"$HANG\\" || sleep 60")
`,
  'test_shop.py': `import os, time, unittest
class Shop(unittest.TestCase):
    def test_first(self): raise OSError('port in use')
    def test_second(self): time.sleep(60 if 'HANG' in os.environ else 0)
`,
  'shop.cjs': `const { it } = require('node:test');
it('first', () => { throw new Error('port in use'); });
it('second', () => new Promise((done) => setTimeout(done, process.env.HANG ? 60000 : 0)));
`,
  'shop_spec.rb': `RSpec.describe('shop') do
  it('first') { raise 'port in use' }
  it('second') { warn 'waiting'; sleep 0.1 while ENV['HANG'] && !RSpec.world.wants_to_quit }
  it('third') {}
end
`,
  'shop_test.rb': `require 'minitest/autorun'
class Shop < Minitest::Test
  def self.test_order = :alpha
  def test_first = raise('port in use')
  def test_second = (warn 'waiting'; sleep(ENV['HANG'] ? 60 : 0))
end
`,
};

/** What the command prints. With `signal`, its process group gets that once the output matches `underWay`. */
async function outputOf(dir, command, signal, underWay) {
  const env = signal ? { ...process.env, HANG: '1' } : process.env;
  const child = spawn('bash', ['-c', `exec 2>&1; exec ${command}`], { cwd: dir, env, detached: true });
  let [output, sent] = ['', false];
  child.stdout.on('data', (chunk) => {
    output += chunk;
    if (signal && !sent && underWay.test(output)) sent = process.kill(-child.pid, signal);
  });
  await once(child, 'close');
  return output;
}

function judge(dir, output) {
  writeFileSync(join(dir, 'job.log'), output);
  return triage({ dir, logs: ['job.log'], outcome: 'failure' });
}

const STOPPED = { ok: false, failures: [{ verdict: 'flaky' }], incomplete: [{ kind: 'stopped' }] };

describe.each([
  ['go test -v ./both', 'SIGKILL', /RUN +TestSecond/],
  ['go -C both test', 'SIGKILL', /port in use/],
  ['go test ./a ./b', 'SIGKILL', /FAIL\tshop\/a.*\n/],
  ['go test -json -p 2 ./a ./b', 'SIGKILL', /^(?=.*FAIL\\tshop\/a)(?=.*RUN +TestSecond)/s],
  ['cargo test --no-fail-fast --offline', 'SIGKILL', /FAILED\n/],
  ['cargo test --no-fail-fast --offline -- --nocapture --test-threads=1', 'SIGKILL', /test second \.\.\. /],
  ['ctest --output-on-failure', 'SIGKILL', /Start 2/],
  ['python3 -m unittest -v', 'SIGKILL', /test_second/],
  ['node --test --test-reporter=tap shop.cjs', 'SIGKILL', /\n {2}\.\.\.\n/],
  ['rspec shop_spec.rb', 'SIGINT', /waiting/],
  ['ruby shop_test.rb', 'SIGINT', /waiting/],
])('%s', (command, signal, underWay) => {
  it('passes with a waived failure', async () => {
    const dir = workspace(FILES);
    expect(await judge(dir, await outputOf(dir, command))).toMatchObject({
      ok: true,
      failures: [{ verdict: 'flaky' }],
    });
  });

  it(`blocks if ${signal} ends it after that failure`, async () => {
    const dir = workspace(FILES);
    expect(await judge(dir, await outputOf(dir, command, signal, underWay))).toMatchObject(STOPPED);
  });
});

it('blocks if CTest stopped at a waived failure', async () => {
  const dir = workspace(FILES);
  const { stdout } = spawnSync('ctest', ['--output-on-failure', '--stop-on-failure'], { cwd: dir });
  expect(await judge(dir, stdout)).toMatchObject(STOPPED);
});

it.each([
  'node --test --test-reporter=dot shop.cjs',
  'node --test --test-reporter=spec shop.cjs todo.cjs',
  "bash -c 'go test -c ./both && go tool test2json -t -p shop/both ./both.test -test.v=test2json'",
])('passes with a waived failure under %s', async (command) => {
  const dir = workspace({
    ...FILES,
    'todo.cjs': "require('node:test').todo('later', () => { throw new Error('unwritten'); });",
  });
  expect(await judge(dir, await outputOf(dir, command))).toMatchObject({ ok: true, failures: [{ verdict: 'flaky' }] });
});

it('blocks if a test exits its binary, though cargo goes on to the other targets', async () => {
  const source = FILES['src/lib.rs'].replace(/#\[test\] fn second.*/, '#[test] fn second() { std::process::exit(1) }');
  const dir = workspace({ ...FILES, 'src/lib.rs': source });
  const output = await outputOf(dir, 'cargo test --no-fail-fast --offline -q -- --nocapture --test-threads=1');
  const { ok, incomplete } = await judge(dir, output);
  expect([ok, incomplete.at(-1)?.reason]).toEqual([false, expect.stringContaining('exited before its last test')]);
});
