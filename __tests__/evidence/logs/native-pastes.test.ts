import { describe, expect, it } from 'vitest';
import { readFailuresInText } from '../../../src/evidence/logs/read-text.js';
import { glibcFrame } from '../../../src/traces/native/glibc.js';
import { outline, readLog } from '../../support/logs.js';

const outlines = (...lines) => readFailuresInText(lines.join('\n')).map(outline);

describe('gtest', () => {
  const passes = (...lines) => ['[ RUN      ] Store.Loads', ...lines, '[       OK ] Store.Loads (1 ms)'];
  const race = [
    'WARNING: ThreadSanitizer: data race (pid=7)',
    '    #0 put ring.cc:20 (app+0x1)',
    '    #1 main a.cc:3 (app+0x2)',
  ];
  const count = 'ThreadSanitizer: reported 1 warnings';

  it("reads gMock's unexpected call, at its expectation", () => {
    expect(
      outlines(
        'unknown file: Failure',
        '',
        'Unexpected mock function call - returning directly.',
        "Google Mock tried the following 1 expectation, but it didn't match:",
        '',
        'store_test.cc:31: EXPECT_CALL(shelf, take(1))...',
      ),
    ).toEqual(['- | Unexpected mock function call - returning directly. | store_test.cc:31']);
  });

  it('names the failure with which a paste begins only if one test is listed', () => {
    const lines = ['a.cc:7: Failure', 'Failed', '', '[==========] 2 tests ran.', '[  FAILED  ] Store.Loads'];
    expect(outlines(...lines)).toEqual(['Store.Loads | Failed | a.cc:7']);
    expect(outlines(...lines, '[  FAILED  ] Store.Counts')).toHaveLength(3);
  });

  it('fails a test that passed with a race, if the binary and the job failed', async () => {
    const failures = async (lines, outcome) => (await readLog(lines.join('\n'), { outcome })).failures.map(outline);
    expect(await failures([...passes(...race), count], 'failure')).toEqual([
      'Store.Loads | ThreadSanitizer: data race | put ring.cc:20',
    ]);
    expect(await failures([...passes(...race), count], 'success')).toEqual([]);
    expect(await failures(passes(...race, count), 'failure')).toEqual([]);
  });

  it("shows Valgrind's error in a test that passed only if the job failed of it", async () => {
    const error = ['==7== Invalid read of size 4', '==7==    at 0x4A: ???', '==7==    by 0x4B: load (store.c:9)'];
    const text = [...passes(...error), '==7== ERROR SUMMARY: 1 errors'].join('\n');
    expect((await readLog(text)).failures).toMatchObject([{ type: 'memory-error', frames: [{}, { line: 9 }] }]);
    expect((await readLog(text, { outcome: 'success' })).failures).toEqual([]);
  });
});

it.each([
  [
    'a summary of a sanitizer alone',
    ['SUMMARY: AddressSanitizer: heap-use-after-free /src/ring.cc:11:9 in shop::drain(Ring&)'],
    '- | AddressSanitizer: heap-use-after-free | shop::drain ring.cc:11',
  ],
  [
    'a frame of a sanitizer without its file',
    ['WARNING: ThreadSanitizer: data race (pid=7)', '    #0 shop::put(int) ??:? (app+0x1)'],
    '- | ThreadSanitizer: data race | shop::put',
  ],
  [
    'a failed check whose abort is cut off',
    ['[2026-02-11 10:14:55,120 C 4 4] ring.cc:79:  Check failed: size > 0'],
    '- | Check failed: size > 0 | ring.cc:79',
  ],
  [
    "a logger's assertion and numbered frames",
    [
      '[critical] [ring.cc:46] assert failure: ok.',
      '[critical] Caught Aborted',
      '[critical] #0: shop::put() [0x4b21e9c]',
    ],
    '- | assert failure: ok. | shop::put',
  ],
  [
    "an assertion of Node's",
    ['  #  Assertion failed: !closed_', '', ' 1: 0xd4a1b7 shop::Close(int) [/usr/bin/node]'],
    "- | Assertion `!closed_' failed. | shop::Close",
  ],
  [
    'the marked one of several threads',
    ['crashed by signal: 11', '8 idle', 'app(wait+0x1)[0x51]', '', '7 app *', 'app *:80 [cluster](put+0x2)[0x52]'],
    '- | Segmentation fault | put',
  ],
  [
    'an error of glog before an abort',
    ['E0607 14:52:40.047 14 ring.cc:22]   no event came', '', '', '', '', '*****', 'Aborted (core dumped)'],
    '- | no event came | ring.cc:22',
  ],
  [
    'no error that the program outlived',
    [
      'E0607 14:52:40.047 14 ring.cc:22] no event came',
      'I0607 14:52:41.047 14 ring.cc:30] again',
      'Aborted (core dumped)',
    ],
    '- | Aborted | -',
  ],
  [
    'the last words before an abort',
    ['memory allocation of 64 bytes failed', 'Aborted (core dumped)'],
    '- | memory allocation of 64 bytes failed | -',
  ],
])('reads %s', (_, lines, expected) => {
  expect(outlines(...lines)).toEqual([expected]);
});

