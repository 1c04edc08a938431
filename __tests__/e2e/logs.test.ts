import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { EXPECTED } from '../evidence/logs/expected.js';
import { ROOT } from '../support/cli.js';
import { FIXTURES, outline, readLog } from '../support/logs.js';
import { workspace } from '../support/workspace.js';

const JUNIT = '/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar';

/** For each project: how to build it, and the command behind each log in `fixtures/captured`. */
const PROJECTS = {
  gtest: [
    'g++ store_test.cc -lgtest -lgtest_main -o store_test',
    {
      gtest: './store_test --gtest_filter=-Fatal.* --gtest_color=yes',
      'gtest-abort': './store_test --gtest_filter=Fatal.*',
      ctest: 'ctest --output-on-failure',
      'ctest-verbose': 'ctest -V -j2',
    },
  ],
  native: [
    'g++ -g -fsanitize=address ring.cc -o asan && g++ -rdynamic ring.cc -o plain',
    {
      asan: './asan freed',
      glibc: './plain handled',
      gcc: 'gcc undeclared.c',
      ld: 'gcc unlinked.c',
    },
  ],
  python: [
    'true',
    {
      pytest: 'pytest test_store.py -rA',
      'pytest-x': 'pytest -xv test_store.py',
      'pytest-crash': 'pytest -v crash_test.py',
      unittest: 'python3 -m unittest unit',
    },
  ],
  go: ['true', { go: 'go test -timeout 2s ./...', 'go-json': 'go test -json ./store' }],
  rust: ['true', { cargo: 'RUST_BACKTRACE=1 cargo test --offline' }],
  jvm: [
    `javac -cp ${JUNIT} -d classes src/test/java/shop/*.java`,
    { junit4: `java -cp classes:${JUNIT} org.junit.runner.JUnitCore shop.StoreTest` },
  ],
  js: [
    'echo {} > package.json',
    {
      'node-tap': 'node --test --test-reporter=tap mocha.spec.js',
      'node-spec': 'node --test --test-reporter=spec mocha.spec.js',
      vitest: `node "${ROOT}/node_modules/vitest/vitest.mjs" run --globals jest.spec.js`,
    },
  ],
  ruby: ['true', { rspec: 'rspec store_spec.rb', minitest: 'ruby store_test.rb' }],
};

/** Tests and messages. Where the runtime's own files are, and which quotes a compiler uses, depends on the machine. */
const gist = (lines) => lines.map((line) => line.split(' | ').slice(0, 2).join(' | ').replace(/[‘’]/g, "'")).sort();

describe.each(Object.entries(PROJECTS))('the tools installed for %s', (project, [build, commands]) => {
  it('print what the readers expect', async () => {
    const cwd = workspace();
    cpSync(join(FIXTURES, 'projects', project), cwd, { recursive: true });
    execFileSync('bash', ['-c', build], { cwd });
    for (const [name, command] of Object.entries(commands)) {
      const { stdout } = spawnSync('bash', ['-c', `ulimit -c 0; exec 2>&1; ${command}; true`], { cwd });
      expect(gist((await readLog(stdout)).failures.map(outline)), `${command}\n${stdout}`).toEqual(
        gist(EXPECTED[name]),
      );
    }
  });
});
