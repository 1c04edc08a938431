import { expect, test } from 'vitest';
import { failureIn } from '../link/failures.js';

const fingerprintOf = (...lines) => failureIn(lines.join('\n')).fingerprint;

test("a logger's columns before a child's traceback are noise", () => {
  const lines = [
    'Traceback (most recent call last):',
    '  File "/ws/flow/cache.py", line 11, in evict',
    '    os.remove(path)',
    'OSError: [Errno 2] No such file or directory',
  ];
  const logged = (job) => fingerprintOf(...lines.map((line) => `WARNING:flow.leader:k/9/${job}    ${line}`));
  expect([logged('jobT0pa11'), logged('jobQx81zk')]).toEqual([fingerprintOf(...lines), fingerprintOf(...lines)]);
});

test("a logger's columns before a lone message are noise", () => {
  const logged = (host) => fingerprintOf(`[${host}] 2025-05-01 01:02:03 main FATAL: the journal has a torn page`);
  expect(logged('birch')).toBe(logged('maple'));
});

test("a watchdog's abort belongs to its test, wherever it caught the code", () => {
  const aborted = (name, inner) =>
    fingerprintOf(
      `[ RUN      ] test_link.${name}`,
      'test/test_helpers.cc:57: Failure',
      'Connection timed out - abort testing',
      '[box:120:0:120] Caught signal 6 (Aborted)',
      '==== backtrace (tid:    120) ====',
      ` 0 0x0000000000051a02 ${inner}()  src/worker.c:520`,
      ' 1 0x00000000007a1100 link_test::progress()  test/link_test.cc:158',
    );
  expect(aborted('send', 'poll_queue')).toBe(aborted('send', 'check_timers'));
  expect(aborted('send', 'poll_queue')).not.toBe(aborted('close', 'poll_queue'));
});

test('a wait in a shared helper belongs to its test, whatever it says', () => {
  const waited = (name) =>
    fingerprintOf(
      'java.util.concurrent.TimeoutException: Timed out waiting for cluster state',
      '\tat a.TestUtils.waitFor(TestUtils.java:5)',
      `\tat a.JoinTest.${name}(JoinTest.java:10)`,
    );
  expect(waited('joinsLate')).not.toBe(waited('leavesEarly'));
});

test('a reason on the second line is part of the cause', () => {
  const failed = (reason) =>
    fingerprintOf('java.io.IOException: upload failed', `reason: ${reason}`, '\tat a.Client.put(Client.java:5)');
  expect(failed('quota')).not.toBe(failed('bad signature'));
});

test.each([
  (number) => `store.cc:6: ERROR: CHECK( stock() == ${number} ) is NOT correct!`,
  (number) => `store.cc(5): error: in "counts": check stock() == ${number} has failed [3 != ${number}]`,
])('two checks of doctest or Boost.Test are two causes (%#)', (printed) => {
  expect(fingerprintOf(printed(4))).not.toBe(fingerprintOf(printed(5)));
});

test.each([
  ['#0  start (job=0x0) at src/job.cc:32', 'start < main'],
  ['#0  panic_abort::__rust_start_panic () at library/panic_abort/src/lib.rs:48', 'main'],
])("only the runtime's own start is passed over in %s", (frame, place) => {
  const text = `Program terminated with signal SIGSEGV, Segmentation fault.\n${frame}\n#1  0x01 in main () at src/main.cc:5`;
  expect(failureIn(text).signature).toBe(`SIGSEGV in ${place}`);
});

test.each(['crates/test_cluster/src/util.rs', 'src/testutil/read.rs'])('a panic in %s belongs to its test', (file) => {
  const panicked = (name) =>
    fingerprintOf(`---- ${name} stdout ----`, `thread '${name}' panicked at ${file}:84:5:`, 'cannot read the key back');
  expect(panicked('merge::rolls_back')).not.toBe(panicked('split::catches_up'));
});

test("a workspace named like a test's folder changes no fingerprint", () => {
  const raised = (root) =>
    fingerprintOf(
      'Error: the ledger is sealed',
      `    at append (${root}/src/ledger.js:4:9)`,
      `    at post (${root}/src/api.js:8:1)`,
    );
  expect(raised('/ci/test_utils')).toBe(raised('/ci/ws'));
});

test("scripts that fail in one framework's helper are told apart without a test's name", () => {
  const failed = (script) =>
    fingerprintOf(
      'Traceback (most recent call last):',
      '  File "/ws/qa/test_framework/test_framework.py", line 13, in main',
      `  File "/ws/qa/${script}.py", line 79, in run_test`,
      '  File "/ws/qa/test_framework/util.py", line 28, in wait_until',
      'AssertionError: predicate not true after 60 seconds',
    );
  expect(failed('relay')).not.toBe(failed('prune'));
});

test("the product's own timeout belongs to the test that waited, unless it says what for", () => {
  const waited = (name, message = 'objects are not ready') =>
    fingerprintOf(
      `a.FetchTimeoutException: ${message}`,
      '\tat a.Client.fetch(Client.java:5)',
      `\tat a.JoinTest.${name}(JoinTest.java:10)`,
    );
  expect(waited('joinsLate')).not.toBe(waited('leavesEarly'));
  const telling = 'the coordinator never granted the writer its lease';
  expect(waited('joinsLate', telling)).toBe(waited('leavesEarly', telling));
});