it('makes no failure of a failed check in a job that passed', async () => {
  expect((await readLog('ring.cc:79: Check failed: size > 0\n', { outcome: 'success' })).failures).toEqual([]);
});

describe('stacks that other tools print', () => {
  const stacks = (...lines) =>
    readFailuresInText(lines.join('\n')).map(({ frames }) => frames.map((frame) => frame.function));
  const assertion = "app: ring.cc:9: void shop::Ring::pop(): Assertion `size > 0' failed.";

  it("reads addr2line's frames, from the call that raised the signal", () => {
    const decoded = [
      'shop::on_abort(int) at ./main.cc:4',
      '__GI_raise at :?',
      'shop::Ring::pop() at ./ring.cc:9 (discriminator 1)',
      ' (inlined by) drain at ./main.cc:20',
    ];
    expect(stacks(assertion, ...decoded)).toEqual([['__GI_raise', 'shop::Ring::pop', 'drain']]);
  });

  it("gives the assertion's function to a frame without a symbol", () => {
    const frames = ['/lib/libc.so.6(+0x42)[0x7f01]', './app(+0x1d)[0x5601]', './app(drain+0x9)[0x5602]'];
    expect(stacks(assertion, ...frames)).toEqual([[null, 'shop::Ring::pop', 'drain']]);
  });

  it('takes no sentence for such a frame', () => {
    expect(stacks(assertion, 'gave up at a.cc:1', 'gave up at b.cc:2', '', 'stopped at c.cc:3')).toEqual([
      ['shop::Ring::pop'],
    ]);
  });

  it("reads glibc's frames with addr2line's answer behind them", () => {
    const lines = ['Received signal 11', '#0   ./app() [0x6b21f4] shop::Ring::pop()\t/src/ring.cc:9\t'];
    expect(outlines(...lines)).toEqual(['- | Segmentation fault | shop::Ring::pop ring.cc:9']);
  });

  it("reads the frames of HotSpot's crash file", () => {
    expect(
      stacks(
        'Native frames: (J=compiled Java code, j=interpreted, Vv=VM code, C=native code)',
        'C  [libring.so+0x2d52]  ring_pop+0x11',
        'j  shop.Ring.pop(J)V+0',
        'J 91 c2 shop.Till.run([Ljava/lang/String;)Z (12 bytes) @ 0x00007f82 [0x00007f80+0x02]',
      ),
    ).toEqual([['ring_pop', 'shop.Ring.pop', 'shop.Till.run']]);
  });

  const hung = [
    'INFO: task till:41 blocked for more than 120 seconds.',
    'task:till state:D stack:0 pid:41',
    'Call Trace:',
    ' <TASK>',
    ' __schedule+0x2d1/0x870',
    ' ? finish_wait+0x80/0x80',
    ' ring_wait+0x11/0x2b0 [shop]',
  ];

  it.each(['[ 7618.904211] ', '[   18.904211][  T41] ', 'Feb  6 02:19:44 ci-3 kernel: '])(
    "reads a stack in the kernel's log behind '%s'",
    (stamp) => {
      expect(outlines(...hung.map((line) => stamp + line))).toEqual([
        '- | task till:41 blocked for more than 120 seconds. | ring_wait',
      ]);
    },
  );

  it("makes no failure of the kernel's log in a job that passed", async () => {
    expect((await readLog(hung.join('\n'), { outcome: 'success' })).failures).toEqual([]);
  });

  it("reads Valgrind's heading behind a harness's words", () => {
    expect(outlines('[leaks] ==7== Invalid read of size 8', '==7==    at 0x1B51: pop (ring.c:9)')).toEqual([
      '- | Valgrind: Invalid read of size 8 | pop ring.c:9',
    ]);
  });
});

