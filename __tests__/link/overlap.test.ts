import { describe, expect, test } from 'vitest';
import { labelledPastes } from '../../bench/accuracy/labelled.mjs';
import { readFailuresInText } from '../../src/evidence/logs/read-text.js';
import { createIdentifier } from '../../src/fingerprint/identify.js';
import { answerFromCopy } from '../../src/link/copied-issues.js';
import { findMatches } from '../../src/link/find-matches.js';
import { EMPTY_CONFIG } from '../../src/model/config.js';
import { failureIn, pasted, question } from './failures.js';

const FIRST = 'queued: fatal: jobs.c:412 purge_job: cannot take the mutex: Invalid argument';
const SECOND = 'queued: error: locks.c:88 lock_controller: Resource deadlock avoided';

const issueWith = (body, number = 1) => ({
  number,
  label: `#${number}`,
  url: `${number}`,
  title: '',
  body,
  state: 'open',
  labels: [],
  comments: [],
});

function links(log, paste) {
  const [matches] = findMatches([failureIn(log)], [issueWith(pasted(paste))], EMPTY_CONFIG);
  return matches.map(({ strength }) => strength).filter((strength) => strength !== 'weak');
}

test('a paste that begins after the picked line links, but has no equal fingerprint to waive with', () => {
  expect(links(`${FIRST}\n${SECOND}`, SECOND.replace('88', '93'))).toEqual(['strong']);
});

test('a paste with a complaint that the log lacks does not link', () => {
  expect(links(`${FIRST}\n${SECOND}`, `${SECOND}\nqueued: cannot read the state file`)).toEqual([]);
});

test('a complaint far from the failure does not link', () => {
  const log = `${SECOND}\n${'step done\n'.repeat(8)}${FIRST}`;
  expect(links(log, SECOND)).toEqual([]);
});

test('an exception pasted with a summary line belongs to that test', () => {
  const summary = 'FAILED tests/test_nanny.py::test_restart';
  const error = 'comm.ClosedError: heartbeat stream closed';
  expect(links(`${summary} - ${error}`, `${error}\n${summary}`)).not.toEqual([]);
  expect(links(`${summary} - KeyError: 'worker'`, `${error}\n${summary}`)).toEqual([]);
});

/** The answer for each failure of the log, given issues with these bodies. */
function answers(log, ...bodies) {
  const identify = createIdentifier(EMPTY_CONFIG);
  const failures = readFailuresInText(log).map((failure) => ({ ...failure, ...identify(failure) }));
  const issues = bodies.map((body, at) => issueWith(body, at + 1));
  return answerFromCopy(question(failures), issues, { name: 'a file', flakyLabel: 'flaky' });
}

const linkedIssues = async (...given) => (await answers(...given)).map(({ ruling }) => ruling?.issue.number ?? null);

const QUEUE_ERROR =
  '[1700000001.5] [box:41:0] verbs.c:162 NET ERROR create_queue_pair(rc) failed, syndrome 0x2b8: Remote I/O error';
const gtest = (name, ...lines) =>
  [`[ RUN      ] Link.${name}`, ...lines, `[  FAILED  ] Link.${name} (3 ms)`].join('\n');

