import { expect, it } from 'vitest';
import { readFailuresInText } from '../../../src/evidence/logs/read-text.js';
import { rustName } from '../../../src/traces/rust.js';
import { outline, readExcerpt, readLog } from '../../support/logs.js';

const outlines = (...lines) => readFailuresInText(lines.join('\n')).map(outline);
const panic = (thread, message = 'no lamp') => [`thread '${thread}' panicked at src/lib.rs:4:9:`, message];
const attempt = (status, ...stderr) => [
  `  ${status} [   0.019s] shop::store loads`,
  '--- STDOUT:              shop::store loads ---',
  'test loads ... FAILED',
  '--- STDERR:              shop::store loads ---',
  ...stderr,
];

it.each([
  [panic('loads'), 'loads | no lamp | lib.rs:4 | stopped'],
  [['Error: NoLamp'], 'loads | Error: NoLamp | - | stopped'],
])('reads the failure in the output that nextest shows: %s', (stderr, expected) => {
  expect(outlines(...attempt('FAIL', ...stderr), '   Canceling due to test failure')).toEqual([expected]);
});

it("gives a panic to the line of nextest's closing list that names its thread", () => {
  const closing = ['     Summary [ 1.0s] 1 test run: 1 failed', '  FAIL [ 0.1s] shop loads', 'error: test run failed'];
  expect(outlines(...panic('loads'), '', ...closing)).toEqual(['loads | no lamp | lib.rs:4']);
});

it('knows that nextest ran a test again until it passed', async () => {
  const lines = [...attempt('TRY 1 FAIL', ...panic('loads')), '  FLAKY 2/3 [   0.019s] shop::store loads'];
  expect((await readLog(lines.join('\n'))).failures).toMatchObject([{ message: 'no lamp', passedOnRetry: true }]);
});

it("does not give a test another thread's panic in place of its own", async () => {
  const lines = [...panic('loads'), 'test counts ... ok', ...panic('worker', 'closed'), 'test loads ... FAILED'];
  expect((await readExcerpt(lines.join('\n'))).map(outline)).toEqual(['loads | no lamp | lib.rs:4']);
});

it.each([
  ['loads_a_lamp_twice', 'loads_a_lamp_twice'],
  ['io_worker', '-'],
])('takes the thread %s for the test %s', (thread, test) => {
  expect(outlines(...panic(thread))).toEqual([`${test} | no lamp | lib.rs:4`]);
});

it('reads the error that a test returned to an old harness', () => {
  expect(
    outlines(
      '---- loads stdout ----',
      'Error: NoLamp',
      "thread 'loads' panicked at 'assertion failed: `(left == right)`",
      '  left: `1`,',
      " right: `0`: the test returned a termination value with a non-zero status code (1)', test/src/lib.rs:184:5",
    ),
  ).toEqual(['loads | Error: NoLamp | -']);
});

it('keeps the first line of an error of anyhow that has a backtrace', () => {
  const text = 'Error: cannot load\n\nCaused by:\n    no lamp\n\nStack backtrace:\n   0: shop::load';
  expect(readFailuresInText(text)).toMatchObject([{ message: 'Error: cannot load\nCaused by:\nno lamp' }]);
});

it('spells a symbol of a sanitizer as a panic would', () => {
  expect(rustName('_$LT$shop..Shelf$LT$T$GT$$u20$as$u20$core..ops..Drop$GT$::drop::h0123456789abcdef')).toBe(
    '<shop::Shelf<T> as core::ops::Drop>::drop',
  );
});

it("reads a panic that a harness prints without its thread, under the harness's heading", () => {
  const lines = ['panicked at src/lib.rs:4:9:', 'no lamp', '   0: shop::load', '   1: specs::run'];
  expect(outlines('---- specs::loads ----', ...lines)).toEqual(['specs::loads | no lamp | shop::load lib.rs:4']);
  expect(outlines('---- specs::loads ----', 'all is well')).toEqual([]);
});

it('reads a panic that a hook logged on one line', () => {
  const backtrace = String.raw`   0: shop::hook\n   1: core::panicking::panic_fmt\n   2: shop::load\n      at src/lib.rs:4:9\n`;
  const line = `{"level":"fatal","message":"no lamp","backtrace":"${backtrace}"}`;
  expect(readFailuresInText(line)).toMatchObject([
    { message: 'no lamp', frames: [{ function: 'core::panicking::panic_fmt' }, { function: 'shop::load', line: 4 }] },
  ]);
});

it('reads a message that begins with a line break', () => {
  expect(outlines(...panic('main', '\nno lamp'))).toEqual(['- | no lamp | lib.rs:4']);
});

it("reads CMake's error where cargo quotes a build script", () => {
  expect(outlines('Caused by:', '  CMake Error at CMakeLists.txt:1 (project):', '    No compiler.')).toEqual([
    '- | CMake Error: No compiler. | CMakeLists.txt:1 | stopped',
  ]);
});

it("drops the underscore that macOS puts before the runtime's entry", () => {
  expect(rustName('_rust_begin_unwind')).toBe('rust_begin_unwind');
});

it.each([
  ['since 1.73', ["thread 'main' panicked at src/app.rs:8:5:", 'cannot listen'], ''],
  ['before it', ["thread 'main' panicked at 'cannot listen"], "', src/app.rs:8:5"],
])('keeps the root cause of an unwrapped error, as Rust prints it %s', (_, start, end) => {
  const causes = ['', 'Caused by:', '    0: cannot bind', `    1: Address already in use${end}`];
  expect(readFailuresInText([...start, ...causes].join('\n'))).toMatchObject([
    { message: 'cannot listen\nCaused by: Address already in use', frames: [{ file: 'src/app.rs', line: 8 }] },
  ]);
});

it("does not take a list within a cause for anyhow's own", () => {
  const lines = [...panic('main', 'cannot start'), '', 'Caused by:', '    bad certificate', '    1: tick'];
  expect(readFailuresInText(lines.join('\n'))[0].message).toBe('cannot start\nCaused by: bad certificate\n1: tick');
});
