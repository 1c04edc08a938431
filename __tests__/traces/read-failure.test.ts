import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readFailureText } from '../../src/traces/read-failure.js';
import { mutated } from '../evidence/logs/hostile.js';
import { captured } from '../support/logs.js';

const read = (trace, more = {}) => readFailureText({ type: null, message: '', trace, output: '', ...more });
const places = ({ frames }) => frames.map((frame) => `${frame.function} ${frame.file}:${frame.line}`);
const lines = (...texts) => texts.join('\n');

describe('frames, innermost first', () => {
  it.each([
    [
      'the JVM, with loaders, modules, lambdas and Kotlin names',
      lines(
        'java.lang.Error: x',
        '\tat app//a.B.loads it(B.kt:3)',
        '\tat a.B$$Lambda$1/0x0008.run(Unknown Source)',
        '\tat java.base@17/java.lang.Thread.run(Thread.java:8) ~[?:?]',
      ),
      ['a.B.loads it B.kt:3', 'a.B$$Lambda$1/0x0008.run null:null', 'java.lang.Thread.run Thread.java:8'],
    ],
    [
      'the JVM, through other output',
      lines('a.BError: x', '\tat a.B.c(B.java:1)', 'worker 2 is idle', '\tat a.B.d(B.java:2)'),
      ['a.B.c B.java:1', 'a.B.d B.java:2'],
    ],
    [
      '.NET, with async methods and generics',
      lines(
        'System.Exception: x',
        '   at A.B`1.<Run>d__4.MoveNext() in C:\\s\\B.cs:line 7',
        '   at A.C.Go[T](Int32 n)',
      ),
      ['A.B.Run C:\\s\\B.cs:7', 'A.C.Go null:null'],
    ],
    [
      'Node, with URLs and async calls',
      lines('TypeError: x', '    at async Store.load [as get] (file:///C:/s/a.mjs:3:1)', '    at /s/b.js:4:2'),
      ['Store.load C:/s/a.mjs:3', 'null /s/b.js:4'],
    ],
    [
      'Node, with a frame that has no file',
      lines('TypeError: x', '    at load (/s/a.js:3:1)', '    at new Promise (<anonymous>)'),
      ['load /s/a.js:3', 'new Promise null:null'],
    ],
    [
      'Ruby 3.4',
      lines("a.rb:2:in 'Store#load': no (KeyError)", "\tfrom a.rb:5:in 'block in Store.open'"),
      ['load a.rb:2', 'block in open a.rb:5'],
    ],
    [
      'Rust without files',
      lines(
        "thread 'main' panicked at src/a.rs:2:1:",
        'no',
        'stack backtrace:',
        '   0: core::panicking::panic',
        '   1: shop::load::h0123456789abcdef',
      ),
      ['core::panicking::panic null:null', 'shop::load src/a.rs:2'],
    ],
    [
      'Rust in full, down to the C library',
      lines(
        "thread 'tests::a' panicked at src/a.rs:2:1:",
        'no',
        'stack backtrace:',
        '   0:     0x55 - shop::load',
        '        at ./src/a.rs:2:1',
        '   1:     0x7f - start_thread',
        '        at ./nptl/pthread_create.c:442:8',
      ),
      ['shop::load src/a.rs:2', 'start_thread nptl/pthread_create.c:442'],
    ],
    [
      'a sanitizer without symbols',
      lines(
        '==1==ERROR: AddressSanitizer: SEGV on unknown address',
        '    #0 0x4f  (/s/app+0x4f) (BuildId: 1f)',
        '    #1 0x5f in void shop::run<int>(int) const /s/a.cc:3:9',
      ),
      ['null null:null', 'shop::run<int> /s/a.cc:3'],
    ],
    [
      'macOS',
      lines('Segmentation fault: 11', '0   app   0x0000000100003f50 _ZN4shop4loadEv + 16'),
      ['shop::load null:null'],
    ],
    [
      'a mangled template, through the demangler',
      './app(_ZN4shop3boxIiE4openEv+0x1f)[0x55]',
      ['shop::box<int>::open null:null'],
    ],
    ['PHPUnit', lines('Failed asserting that false is true.', '', '/s/StoreTest.php:12'), ['null /s/StoreTest.php:12']],
  ])('%s', (_, trace, expected) => {
    expect(places(read(trace))).toEqual(expected);
  });
});

