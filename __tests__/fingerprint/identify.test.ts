import { describe, expect, test } from 'vitest';
import { projectFrames } from '../../src/fingerprint/frames.js';
import { createIdentifier } from '../../src/fingerprint/identify.js';
import { parseTestName } from '../../src/fingerprint/test-name.js';
import { EMPTY_CONFIG } from '../../src/model/config.js';
import { createFailure } from '../../src/model/failure.js';

/** `load store.py 88` */
function frame(text) {
  const [name, file = null, line] = text.split(' ');
  return { function: name === '-' ? null : name, file, line: line ? Number(line) : null };
}

function identify({ stack = [], source, config = {}, signal, ...fields }) {
  const crash = signal ? { signal, binary: '/build/netd', hang: false } : null;
  const failure = createFailure({
    source: 'junit',
    message: '',
    type: signal ?? null,
    frames: stack.map(frame),
    crash,
    ...fields,
  });
  return createIdentifier({ ...EMPTY_CONFIG, ...config }, source && (() => source))(failure);
}

const EXCEPTION = {
  test: 'sort.SortTest.testAwsSingle',
  type: 'store.NoSuchJobException',
  message: "store.NoSuchJobException: job 'a1b2c3' does not exist",
  stack: ['load src/store.py 88', 'processFinishedJob src/leader.py 40', 'testAwsSingle test/sortTest.py 9'],
};
const BARE_ASSERTION = {
  test: 'a.PoolTest.testRelease',
  type: 'java.lang.AssertionError',
  message: 'expected [true] but found [false]',
  stack: ['org.testng.Assert.fail Assert.java 94', 'a.PoolTest.testRelease PoolTest.java 1'],
};
const CRASH = {
  signal: 'SIGSEGV',
  message: 'Segmentation fault',
  stack: ['ring_pop ring.c 1', 'drain link.c 7', 'main main.c 3'],
};
const TIMEOUT = { test: 'uploads resumes a broken upload', message: 'Error: Timeout of 2000ms exceeded.' };
const GTEST = {
  test: 'udp/link_test.reconnect/3',
  message: 'Value of: closed(link)\n  Actual: false\nExpected: true',
  stack: ['- link_test.cc 9'],
};
const STATUS = { ...BARE_ASSERTION, message: 'expected:<200> but was:<503>' };

describe('one cause', () => {
  test.each([
    [
      'in another test',
      EXCEPTION,
      { test: 'a.b', stack: [...EXCEPTION.stack.slice(0, 2), 'retry src/util.py 3', 'b test/test_a.py 1'] },
    ],
    [
      'installed rather than checked out',
      EXCEPTION,
      { stack: EXCEPTION.stack.map((f) => f.replace('src/', '/v/lib/python3.11/site-packages/toil/')) },
    ],
    [
      'below a library',
      EXCEPTION,
      { stack: ['get /v/site-packages/boto/sdb.py 3', 'run /usr/lib/python3.9/threading.py 1', ...EXCEPTION.stack] },
    ],
    [
      'with an unqualified type',
      EXCEPTION,
      { type: 'NoSuchJobException', message: 'NoSuchJobException: job "ff01" does not exist' },
    ],
    [
      'through abort and a signal handler',
      CRASH,
      { stack: ['__GI_raise', 'abort', 'sig_handler debug.c 3', ...CRASH.stack] },
    ],
    ["in a sanitizer's words", CRASH, { source: undefined, message: 'SEGV on unknown address 0x000000000008' }],
    [
      'with its statement from gdb or from the checkout',
      { ...CRASH, source: ['  return r->head; // first'] },
      { source: undefined, message: 'Segmentation fault at: return r->head;' },
    ],
    [
      'with its statement moved',
      { ...BARE_ASSERTION, source: ['assertTrue(a);'] },
      { source: ['', '  assertTrue(a);'], stack: ['a.PoolTest.testRelease PoolTest.java 2'] },
    ],
    ['with another parameter', GTEST, { test: 'udp6/link_test.reconnect/14 <lo>' }],
    [
      'with its parameter in the message',
      { ...TIMEOUT, test: 't.test_get[aws]', message: "no bucket 'aws'" },
      { test: 't.test_get[azure]', message: "no bucket 'azure'" },
    ],
    [
      'under a mask of the project',
      { ...EXCEPTION, message: 'lost shard north', config: { masks: ['shard \\w+'] } },
      { message: 'lost shard south' },
    ],
    [
      'under a frame that the project skips',
      { ...CRASH, config: { skipFrames: ['^xmalloc$'] } },
      { stack: ['xmalloc mem.c 4', ...CRASH.stack] },
    ],
  ])('%s', (_, failure, change) => {
    expect(identify({ ...failure, ...change }).fingerprint).toBe(identify(failure).fingerprint);
  });
});

