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