test.each([
  ['Test/Reconnect', 'Test/Drain', false],
  ['TestPoolSuite/TestReconnect', 'TestPoolSuite/TestDrain', false],
  ['TestSqlite/TestCreate', 'TestPostgres/TestCreate', false],
  ['TestPool/small', 'TestPool/large', true],
])('%s and %s are one Go test: %s', (first, second, same) => {
  const failed = (name) => fingerprintOf(`--- FAIL: ${name} (0.01s)`, '    pool_test.go:9: the pool holds stale peers');
  expect(failed(first) === failed(second)).toBe(same);
});

test("V8's own functions do not say where a failure is", () => {
  const failed = (caller) =>
    failureIn(
      `SyntaxError: Unexpected end of JSON input\n    at JSON.parse (<anonymous>)\n    at ${caller} (/ws/src/io.js:3:9)`,
    );
  expect(failed('readManifest').signature).toBe('SyntaxError in readManifest');
});

test("Bundler's vendored gems are not the project", () => {
  const { signature } = failureIn(
    [
      "./vendor/bundle/ruby/3.2.0/gems/orm-7.0.8/lib/orm/save.rb:80:in `save!': the handle is taken (Orm::Invalid)",
      "\tfrom ./app/signup.rb:12:in `register'",
    ].join('\n'),
  );
  expect(signature).toBe('Invalid in register');
});

test('colours that lost their ESC are noise, and a bracketed duration is not one', () => {
  const failed = (on, off) =>
    failureIn(`${on}Error: rate(errors) is over budget${off}\n    at check (/ws/alert.js:3:9)`);
  expect(failed('[0m[1;31m', '[0m').fingerprint).toBe(failed('', '').fingerprint);
  expect(failed('', ' for [5m]').message).toContain('[5m]');
});

test("the unchanged lines of Jest's diff are not the cause", () => {
  const { signature } = failureIn(
    'Error: expect(received).toBe(expected)\n\n- Expected  - 1\n+ Received  + 1\n\n  <ul class="checklist">\n- one\n+ two\n    at /ws/list.spec.js:6:4',
  );
  expect(signature).not.toContain('checklist');
});

test.each(['/usr/local/bundle/gems', '/ci/vendor/bundle/ruby/3.2.0/gems'])(
  "a gem's frames in %s count no more than if RSpec had hidden them",
  (gems) => {
    const raised = (...frames) =>
      failureIn(
        [
          '  1) Shop restocks',
          '     Failure/Error: shelf.save!',
          '',
          '     Records::Invalid:',
          '       name is taken',
          ...frames.map((frame) => `     # ${frame}`),
          "     # ./spec/shop_spec.rb:9:in `block (2 levels) in <top (required)>'",
        ].join('\n'),
      ).fingerprint;
    expect(raised(`${gems}/records-7.1.3/lib/records/checks.rb:84:in \`save!'`)).toBe(raised());
  },
);

test.each([
  [
    'the selector that was waited for',
    (id) => [`TimeoutError: no element matches [data-test-id="${id}"]`, '    at find (/ws/pages/base.js:3:1)'],
  ],
  ['the element that was hidden', (id) => [`ClickError: <button class="wide" id="${id}"> is covered`]],
  [
    "the error below Gomega's description",
    (word) => [
      '  [FAILED] creating the shelf',
      '  Unexpected error:',
      '      <*errors.errorString | 0xc00107c3a8>: ',
      `      cannot reach the ${word}`,
      '  occurred',
      '  In [It] at: /ws/shelf_test.go:30 @ 06/18/24 12:58:04.736',
    ],
  ],
  [
    "what a script test's command complained of",
    (word) => [
      '--- FAIL: TestScript/restock (1.92s)',
      '    testscript.go:558: # restocks a shelf (1.904s)',
      '        > shop restock',
      '        [stdout]',
      '        loading the shelves',
      `        shop: cannot reach the ${word}`,
      '        FAIL: testdata/script/restock.txtar:3: unexpected command failure',
    ],
  ],
  [
    "what a query printed below ClickHouse's verdict",
    (word) => ['01842_restock:   [ FAIL ] 1.92 sec. - having stderror:', `cannot reach the ${word}`],
  ],
])('%s tells two causes apart', (_, lines) => {
  expect(fingerprintOf(...lines('depot'))).not.toBe(fingerprintOf(...lines('ledger')));
});

test("a socket's error is one cause on Windows and on Linux", () => {
  const raised = (error) =>
    fingerprintOf('Traceback (most recent call last):', '  File "/ws/shop/net.py", line 8, in listen', error);
  expect(
    raised(
      'OSError: [WinError 10048] Only one usage of each socket address (protocol/network address/port) is normally permitted',
    ),
  ).toBe(raised('OSError: [Errno 98] Address already in use'));
});

test.each(["cannot lock <Job name='sync' id='X'>", 'cannot lock [request_id="X"]'])('the id in %s is noise', (said) => {
  const withId = (id) => fingerprintOf(`LockError: ${said.replace('X', id)}`);
  expect(withId('brave-otter')).toBe(withId('calm-heron'));
});

test('one panic is one cause however many threads meet it', () => {
  const panic = (worker) => ["thread '<unnamed>' panicked at src/pool.rs:4:9:", `worker ${worker} lost its lease`];
  const failed = (...workers) => fingerprintOf('---- drains stdout ----', ...workers.flatMap(panic));
  expect(failed(0, 1)).toBe(failed(0));
});
