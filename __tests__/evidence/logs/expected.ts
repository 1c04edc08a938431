const GTEST = [
  'Store.Counts | Expected equality of these values: | store_test.cc:7',
  'Store.Throws | C++ exception with description "shelf is locked" thrown in the test body. | -',
  'All/Sizes.Fit/1 | Value of: GetParam() < 10 | store_test.cc:11',
];
const ASSERTS = "Fatal.Asserts | Assertion `stock() == 0' failed. | Fatal_Asserts_Test::TestBody store_test.cc:13";
const CTEST = [GTEST[0], ASSERTS, 'Fatal.Hangs | The test timed out | -', 'script | error: cannot open shelf.db | -'];
const PYTEST = [
  'test_store.py::test_shelf | OSError: shelf is locked | shelf test_store.py:12',
  'test_store.py::TestStore::test_load | store.MissingItem: no item lamp | load store.py:7',
  'test_store.py::TestStore::test_fits[20] | AssertionError: assert 20 < 10 | test_fits test_store.py:29',
  'test_store.py::test_child | MissingItem: no item lamp | load store.py:7',
];
const GO_STORE = [
  'TestCount | count = 3, want 4 | store_test.go:10',
  'TestSizes/large | does not fit: | store_test.go:16',
];
const GO = [
  'example.com/shop/broken | undefined: restock | broken_test.go:5 | stopped',
  'TestWaits | panic: test timed out after 2s | example.com/shop/hangs.waitForStock hangs_test.go:8 | stopped',
  'TestPop | panic: runtime error: index out of range [1] with length 0 | example.com/shop/panics.(*Ring).Pop panics_test.go:7 | stopped',
  ...GO_STORE,
];
const UNWRAP = 'tests::loads | called `Result::unwrap()` on an `Err` value: ParseIntError { kind: InvalidDigit }';
const JVM = [
  'shop.StoreTest.counts | java.lang.AssertionError: expected:<4> but was:<3> | shop.StoreTest.counts StoreTest.java:27',
  'shop.StoreTest.loads | java.lang.IllegalStateException: cannot load lamp | shop.StoreTest.read StoreTest.java:9',
];
const LOADS = 'RangeError: no item lamp | load store.js:2';
const COUNTS = 'AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:';
const NODE = [`loads | ${LOADS}`, `counts | ${COUNTS} | TestContext.<anonymous> mocha.spec.js:8`];

