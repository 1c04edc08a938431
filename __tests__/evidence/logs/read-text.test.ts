import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readFailuresInText } from '../../../src/evidence/logs/read-text.js';
import { outline, PASTES, readExcerpt } from '../../support/logs.js';
import { mutated } from './hostile.js';

const EXPECTED = {
  'testify with -v, among logging': ['TestWatchResume | Received unexpected error: | -'],
  'testify alone': ['TestWatchResume/sub | Not equal: | watch_test.go:211'],
  'one line of a Go test': ['- | expected 3 events, got 2 | watch_test.go:211'],
  'a Go test without its result': ['TestWatchResume | condition never satisfied | watch_test.go:211'],
  'Go output quoted by a dashboard': ['TestLease | lease not revoked | lease_test.go:55'],
  gocheck: ['testRegionSuite.TestSplit | c.Assert(err, IsNil) | region_test.go:141'],
  Ginkgo: ['[sig-node] Pods should be restarted | Timed out after 30.000s. | pods.go:120'],
  'a data race': ['TestRace | WARNING: DATA RACE | example.com/kv.(*Store).Put store.go:20'],
  'Surefire as GitHub shows it': [
    'org.example.broker.TopicTest.testUnload[true, 3](4) | org.awaitility.core.ConditionTimeoutException: Assertion condition defined as a org.example.broker.TopicTest expected [1] but found [0] within 10 seconds. | org.testng.Assert.fail Assert.java:99',
  ],
  'Surefire behind a date': [
    'org.example.JobITCase.testCancel | org.example.JobException: Job failed | org.example.Job.run Job.java:10',
  ],
  'Gradle with a random seed': [
    'org.example.IndexIT.testShrink {p0=a/b} | java.lang.AssertionError: | org.hamcrest.MatcherAssert.assertThat MatcherAssert.java:18',
  ],
  'a JVM stack run together': [
    '- | java.lang.AssertionError: expected:<1> but was:<2> | org.example.IndexIT.testShrink IndexIT.java:50',
  ],
  "Surefire's closing list": [
    'TopicTest.testUnload | expected [1] but found [0] | TopicTest.check',
    'TopicTest.testOther | IllegalStateException: not open | Base.testOther',
  ],
  'frames alone': ['- |  | org.example.Store.load Store.java:10'],
  ScalaTest: [
    'must join the cluster | org.scalatest.exceptions.TestFailedException: Set(1) did not equal Set(1, 2) (ClusterSpec.scala:88) | org.scalatest.Assertions.fail Assertions.scala:472',
  ],
  'xUnit with an inner exception': [
    'System.Net.Http.Tests.ClientTest.Send_Cancels(mode: 1) | System.IO.IOException: Broken pipe | System.Net.Loop.Read Loop.cs:12',
  ],
  'xUnit without its test': ['- | Assert.Equal() Failure | Wire.Tests.A.Reads A.cs:12'],
  'an unhandled .NET exception': ['- | System.InvalidOperationException: outer | Shop.Store.Read Store.cs:5'],
  'TAP with a timeout': ['parallel/test-worker-exit | timeout | -'],
  "TAP with Node's own output": [
    'parallel/test-fs-watch | AssertionError [ERR_ASSERTION]: Expected values to be strictly equal: | FSWatcher.<anonymous> test-fs-watch.js:40',
  ],
  'a Node stack without a class': [
    'parallel/test-fs-watch | Error: Mismatched <anonymous> function calls. Expected exactly 1, actual 0. | Proxy.mustCall index.js:400',
  ],
  'a Tcl exception': ['- | I/O error reading reply | - | stopped'],
  'a Rust panic before 1.73': ['raft::test_split | assertion failed: `(left == right)` | raft.rs:10'],
  'a fatal log line': [
    '- | [2024/03/01 10:00:00.123 +00:00] [FATAL] [lib.rs:465] ["region 2 not found"] [backtrace="   0: x"] | -',
  ],
  'unittest, then prose': [
    'test.test_asyncio.test_ssl.TestSSL.test_timeout [big] | AssertionError: 1.5 not less than 1 | test_timeout test_ssl.py:12',
  ],
  'Python without indentation': ['- | store.Missing: lamp | load store.py:9'],
  "Python behind a logger's prefix": ['- | OSError: [Errno 28] No space left on device | run worker.py:3'],
  'the end of a pytest block': ['- | AssertionError: assert 1 == 2 | test_steal test_steal.py:120'],
  "pytest's closing line": ['tests/test_a.py::test_b[x - y] | TimeoutError: Test timeout after 30s | -'],
  'gtest without its RUN line': ['rc/test_ucp_am.send/0 | Failed | test.cc:366'],
  'a UCX assertion': [
    "rcx/test_ucp_tag.send/1 | Assertion `ep->tx.avail > 0' failed: avail=0 | ucs_handle_error | stopped",
  ],
  'gtest among log lines': ['rcx/test_ucp_tag.send/1 | Error: Destination is unreachable | ucp_test.cc:55'],
  'a UCX segmentation fault': [
    'rcx/test_ucp_tag.send/1 | Segmentation fault | ucs_debug_print_backtrace debug.c:656 | stopped',
  ],
  'gMock with a stack': [
    "Ip/ProxyTest.Resets/IPv4 | Actual function call count doesn't match EXPECT_CALL(cb, onReset())... | proxy_test.cc:88",
  ],
  glog: ['- | Check failed: it != map.end() missing 7 | google::LogMessage::Fail'],
  Ray: ['- | Check failed: it != map.end() missing | ray::operator<<'],
  Tcl: [
    "Replica syncs | Expected '1' to be equal to '0' (context: type eval line 6 cmd {assert_equal 1 0} proc ::test) | -",
  ],
  Catch2: ['Store loads a lamp | REQUIRE( stock() == 4 ) | store_test.cpp:12'],
  Julia: ['- | Test Failed at /src/test/store.jl:12 | -'],
  Minitest: ['StoreTest#test_a | Expected false to be truthy. | store_test.rb:9'],
  'a Mocha hook': ['Store "before each" hook for "loads" | Error: connect ECONNREFUSED 127.0.0.1:5432 | - | stopped'],
  'a Jest timeout': ['store › loads | Error: thrown: "Exceeded timeout of 5000 ms for a test. | store.test.ts:10'],
  prose: ["- | The job fails now and then, see the link. I don't know why it failed. | -"],
  'a Go timeout without goroutines': ['TestSnapshot | panic: test timed out after 10m0s | -'],
  'two interleaved streams': ['- | OSError: gone | push b.py:2', "- | KeyError: 'a' | pull a.py:1"],
  Ant: ['shop.StoreTest.loads | java.lang.IllegalStateException: no item lamp | shop.Store.load Store.java:9'],
  ExUnit: ['loads a lamp (StoreTest) | KeyError: key :lamp not found | store_test.exs:7'],
  XCTest: [
    'ShopTests.StoreTests testCounts | XCTAssertEqual failed: ("3") is not equal to ("4") | StoreTests.swift:12',
  ],
  Bazel: ['//shop:store_test | Test failed | -'],
  Clang: ["- | error: use of undeclared identifier 'shelf' | store.c:12 | stopped"],
  MSVC: ["- | error C2065: 'shelf': undeclared identifier | store.cpp:12 | stopped"],
  javac: ['- | error: cannot find symbol | Store.java:12 | stopped'],
  Kotlin: ['- | Unresolved reference: shelf | Store.kt:12 | stopped'],
  rustc: ['- | error[E0425]: cannot find value `shelf` in this scope | lib.rs:12 | stopped'],
  tsc: ["- | error TS2304: Cannot find name 'shelf'. | store.ts:12 | stopped"],
  CMake: [
    '- | CMake Error: Could not find a package configuration file provided by "Shelf". | CMakeLists.txt:12 | stopped',
  ],
  HotSpot: ['- | Segmentation fault | store_pop'],
  "PyTorch's C++ frames": ["- | terminate called after throwing an instance of 'c10::Error' | c10::Error::Error"],
  'a Go test whose child says why it exited': ['TestRun | FATAL: shadow memory overlaps | run_test.go:53'],
  'cargo with --nocapture on one thread': ['tests::loads | Test failed | -'],
  'a race whose read comes first': ['- | WARNING: DATA RACE | example.com/kv.put store.go:20'],
  "ThreadSanitizer's race whose read comes first": ['- | ThreadSanitizer: data race | put ring.cc:20'],
  "a Go timeout without goroutines, and its package's result": [
    'TestDrain | panic: test timed out after 30m0s | - | stopped',
  ],
  "Node's own runner": ['parallel/test-agent | Error: read ECONNRESET | Socket.done test-agent.js:20'],
  'an assertion in two lines': ["- | 'queued == 0' is not true | network.c:15"],
  "an assertion of .NET's runtime": ["- | Assertion failed 'onFrame' in 'Main' | -"],
  pg_regress: ['shelves | The output differs: SELECT count(*) > 0 FROM shelves; | -'],
  'an abort after a fatal log line': ["- | Logical error: 'shelves overlap'. | -"],
  'a Rust panic that only unwinds': ['- | error: no layout for `Shelf` | errors.rs:16'],
  'Ginkgo without its header': ['Store loads a lamp | no item lamp | store_test.go:47'],
  'CTest without its totals': ['shelf | The test timed out | - | stopped'],
  'a UCX fatal error of two lines': [
    'rc/test_peer.send/1 | Retry count exceeded on mlx5_0:1 | completion_with_err log.c:139 | stopped',
  ],
  'a UCX assertion of two lines': ["- | Assertion `avail > 0' failed: avail=0 | post_send ep.c:12"],
  Valgrind: ['- | Valgrind: memory is definitely lost | ep_create ep.c:310'],
  'Mocha without its totals': ['Store loads | Error: timeout of 5000ms exceeded. | -'],
  'a Go helper that logs after the failure': ['TestBackup | error executing BACKUP: no lease | backup_test.go:15'],
};