describe('two causes', () => {
  const helper = (test) => ({
    test: `a.PoolTest.${test}`,
    message: 'pool not drained',
    stack: ['a.PoolTest.assertDrained PoolTest.java 9', `a.PoolTest.${test} PoolTest.java 1`],
  });
  test.each([
    ['another exception', EXCEPTION, { type: 'KeyError', message: 'KeyError: 7' }],
    ['another caller', EXCEPTION, { stack: ['load src/store.py 88', 'stopServices src/leader.py 9'] }],
    [
      'another root cause',
      { ...EXCEPTION, message: 'failed\nCaused by: OSError: disk gone' },
      { message: 'failed\nCaused by: OSError: link down' },
    ],
    ['another expression', GTEST, { message: GTEST.message.replace('closed', 'idle') }],
    ['another element', { ...GTEST, message: 'Value of: done[0]' }, { message: 'Value of: done[1]' }],
    [
      'another expected value',
      { ...STATUS, message: 'expected:<5> but was:<0>' },
      { message: 'expected:<8> but was:<0>' },
    ],
    [
      'another assertion that prints the same',
      { ...BARE_ASSERTION, source: ['assertTrue(a);'] },
      { source: ['assertTrue(b);'] },
    ],
    ['another crashing statement', { ...CRASH, source: ['x = r->head;'] }, { source: ['y = r->tail->next;'] }],
    ['another status in a comparison', STATUS, { message: 'expected:<200> but was:<401>' }],
    [
      'another status in a sentence',
      { ...EXCEPTION, message: 'GET /a returned 503' },
      { message: 'GET /a returned 401' },
    ],
    ['another exit code', { ...TIMEOUT, message: 'exit status 137' }, { message: 'exit status 1' }],
    [
      'another file that does not load',
      { test: 'test.a.test.mjs', message: 'test failed' },
      { test: 'test.b.test.mjs' },
    ],
    ['a bare timeout in another test', TIMEOUT, { test: 'login keeps the cookie' }],
    ['a shared helper in another test', { ...BARE_ASSERTION, ...helper('testRelease') }, helper('testEvict')],
    [
      'a guard with another caller',
      { ...CRASH, stack: ['check_index a.c 1', 'get a.c 2', 'read a.c 3'] },
      { stack: ['check_index a.c 1', 'get a.c 2', 'write a.c 3'] },
    ],
  ])('%s', (_, failure, change) => {
    expect(identify({ ...failure, ...change }).fingerprint).not.toBe(identify(failure).fingerprint);
  });
});

test.each([
  ['tests.test_a.TestX.test_y[a-1]', 'tests/test_a.py::TestX::test_y[b c]'],
  ['tests.test_a.test_y', 'tests\\test_a.py::test_y'],
  ['a.PoolTest.testRelease(int)[2]', 'testRelease[1](a.PoolTest)'],
  ['a.PoolTest.testRelease', 'PoolTest > testRelease() '],
  ['example.com/kv/lease.TestRenew', 'TestRenew'],
  ['udp/link_test.reconnect/3', 'link_test.reconnect/9, where GetParam() = lo'],
  ['/home/ci/app/b.test.mjs', 'D:\\a\\1\\b.test.mjs'],
  ['Cart adds an item.Cart adds an item', 'Cart › adds an item'],
  ['shop::test_store.loads', 'loads'],
  ['shop::test_store.shelf::loads', 'shelf::loads'],
])('%s is the test %s', (a, b) => {
  const [x, y] = [a, b].map(parseTestName);
  expect([x.suite, x.name]).toEqual([y.suite, y.name]);
});

test('a JVM test that is printed without its class has that of its frame', () => {
  const failure = { message: 'expected: <true> but was: <false>', stack: ['shop.StoreTest.loads StoreTest.java 9'] };
  const [bare, full] = ['loads', 'shop.StoreTest.loads'].map((test) => identify({ ...failure, test }).fingerprint);
  expect(bare).toBe(full);
});

test('a stack of only the runtime has no project frames', () => {
  const stack = [
    'runtime.gopanic /usr/local/go/src/runtime/panic.go 1',
    'std::terminate',
    '__libc_start_main',
    'run node:internal/test 1',
  ];
  expect(projectFrames(stack.map(frame), EMPTY_CONFIG)).toEqual([]);
});

// Issues and rule files hold these values. If this fails, the change needs a new version of the fingerprint.
test('v1 fingerprints never change', () => {
  const lines = [EXCEPTION, BARE_ASSERTION, CRASH, { ...CRASH, source: ['return r->head;'] }, TIMEOUT, GTEST, STATUS]
    .map(identify)
    .map(({ fingerprint, signature }) => `${fingerprint} ${signature}`);
  expect(lines).toMatchInlineSnapshot(`
    [
      "v1:80a023686de51627 NoSuchJobException in load < processFinishedJob",
      "v1:5d3b84bd27c5b9dc expected [true] but found [false] in testRelease",
      "v1:327985d6a2388d84 SIGSEGV in ring_pop < drain",
      "v1:225fde723c7905d9 SIGSEGV in ring_pop < drain",
      "v1:73c4d3ebcba61b80 Timeout of 2000ms exceeded. in uploads resumes a broken upload",
      "v1:640d108f7a357e93 Value of: closed(link) Actual: false Expected: true in reconnect",
      "v1:5adb4a365a398182 expected:<200> but was:<503> in testRelease",
    ]
  `);
});