describe('a paste of an error that a test printed', () => {
  test('links when the failure itself says little, and the reason says what agrees', async () => {
    const [{ ruling }] = await answers(
      gtest('Connects', QUEUE_ERROR, 'link_test.cc:70: Failure', 'Error: Input/output error'),
      pasted(QUEUE_ERROR.replace('162', '171')),
    );
    expect(ruling).toMatchObject({ verdict: 'known', blocking: true, basis: 'similarity' });
    expect(ruling.reason).toMatch(/^same .*(?:error line|message).* as the failure pasted in #1$/);
  });

  test('is only related when the test then failed of something else', async () => {
    const log = gtest(
      'Connects',
      QUEUE_ERROR,
      'link_test.cc:70: Failure',
      'checksum of the handshake payload is corrupt',
    );
    const [{ ruling, related }] = await answers(log, pasted(QUEUE_ERROR));
    expect(ruling).toBeNull();
    expect(related).toMatchObject([{ issue: { number: 1 }, reason: expect.stringContaining('own message') }]);
  });

  test.each([
    ['passed', `[ RUN      ] Link.Opens\n${QUEUE_ERROR}\n[       OK ] Link.Opens (1 ms)`, [null]],
    ['failed', gtest('Opens', QUEUE_ERROR, 'link_test.cc:20: Failure', 'Error: Input/output error'), [1, null]],
  ])('does not explain the next test after one that %s', async (_, before, expected) => {
    const next = gtest('Closes', 'link_test.cc:70: Failure', 'Error: Input/output error');
    expect(await linkedIssues(`${before}\n${next}`, pasted(QUEUE_ERROR))).toEqual(expected);
  });
});

describe('a chain of exceptions', () => {
  const root = [
    'Caused by: a.json.ParseException: no content to map at the end of the lock file',
    '\tat a.log.Parser.readLock(Parser.java:14)',
    '\tat a.log.Writer.listLocks(Writer.java:20)',
    '\tat a.log.Writer.write(Writer.java:9)',
  ];
  const chain = (outer, cause = root) =>
    [`a.${outer}: cannot write the commit entry`, '\tat a.Table.commit(Table.java:5)', ...cause].join('\n');

  test('links under another wrapper', async () => {
    expect(await linkedIssues(chain('QueryException'), pasted(`Caused by: ${chain('StoreException')}`))).toEqual([1]);
  });

  test('does not link with another root cause', async () => {
    const other = [
      'Caused by: a.io.QuotaException: the bucket is over its quota',
      '\tat a.io.Bucket.put(Bucket.java:3)',
    ];
    expect(await linkedIssues(chain('QueryException'), pasted(chain('QueryException', other)))).toEqual([null]);
  });
});

test('a leak that Valgrind found links to the same from a sanitizer', async () => {
  const calls = ['copy_name', 'parse_header', 'load_library'];
  const valgrind = [
    '==9== 56 bytes in 1 blocks are definitely lost in loss record 6 of 10',
    '==9==    at 0x4848899: malloc (vg_replace_malloc.c:309)',
    ...calls.map((name, at) => `==9==    by 0x1A6C3${at}: ${name} (library.c:${at + 1}0)`),
  ];
  const sanitizer = [
    '==12==ERROR: LeakSanitizer: detected memory leaks',
    'Direct leak of 112 byte(s) in 2 object(s) allocated from:',
    ...calls.map((name, at) => `    #${at} 0x5603a${at} in ${name} /ws/src/library.c:${at + 1}4`),
  ];
  expect(await linkedIssues(sanitizer.join('\n'), pasted(valgrind.join('\n')))).toEqual([1]);
});

test("a sanitizer's heading without a stack links nothing", async () => {
  const heading = '==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x60200000eff0';
  const log = `${heading}\n    #0 0x4f11aa in ring_pop /ws/ring.c:44\n    #1 0x4f2b01 in drain /ws/link.c:322`;
  expect(await linkedIssues(log, pasted(heading))).toEqual([null]);
});

test("a runner's long advice on timeouts does not join two tests", async () => {
  const timedOut = (file) =>
    [
      'Error: thrown: "Exceeded timeout of 5000 ms for a test.',
      'Add a timeout value to this test to increase the timeout, if this is a long-running test."',
      `    at Object.<anonymous> (/ws/src/${file}.test.ts:47:1)`,
    ].join('\n');
  expect(await linkedIssues(timedOut('cart'), pasted(timedOut('login')))).toEqual([null]);
  expect(await linkedIssues(timedOut('cart'), pasted(timedOut('cart').replace('/ws', '/ci/app')))).toEqual([1]);
});

test.each([
  'test_restart sometimes fails with a ClosedError',
  'Flaky:\n\n```\ntests/test_nanny.py::test_restart\n```',
  'Flaky:\n\n```\nFAILED tests/test_nanny.py::test_restart\n```',
])('an issue that only says %j is related', async (body) => {
  const [{ ruling, related }] = await answers(
    'FAILED tests/test_nanny.py::test_restart - comm.ClosedError: heartbeat stream closed',
    body,
  );
  expect({ ruling, related: related.length }).toEqual({ ruling: null, related: 1 });
});

describe('one test that prints the same and then fails another way', () => {
  const MESSAGES = ['invoice total does not balance', 'customer address lacks a postcode'];
  const listing = MESSAGES.map((message, at) => `if mode == ${at}: raise RuntimeError('${message}')`);
  const pytest = (at) =>
    [
      '________ test_checkout ________',
      '',
      '    def test_checkout():',
      ...listing.map((line, index) => `${index === at ? '>' : ' '}       ${line}`),
      `E       RuntimeError: ${MESSAGES[at]}`,
      '',
      `test_shop.py:${at + 4}: RuntimeError`,
    ].join('\n');
  const chatter = ['ledger replica quorum established for tenant', 'hydrating pricebook snapshot from the mirror'];
  const logged = chatter.map((line, at) => `    shop_test.go:${at + 6}: ${line}`);
  const go = (last) =>
    ['=== RUN   TestCheckout', ...logged, `    ${last}`, '--- FAIL: TestCheckout (0.00s)'].join('\n');
  const thrown = (type, message, ...frames) =>
    [`${type}: ${message}`, ...frames.map((frame) => `    at ${frame}`)].join('\n');
  const java = (place) =>
    thrown(
      'java.lang.IndexOutOfBoundsException',
      'Index 0',
      place,
      'Shop.run(Shop.java:3)',
      'ShopTest.testCheckout(ShopTest.java:3)',
    );
  const node = (name, line) =>
    thrown(
      'TypeError',
      'amount is not a function',
      `${name} (/ws/a.test.js:${line}:2)`,
      'TestContext.<anonymous> (/ws/a.test.js:9:1)',
    );
  const refused = (reason) =>
    thrown(
      'java.lang.IllegalStateException',
      `cannot open segment: ${reason}`,
      ...['read', 'replay', 'open'].map((name) => `Store.${name}(Store.java:4)`),
      'ShopTest.testCheckout(ShopTest.java:3)',
    );
  const missing = (name) => `FAILED test_shop.py::test_plugins - ModuleNotFoundError: No module named '${name}'`;

  test.each([
    ["pytest's listing", pytest(1), pytest(0)],
    ['a quoted listing', pytest(1), ['def test_checkout():', ...listing.map((line) => `    ${line}`)].join('\n')],
    ['its log', go('shop_test.go:13: total = 3, want 4'), go('shop_test.go:12: lease expired during handover')],
    ['a quoted log', go('shop_test.go:13: total = 3, want 4'), logged.join('\n')],
    ['its outer frames', java('Users.owner(Shop.java:5)'), java('Cart.total(Shop.java:4)')],
    ['its stack and the start of its message', refused('checksum mismatch'), refused('unknown version')],
    ['its file', node('owner', 3), node('price', 2)],
    ['the words around a missing name', missing('billing'), missing('geoip')],
  ])('is not linked by %s', async (_, log, paste) => {
    expect(await linkedIssues(log, pasted(log))).toEqual([1]);
    expect(await linkedIssues(log, `TestCheckout:\n${pasted(paste)}`)).toEqual([null]);
  });
});

test('a paste that shows a test and a stack links to itself', () => {
  const unlinked = labelledPastes('short')
    .flatMap(({ samples }) => samples)
    .filter(({ log }) => readFailuresInText(log)[0]?.test && failureIn(log).frames.length > 0)
    .filter(({ log }) => links(log, log).length === 0);
  expect(unlinked.map(({ cause }) => cause)).toEqual([]);
});

test.each([
  ['expected: <4> but was: <3>', 'expected: <4> but was: <3>'],
  ['stock differs after a refund', 'stock differs between two aisles'],
])('two tests that fail with "%s" and "%s" are not joined by the rules that run both', async (message, other) => {
  const rules = ['Cluster', 'Leak', 'Retry', 'Clock', 'Folder', 'Seed', 'Port', 'Quota'];
  const failed = (name, said) =>
    [
      `java.lang.AssertionError: ${said}`,
      `\tat shop.ShopTest.${name}(ShopTest.java:${name.length})`,
      ...rules.map((rule) => `\tat shop.rules.${rule}Rule.around${rule}(${rule}Rule.java:9)`),
    ].join('\n');
  expect(await linkedIssues(failed('refunds', message), pasted(failed('refunds', message)))).toEqual([1]);
  expect(await linkedIssues(failed('refunds', message), pasted(failed('restocksAisles', other)))).toEqual([null]);
});

describe('two failures with the words of their runtime', () => {
  const nilPointer = (...calls) =>
    [
      '--- FAIL: TestGet (0.00s)',
      'panic: runtime error: invalid memory address or nil pointer dereference [recovered]',
      '',
      'goroutine 6 [running]:',
      ...[...calls, '(*DB).Update', 'TestGet'].flatMap((call, at) => [
        `example.com/shelf.${call}(0xc000)`,
        `\t/root/shelf/${call === 'TestGet' ? 'db_test' : 'db'}.go:${100 + 20 * at} +0x1c`,
      ]),
    ].join('\n');

  test('link if one function raised both', () => {
    expect(links(nilPointer('(*Bucket).Cursor'), nilPointer('(*Bucket).Cursor'))).toEqual(['equal']);
  });

  test("do not link for a function that is named like one of the machine's folders", () => {
    expect(links(nilPointer('(*node).root', '(*Tx).Commit'), nilPointer('(*Bucket).Cursor', '(*Tx).Commit'))).toEqual(
      [],
    );
  });

  test('do not link if one only passed through the function that raised the other', () => {
    const [outer, deeper] = [nilPointer('(*Tx).Commit'), nilPointer('(*node).spill', '(*Tx).Commit')];
    expect([links(outer, deeper), links(deeper, outer)]).toEqual([[], []]);
  });

  test('do not link if their Rust backtraces show two functions of one file', () => {
    const overflow = (name, line) =>
      [
        `thread 'tests::${name}s' panicked at src/ring.rs:${line}:9:`,
        'attempt to subtract with overflow',
        'stack backtrace:',
        `   0: shop::ring::Ring::${name}`,
        `             at ./src/ring.rs:${line}:9`,
      ].join('\n');
    expect(links(overflow('drain', 40), overflow('drain', 47))).toEqual(['equal']);
    expect(links(overflow('drain', 40), overflow('reserve', 610))).toEqual([]);
  });
});

describe('a paste without the name of its test', () => {
  const jest = (frame) => [
    '    expect(received).toEqual(expected) // deep equality',
    '',
    '    Expected: "lamp"',
    '    Received: ""',
    '',
    '    > 18 |     expect(shelf.first()).toEqual(item);',
    '',
    `      at ${frame} (tests/shelf.test.js:18:27)`,
  ];
  const JEST_HEADING = '  ● Shelf › gives its first item\n';
  const mocha = (line) =>
    `     Error: expected 200 "OK", got 404 "Not Found"\n      at Context.<anonymous> (test/routes.js:${line}:8)`;
  const MOCHA_HEADING = '  1 failing\n\n  1) routes\n       finds a lamp:\n';

  test("links by Jest's statement", () => {
    expect(links([JEST_HEADING, ...jest('Object.toEqual')].join('\n'), jest('Object.toEqual').join('\n'))).toEqual([
      'strong',
    ]);
  });

  test('has one fingerprint whether or not a source map names the frame after the matcher', () => {
    const [mapped, plain] = ['Object.toEqual', 'Object.<anonymous>'].map(
      (frame) => failureIn([JEST_HEADING, ...jest(frame)].join('\n')).fingerprint,
    );
    expect(mapped).toBe(plain);
  });

  test("links by Mocha's line, and not by its file alone", () => {
    expect(links(MOCHA_HEADING + mocha(278), mocha(278))).toEqual(['strong']);
    expect(links(MOCHA_HEADING + mocha(278), mocha(412))).toEqual([]);
  });
});

test("a paste with Vitest's excerpt is equal to a failure without one, while the line has not moved", () => {
  const failure = (line, excerpt = '') =>
    ` FAIL  a.test.ts > gives its first item\nAssertionError: expected 'desk' to be 'lamp' // Object.is equality\n ❯ a.test.ts:${line}:27\n${excerpt}`;
  const paste = failure(18, "     18|   expect(shelf.first()).toBe('lamp');\n       |                         ^\n");
  expect([links(failure(18), paste), links(failure(25), paste)]).toEqual([['equal'], ['strong']]);
});