describe('banners', () => {
  it("gives Node's assertion the place on the line above", () => {
    expect(
      outlines('  #  node[7]: void shop::Port::Close() at ../src/port.cc:21', '  #  Assertion failed: open_'),
    ).toEqual(["- | Assertion `open_' failed. | shop::Port::Close port.cc:21"]);
  });

  it("leaves the compiled method out of an assertion of .NET's JIT", () => {
    const said = "Assertion failed 'a > 0' in 'Shop:Pop(int):int' during 'Lowering' (IL size 9; hash 0x1f; FullOpts)";
    expect(outlines(`Assert failure(PID 7 [0x7], Thread: 7 [0x7]): ${said}`)).toEqual([
      "- | Assertion failed 'a > 0' during 'Lowering' | -",
    ]);
  });

  it("reads a fatal line of Chromium's logger", () => {
    expect(outlines('[7:0719/142212.98:FATAL:gpu.cc(44)] No usable device.')).toEqual([
      '- | No usable device. | gpu.cc:44',
    ]);
  });

  it("takes no exception about a child's signal for a crash", () => {
    const traceback = ['Traceback (most recent call last):', '  File "load.py", line 3, in fetch', '    wait()'];
    const error = 'RuntimeError: worker (pid 7) is killed by signal: Bus error.';
    expect(readFailuresInText([...traceback, error].join('\n'))).toMatchObject([{ type: 'RuntimeError', crash: null }]);
    expect(readFailuresInText(error)).toMatchObject([{ type: 'RuntimeError', crash: null }]);
  });
});

describe('TAP from C and shell suites', () => {
  const failed = [
    'not ok 2 - pops',
    '# exit code 134',
    '# Assertion failed in test/ring.c on line 9: `n == 2` (3 == 2)',
  ];

  it.each(['', '1: '])("reads the assertion in a test's comments behind '%s'", (prefix) => {
    expect(outlines(...failed.map((line) => prefix + line))).toEqual([
      "pops | Assertion `n == 2' failed. (3 == 2) | ring.c:9",
    ]);
  });

  it("reads a sanitizer's report in comments once, with its frames", () => {
    const report = [
      '# ==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x60',
      '#     #0 0x4f in pop ring.c:9',
    ];
    expect(outlines(...report)).toEqual(['- | AddressSanitizer: heap-use-after-free | pop ring.c:9']);
    expect(outlines('not ok 2 - pops', ...report)).toHaveLength(1);
  });

  it('explains a shell test by what it printed, and not by its script or by the test before', () => {
    const script = ['\tshop pop --timeout 3 ||', '\techo fatal'];
    const before = ['error: expected by this test', 'ok 1 - refuses', 'expecting success: ', ...script, ''];
    const result = ['not ok 2 - pops', '#\t', ...script.map((line) => `#\t${line}`), '#'];
    expect(outlines(...before, 'shop: cannot open ring', ...result)).toEqual(['pops | shop: cannot open ring | -']);
    expect(outlines(...before, ...result)).toEqual(['pops | Test failed | -']);
  });
});

it("reads lldb's inlined frames, and those without debug information", () => {
  const [{ type, frames }] = readFailuresInText(
    [
      "* thread #1, queue = 'main', stop reason = EXC_BAD_ACCESS (code=1, address=0x0)",
      '  * frame #0: 0x0000000100003f64 shop`drain(Ring&) [inlined] take(ring=0x16fdff2a8) at ring.cc:2:7 [opt]',
      '    frame #1: 0x0000000100003f90 shop`drain(Ring&) + 24',
    ].join('\n'),
  );
  expect({ type, frames }).toMatchObject({
    type: 'SIGSEGV',
    frames: [
      { function: 'take', file: 'ring.cc', line: 2 },
      { function: 'drain', module: 'shop' },
    ],
  });
});

it("names a server's frames by its binary, and not by the address in its title", () => {
  expect(glibcFrame('src/shelf-server 127.0.0.1:6379(insert+0x46c)[0x55e7bb66aaa3]')).toMatchObject({
    function: 'insert',
    module: 'src/shelf-server',
  });
});
