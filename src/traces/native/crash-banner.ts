import type { Frame } from '../../model/frame.js';
import { describeSignal } from '../gdb/signals.js';
import { signalDescribedBy } from '../signals.js';
import { frameAt } from '../trace.js';
import { lldbBanner } from './lldb.js';
import { sanitizerBanner } from './sanitizer.js';
import { plainSymbol } from './symbol.js';
import { UCX_FATAL } from './ucx.js';

/** A line with which a native process says that it is dying. */
export interface Banner {
  /**
   * `abort` gives the reason and `signal` only the fact; `hint` gives a reason, but counts only if a crash follows;
   * `shell` is the parent's remark afterwards; a process may live on after a `recoverable` one.
   */
  kind: 'sanitizer' | 'recoverable' | 'abort' | 'hint' | 'signal' | 'shell';
  type: string | null;
  signal: string | null;
  message: string;
  place?: Frame;
  binary?: string;
}

/** Every banner holds one of these. */
export const BANNER_CLUES = [
  'Sanitizer: ',
  'Direct leak of',
  ': runtime error: ',
  'Assertion ',
  'terminate called',
  'terminating ',
  'Check failed: ',
  'Fatal error: ',
  'Fatal: ',
  ':FATAL:',
  'detected ***',
  'double free',
  '(): invalid ',
  '(): corrupted ',
  '(): unaligned ',
  'corrupted size',
  'corrupted double',
  'aught signal',
  'eceived signal',
  'by signal',
  'got signal',
  'atal signal',
  'Signal: ',
  'stop reason = ',
  '*** SIG',
  ') at pc=',
  'Segmentation fault',
  'Aborted',
  'Abort trap',
  'Bus error',
  'Illegal instruction',
  'Floating point exception',
  '(core dumped)',
  '(signal: ',
  'ASSERTION FAILED',
  'ssert failure',
  ' assertion failed: ',
];

const GLIBC_ASSERTION = /(?:^|\s)(?:([^\s:]+): )?([^\s:]+):(\d+): ?(.{1,600}?): (Assertion [`'‘].*['’] failed\.?)$/;
const OTHER_ASSERTION =
  /(?:^|\s)([^\s:]+):(\d+):? +(?:\w+: (?=Assertion "))?((?:Assertion [`'"].*['"] failed|Check failed: |Fatal(?: error)?: ).*)/;
const BSD_ASSERTION = /(?:^|\.{3} )Assertion failed: \(?(.+?)\)?, (?:function (\S+), )?file (\S+), line (\d+)/;
// Node since version 20, and V8.
const V8_ASSERTION = /^# {2}Assertion failed: (.+)|^# ((?:Debug c|C)heck failed: .+)/;
const V8_PLACE = /^\s*# (?:.{1,300}\[\d+\]: (.+) at (\S+):(\d+)|Fatal error in (\S+), line (\d+))$/;
// A project's own macro, which gives the place in words.
const WORDED_ASSERTION =
  /\bAssertion failed (?:in|at) (\S{1,300}\.(?:c|cc|cpp|cxx|h|hpp))(?::|,? (?:on |at )?line )(\d+): (?:`([^`]+)`(.*)|(.+))/;
const REDIS_ASSERTION = /==> ([^\s:]{1,200}):(\d+) (.+)/;
const CLR_ASSERTION = /^Assert failure\(PID [^)]{1,100}\): (.+)/;
/** The JIT names the method that it was compiling, though any other may bring out the same fault. */
const COMPILED_METHOD = / in '[^']{1,2000}'(?= during ')| \(IL size \d+[^)]{0,100}\)$/g;
// A logger's own assertion, with its place before or after: `[a.cc:7] assert failure: ok`.
const LOGGED_ASSERTION =
  /(?:^|[\s[])([^\s:[\]]{1,300}):(\d+)\] +([Aa]ssert(?:ion)? fail(?:ure|ed): .+)|\b([Aa]ssert(?:ion)? fail(?:ure|ed):) \(([^\s:()]{1,300}):(\d+)\)( .+)/;
const CHECK = /(?:^|\s)(?:F\d{4,8} [\d:.]+(?: +\d+){1,2} |\[[\d:/.]*FATAL:)([^\s:(]+)[:(](\d+)\)?\] +(.+)/;
const TERMINATE =
  /terminate called (?:after throwing an instance of '(.+)'|without an active exception)|terminating (?:with|due to) uncaught exception of type (\S+?)(?:: (.*)|$)/;
const HEAP =
  /^(?:\*\*\* (?:stack smashing|buffer overflow) detected \*\*\*|double free or corruption|(?:free|malloc|realloc|munmap_chunk|malloc_consolidate)\(\): (?:invalid|corrupted|double|unaligned)|corrupted (?:size|double))/;
const SIGNAL =
  /(?:[Cc]aught|[Rr]eceived|(?:crashed|terminated|killed) by|got|[Ff]atal) signal|\] Signal: |\] Caught (?:Abort|Segmentation fault)|^\*\*\* SIG|^# +SIG\w+ \(0x\w+\) at pc=/;
/** An exception that tells of a child's signal is the parent's failure, and has a stack of its own. */
const EXCEPTION = /^(?:E +)?[\w.]*(?:Error|Exception): /;
const DEATH =
  '(?:Segmentation fault|Aborted|Abort trap|Bus error|Illegal instruction|Floating point exception|Trace/breakpoint trap)';
const SHELL = new RegExp(
  `(?:line \\d+: +\\d+ ${DEATH}(?:: \\d+)?(?: +\\(core dumped\\))?(?: +(?:\\w+=\\S* )*(\\S+))?|^${DEATH} +\\(core dumped\\)|^Segmentation fault(?:: 11)?$|^make(?:\\[\\d+\\])?: \\*\\*\\* \\[[^\\]]*\\] ${DEATH}|didn't exit successfully: \`(\\S+)[^\`]*\` \\(signal: \\d+, SIG)`,
);