describe('chains', () => {
  it('keeps the outer class, ends in the root cause, and skips what was suppressed', () => {
    const reading = read(
      lines(
        'a.OuterException: x',
        '\tat a.B.c(B.java:1)',
        '\tSuppressed: a.OtherException: y',
        '\t\tat a.B.close(B.java:9)',
        '\tCaused by: a.OtherCause: z',
        '\t\tat a.B.flush(B.java:8)',
        'Caused by: a.MiddleException',
        '\t... 1 more',
        'Caused by: a.RootException: why',
        '\tat a.B.d(B.java:2)',
      ),
    );
    expect(reading).toMatchObject({
      type: 'a.OuterException',
      message: 'a.OuterException: x\nCaused by: a.RootException: why',
    });
    expect(places(reading)).toEqual(['a.B.d B.java:2', 'a.B.c B.java:1']);
  });

  it('drops an exception that only carries another', () => {
    const trace = lines(
      'java.lang.RuntimeException: a.RootException: why',
      '\tat a.B.c(B.java:1)',
      'Caused by: a.RootException: why',
      '\tat a.B.d(B.java:2)',
    );
    expect(read(trace)).toMatchObject({ type: 'a.RootException', message: 'a.RootException: why' });
  });

  it('takes no frames from an exception that Python was only handling', () => {
    const traceback = (name, raised) =>
      lines('Traceback (most recent call last):', `  File "a.py", line 1, in ${name}`, raised, '');
    const reading = read(
      lines(
        traceback('get', 'KeyError: 1'),
        'During handling of the above exception, another exception occurred:',
        '',
        traceback('load', 'OSError: no'),
      ),
    );
    expect(reading.message).toBe('OSError: no\nCaused by: KeyError: 1');
    expect(places(reading)).toEqual(['load a.py:1']);
  });

  it('reads a Python group as its first member', () => {
    const trace = lines(
      '  + Exception Group Traceback (most recent call last):',
      '  |   File "a.py", line 1, in run',
      '  | ExceptionGroup: 1 failed',
      '  +-+---------------- 1 ----------------',
      '    | Traceback (most recent call last):',
      '    |   File "a.py", line 2, in task',
      '    | OSError: no',
    );
    expect(read(trace)).toMatchObject({ type: 'OSError', message: 'OSError: no' });
  });
});

describe("a child's failure", () => {
  const parent = (raised) => lines('Traceback (most recent call last):', '  File "t.py", line 1, in test_run', raised);
  const child = lines('Traceback (most recent call last):', '  File "w.py", line 9, in work', 'KeyError: 7');

  it('comes from the output when the exception only reports it', () => {
    expect(read(parent('FailedJobsException: 2 jobs'), { output: child })).toMatchObject({
      type: 'KeyError',
      frames: [{ function: 'work' }],
    });
  });

  it('comes from the message when the exception quotes it', () => {
    expect(read(parent(`RuntimeError: Process 0 exited with error code 10 and exception:\n${child}`)).message).toBe(
      'KeyError: 7',
    );
  });

  it('is a crash if the child crashed', () => {
    const reading = read('', { message: 'Failed', output: captured('asan.log') });
    expect(reading).toMatchObject({ type: 'heap-use-after-free', crash: { threads: [{}] } });
  });

  it('does not replace an exception that says something itself', () => {
    expect(read(parent('ValueError: bad size'), { output: child }).type).toBe('ValueError');
  });
});

describe("the report's attributes", () => {
  it.each([
    [{ type: 'a.BException', message: 'no' }, '', { type: 'a.BException', message: 'a.BException: no' }],
    [
      { type: 'a.BException', message: 'no' },
      '\tat a.B.c(B.java:1)',
      { message: 'a.BException: no', frames: [{ line: 1 }] },
    ],
    [{ type: 'failure', message: 'test failure' }, 'disk is gone', { type: null, message: 'disk is gone' }],
    [{ message: 'assert 1 == 2' }, '', { type: 'AssertionError', message: 'AssertionError: assert 1 == 2' }],
    [{ message: 'failed on teardown with "OSError: no"' }, '', { message: 'OSError: no\n(failed on teardown)' }],
    [{ message: 'cafe\u0301\0' }, '', { message: 'caf\u00e9' }],
    [{ output: 'start\nerror: checksum wrong\n' }, '', { message: 'error: checksum wrong' }],
    [{}, '', { type: null, message: 'Test failed', frames: [], crash: null }],
  ])('%j with %j', (attributes, trace, expected) => {
    expect(read(trace, attributes)).toMatchObject(expected);
  });
});

it('gives a bounded reading of any text', () => {
  const property = fc.property(mutated, mutated, (trace, output) => {
    const { message, frames } = read(trace, { output });
    expect(message).not.toBe('');
    expect(frames.length).toBeLessThanOrEqual(257);
    for (const { line } of frames) expect(line === null || line > 0).toBe(true);
  });
  fc.assert(property, { seed: Number(process.env.FUZZ_SEED ?? 4), numRuns: Number(process.env.FUZZ_RUNS ?? 200) });
});