it.each([...PASTES])('reads %s', async (title, text) => {
  const expected = EXPECTED[title];
  expect(readFailuresInText(text).map(outline)).toEqual(expected);
  // A job whose log is the same text must fail of something that the paste has.
  const inLog = await readExcerpt(text);
  if (title !== 'frames alone') for (const failure of inLog) expect(expected).toContain(outline(failure));
});

it('keeps the statement with which a pytest paste begins', () => {
  const [{ trace }] = readFailuresInText('>       assert stock() < 3\nE       assert 4 < 3\n\na.py:7: AssertionError');
  expect(trace).toContain('assert stock() < 3');
});

it('marks what only the fallback found', () => {
  expect(readFailuresInText(PASTES.get('Julia'))).toMatchObject([{ source: 'job' }]);
  expect(readFailuresInText('Please add a dark theme.')).toEqual([]);
});

it('shows no values from a pasted gdb session', () => {
  const text =
    'Program terminated with signal SIGSEGV, Segmentation fault.\n#0  login (password=0x1 "hunter2") at a.c:3\n#1  0x01 in main () at a.c:9';
  const [{ crash, ...shown }] = readFailuresInText(text);
  expect(JSON.stringify(shown)).not.toContain('hunter2');
  expect(crash.privateText).toContain('hunter2');
});

it('survives garbled text, and reads it the same with other line ends', () => {
  const property = fc.property(mutated, (text) => {
    const plain = text.replaceAll('\r', '');
    expect(readFailuresInText(plain.replaceAll('\n', '\r\n'))).toEqual(readFailuresInText(plain));
  });
  fc.assert(property, { seed: Number(process.env.FUZZ_SEED ?? 4), numRuns: Number(process.env.FUZZ_RUNS ?? 200) });
});

// Each took time that grew faster than its size. At these sizes such a fault outlasts the test's time limit.
it.each([
  ["a pytest header that repeats 'test'", `____ ${'test'.repeat(990)}\n`.repeat(40), 0],
  [
    'many tests named alike',
    Array.from({ length: 4000 }, (_, at) => `Case${at}: run, took: 1 s Time elapsed: 1 s <<< ERROR!\n`).join(''),
    4000,
  ],
])('is quick on %s', (_, text, count) => {
  expect(readFailuresInText(text)).toHaveLength(count);
});