function abort(message: string, place?: Frame): Banner {
  return { kind: 'abort', type: 'SIGABRT', signal: 'SIGABRT', message, ...(place && { place }) };
}

function v8Place(line: string): Frame | undefined {
  const [match, name = '', file, number, bareFile, bareNumber] = V8_PLACE.exec(line) ?? [];
  return match ? frameAt(plainSymbol(name), file ?? bareFile, number ?? bareNumber) : undefined;
}

function assertionBanner(line: string, previous: string): Banner | null {
  const glibc = /['’] failed\.?$/.test(line) ? GLIBC_ASSERTION.exec(line) : null;
  if (glibc) {
    const name = plainSymbol(glibc[4]?.split(' [with ', 1)[0] ?? '');
    return { ...abort(glibc[5] ?? '', frameAt(name, glibc[2], glibc[3])), ...(glibc[1] && { binary: glibc[1] }) };
  }
  const bsd = BSD_ASSERTION.exec(line);
  if (bsd) return abort(`Assertion \`${bsd[1]}' failed.`, frameAt(bsd[2], bsd[3], bsd[4]));
  const v8 = V8_ASSERTION.exec(line);
  if (v8) return { ...abort(v8[2] ?? `Assertion \`${v8[1]}' failed.`, v8Place(previous)), kind: 'hint' };
  const worded = WORDED_ASSERTION.exec(line);
  if (worded) {
    const message = `Assertion \`${worded[3] ?? worded[5]}' failed.${worded[4] ?? ''}`;
    return { ...abort(message, frameAt(null, worded[1], worded[2])), kind: 'hint' };
  }
  const check = CHECK.exec(line);
  if (check && !check[1]?.endsWith('.go')) return abort(check[3] ?? '', frameAt(null, check[1], check[2]));
  const logged = LOGGED_ASSERTION.exec(line);
  if (logged && !/\.(?:go|rs)$/.test(logged[1] ?? '')) {
    const place = frameAt(null, logged[1] ?? logged[5], logged[2] ?? logged[6]);
    return { ...abort(logged[3] ?? `${logged[4]}${logged[7]}`, place), kind: 'hint' };
  }
  const other = OTHER_ASSERTION.exec(line);
  if (!other) return null;
  const banner = abort(other[3] ?? '', frameAt(null, other[1], other[2]));
  return other[3]?.startsWith('Assertion') ? banner : { ...banner, kind: 'hint' };
}

/** Some reasons go on in the `next` line, and some have their place in the `previous` one. */
export function crashBanner(line: string, next: string, previous = ''): Banner | null {
  const text = line.trim();
  const stated = sanitizerBanner(text) ?? lldbBanner(text) ?? assertionBanner(text, previous);
  if (stated) return stated;
  const terminate = TERMINATE.exec(text);
  if (terminate) {
    const thrown = terminate[1] ?? terminate[2];
    const what = terminate[3] ?? /^\s*what\(\): +(.*)/.exec(next)?.[1];
    if (!thrown) return abort(terminate[0]);
    return abort(`terminate called after throwing an instance of '${thrown}'${what ? `\nwhat(): ${what}` : ''}`);
  }
  if (HEAP.test(text)) return abort(text);
  const redis = text.endsWith('ASSERTION FAILED ===') ? REDIS_ASSERTION.exec(next) : null;
  if (redis) return abort(redis[3] ?? '', frameAt(null, redis[1], redis[2]));
  const clr = CLR_ASSERTION.exec(text);
  if (clr) return abort(clr[1]?.replace(COMPILED_METHOD, '') ?? '');
  const ucx = UCX_FATAL.exec(text);
  if (ucx) return { ...abort(ucx[3] ?? '', frameAt(null, ucx[1], ucx[2])), kind: 'hint' };
  const shell = SHELL.exec(text);
  const signal = shell || (SIGNAL.test(text) && !EXCEPTION.test(text)) ? signalDescribedBy(text) : null;
  if (!signal || signal === 'SIGQUIT') return null;
  const binary = shell?.[1] ?? shell?.[2];
  return {
    kind: shell ? 'shell' : 'signal',
    type: signal,
    signal,
    message: describeSignal(signal),
    ...(binary && { binary }),
  };
}
