const JUNIT = '/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar:.';
const LEVELS = ['-O0', '-O1', '-O2'];

/**
 * How each tool builds and runs its files in fixtures/. The variable CAUSE picks the way in which they fail.
 * Causes joined by `~` print the same but for a line number or, in a shared helper, the test.
 * `build` and `run` are shell commands for round 0, 1 or 2.
 */
export const TOOLS = [
  {
    name: 'gtest',
    files: ['queue_test.cc'],
    causes: 'not-drained not-closed pending status-503 status-401 handshake start-not-ready~restart-not-ready',
    build: (round) => `g++ -g ${LEVELS[round]} "$PWD/queue_test.cc" -lgtest -lgtest_main -pthread -o check`,
    run: (round) => `./check --gtest_filter='*/${round}:WorkerTest.*'`,
  },
  {
    name: 'ASan',
    files: ['ring.c'],
    causes: 'null-ring~null-slots null-ring-on-close overflow use-after-free negative-head huge-head',
    build: (round) => `gcc -g ${LEVELS[round]} -fsanitize=address "$PWD/ring.c" -o check`,
    run: () => './check',
  },
  {
    name: 'pytest',
    files: ['jobs.py', 'test_jobs.py'],
    causes:
      'missing-job no-owner no-lease still-queued still-running status-503 status-401 never-started never-stopped',
    run: (round) =>
      `pytest -p no:cacheprovider --tb=${['auto', 'short', 'native'][round]} -k ${['file', 'aws', 'azure'][round]}`,
  },
  {
    name: 'Go',
    files: ['lease.go', 'lease_test.go'],
    causes: 'nil-lease~nil-holder closed-channel expired wrong-holder status-503 status-401',
    build: (round) =>
      `go mod init example.com/lease && go test -c -o check ${['-gcflags="-N -l"', '-gcflags=-l', ''][round]}`,
    run: (round) => `./check ${round === 1 ? '-test.v' : ''}`,
  },
  {
    name: 'cargo',
    files: ['lib.rs'],
    causes: 'no-leader no-term~no-vote lagging not-quiet not-committed',
    build: (round) =>
      `printf '[package]\\nname="raft"\\nversion="0.1.0"\\nedition="2021"\\n[lib]\\npath="lib.rs"\\n[profile.test]\\nopt-level=${round}\\n' > Cargo.toml && cargo test --offline --lib --no-run`,
    run: (round) => `RUST_BACKTRACE=${['0', '1', 'full'][round]} cargo test --offline --lib`,
  },
  {
    name: 'JUnit',
    files: ['Pool.java', 'PoolTest.java'],
    causes: 'double-release pool-closed wrapped leak shrunk not-blocked~not-woken not-evicted',
    build: () => `javac -cp ${JUNIT} *.java`,
    run: () => `java -XX:TieredStopAtLevel=1 -cp ${JUNIT} org.junit.runner.JUnitCore PoolTest`,
  },
  {
    name: 'Node',
    files: ['upload.mjs', 'upload.check.mjs'],
    causes: 'no-session no-parts part-lost status-503 status-401 bytes-left~handles-left',
    run: (round) => `node --test-reporter=${round === 1 ? 'spec' : 'tap'} upload.check.mjs`,
  },
];