/** The failures of each project in `fixtures/projects`, by the log that its tool writes, as `outline` gives them. */
export const EXPECTED = {
  gtest: GTEST,
  'gtest-brief': GTEST,
  'gtest-abort': [`${ASSERTS} | stopped`],
  ctest: CTEST,
  'ctest-verbose': CTEST,
  asan: ['- | AddressSanitizer: heap-use-after-free | shop::Ring::pop ring.cc:10'],
  lsan: ['- | LeakSanitizer: detected memory leaks | main ring.cc:22'],
  tsan: ['- | ThreadSanitizer: data race | shop::bump ring.cc:13'],
  ubsan: [
    "- | runtime error: signed integer overflow: 2 + 2147483646 cannot be represented in type 'int' | main ring.cc:26",
  ],
  glibc: ['- | Segmentation fault | shop::Ring::pop'],
  gcc: ['- | error: ‘shelf’ undeclared (first use in this function) | undeclared.c:2 | stopped'],
  ld: ["- | undefined reference to `restock' | - | stopped"],
  pytest: PYTEST,
  'pytest-short': PYTEST,
  'pytest-native': PYTEST,
  'pytest-no': [
    'test_store.py::TestStore::test_load | store.MissingItem: no item lamp | -',
    'test_store.py::TestStore::test_fits[20] | AssertionError: assert 20 < 10 | -',
    "test_store.py::test_child | subprocess.CalledProcessError: Command '['... | -",
    'test_store.py::test_shelf | OSError: shelf is locked | -',
  ],
  'pytest-x': [`${PYTEST[1]} | stopped`],
  'pytest-crash': [
    'crash_test.py::test_peek | Fatal Python error: Segmentation fault | peek crash_test.py:5 | stopped',
  ],
  unittest: [
    'unit.StoreTest.test_load | store.MissingItem: no item lamp | load store.py:7',
    'unit.StoreTest.test_count | AssertionError: Lists differ: [1, 2] != [1, 3] | test_count unit.py:12',
  ],
  go: GO,
  'go-verbose': GO,
  'go-json': GO_STORE,
  cargo: [
    'tests::counts | assertion `left == right` failed | shop::tests::counts lib.rs:13',
    `${UNWRAP} | shop::load lib.rs:2`,
    'tests::returns | Error: "shelf is locked" | - | stopped',
  ],
  'cargo-nocapture': [
    'tests::counts | assertion `left == right` failed | lib.rs:13',
    `${UNWRAP} | lib.rs:2`,
    'tests::returns | Test failed | - | stopped',
  ],
  maven: JVM,
  junit4: JVM,
  gradle: [
    'shop.StoreTest.counts | java.lang.AssertionError | StoreTest.java:27',
    'shop.StoreTest.loads | java.lang.IllegalStateException | StoreTest.java:9',
  ],
  jest: [
    `store › loads | ${LOADS}`,
    'store › counts | Error: expect(received).toBe(expected) // Object.is equality | Object.toBe jest.spec.js:6',
  ],
  vitest: [
    `store > loads | ${LOADS}`,
    'store > counts | AssertionError: expected 3 to be 4 // Object.is equality | jest.spec.js:6',
  ],
  mocha: [`store loads | ${LOADS}`, `store counts | ${COUNTS} | Context.<anonymous> mocha.spec.js:8`],
  'node-tap': NODE,
  'node-spec': NODE,
  rspec: [
    'Store loads | KeyError: no item lamp | load_item store_spec.rb:2',
    'Store counts | expected: 4 | block (2 levels) in <top (required)> store_spec.rb:7',
  ],
  catch2: [
    'store counts | REQUIRE( stock() == 4 ) | catch2.cc:5',
    'store loads | due to unexpected exception with message: | catch2.cc:6',
    'store may fail | REQUIRE( stock() == 5 ) | catch2.cc:7',
  ],
  doctest: [
    'store counts | CHECK( stock() == 4 ) is NOT correct! | doctest.cc:6',
    'store loads | test case THREW exception: no item lamp | doctest.cc:7',
  ],
  boost: [
    'counts | check stock() == 4 has failed [3 != 4] | boost.cc:5',
    'loads | std::runtime_error: no item lamp | -',
  ],
  cmocka: ['counts | 0x3 != 0x4 | cmocka.c:6'],
  check: ["core:counts | Assertion '3 == 4' failed: 3 == 3, 4 == 4 | check.c:3"],
  bats: ["store counts | `[ 3 -eq 4 ]' failed | store.bats:3"],
  phpunit: [
    'StoreTest::testLoads | RuntimeException: no item lamp | StoreTest.php:5',
    'StoreTest::testCounts | Failed asserting that 3 is identical to 4. | StoreTest.php:4',
  ],
  prove: ["store counts | got: '3' | store.t:3"],
  'prove-died': ['- | no item lamp | dies.t:3 | stopped'],
  gocheck: [
    'StoreSuite.TestCounts | c.Assert(3, Equals, 4) | store_test.go:18',
    'StoreSuite.TestPops | panic: runtime error: index out of range [-1] | pop store_test.go:15',
  ],
  ginkgo: [
    'Store counts | Expected | store_test.go:19',
    'example.com/shop/specs | panic: assignment to entry in nil map | example.com/shop/specs.restock store_test.go:16 | stopped',
  ],
  gotestsum: ['TestCounts/lamp | Not equal: | store_test.go:12'],
  nextest: [
    `${UNWRAP} | lib.rs:2`,
    'tests::counts | assertion `left == right` failed | lib.rs:13',
    'tests::returns | Error: "shelf is locked" | -',
  ],
  junit5: [
    'shop.StoreTest.counts | org.opentest4j.AssertionFailedError: expected: <4> but was: <3> | shop.StoreTest.counts StoreTest.java:14',
    'shop.StoreTest.loads | java.lang.IllegalStateException: no item lamp | shop.StoreTest.load StoreTest.java:9',
  ],
  meson: ['shelf | error: cannot open shelf.db | -'],
  automake: ['shelf.sh | error: cannot open shelf.db | -'],
  trial: [
    'trial_store.StoreTests.test_counts | twisted.trial.unittest.FailTest: 3 != 4 | test_counts trial_store.py:9',
    'trial_store.StoreTests.test_loads | twisted.trial.unittest.FailTest: Success result expected on <Deferred at 0x7fee02bcbd40 current result: None>, found failure result instead: | load trial_store.py:5',
    'trial_store.ShelfTests.test_holds | builtins.OSError: no shelf | setUp trial_store.py:17',
    'trial_store.ShelfTests.test_tilts | builtins.OSError: no shelf | setUp trial_store.py:17',
    'trial_store.StoreTests.test_sweeps | twisted.trial.util.DirtyReactorAggregateError: Reactor was unclean. | -',
  ],
  deno: ['loads a lamp | TypeError: no lamp | load deno_store.js:1'],
  exunit: [
    'loads a lamp (StoreTest) | KeyError: key :lamp not found in: | Keyword.fetch! keyword.ex:608',
    'counts (StoreTest) | Assertion with == failed | store_test.exs:11',
    'waits (StoreTest) | exit: exited in: GenServer.call(:shelf, :drain, 5000) | GenServer.call gen_server.ex:1135',
    'links (StoreTest) | KeyError: key :desk not found in: | Keyword.fetch! keyword.ex:608',
    'ShelfTest | KeyError: key :shelf not found in: | Keyword.fetch! keyword.ex:608 | stopped',
  ],
  minitest: [
    'StoreTest#test_counts | Expected: 4 | store_test.rb:9',
    'StoreTest#test_loads | KeyError: no item lamp | test_loads store_test.rb:5',
  ],
  lldb: ['- | Segmentation fault | shop::Ring::pop ring.cc:1'],
  tcltest: ['shop-1.2 | Result was: 3 Result should have been (exact matching): 4 | -', 'shop-2.1 | no customer 7 | -'],
};
