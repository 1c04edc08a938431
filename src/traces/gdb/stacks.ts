import type { Frame, Thread } from '../../model/frame.js';
import { baseName } from '../../model/text.js';
import { SIGNAL_HANDLER } from './frame.js';

const SYSTEM_MODULE =
  /^(?:lib(?:c|m|rt|dl|pthread|stdc\+\+|c\+\+|c\+\+abi|gcc_s|gomp|[atl]san|ubsan)[.-]|ld-|linux-vdso|libc$)/;
const SYSTEM_SOURCE =
  /^(?:\.\.?\/)+(?:sysdeps|nptl|csu|stdlib|assert|signal|posix|malloc|libio|misc|io|elf|debug|stdio-common)\/|^\/usr\/include\/|libstdc\+\+-v3\/|^\/rustc\/|\/glibc-/;
const SYSTEM_FUNCTION = new RegExp(
  [
    '^(?:std::|_Unwind_)',
    // Without their underscores, these are names that a project may use.
    '^_{1,3}(?:GI_+)?(?:libc_|futex_|nptl_|cxa_|gthread_|gnu_cxx::|cxxabiv1::|start$)',
    '^_{0,3}(?:GI_+)?(?:pthread_|lll_|assert_(?:fail|perror)|(?:new_)?sem_(?:timed)?wait|futex_(?:abstimed_)?wait)',
    '^_{0,3}(?:GI_+)?(?:raise|abort|start_thread|clone3?|syscall|kernel_vsyscall)$',
    '^_{0,3}(?:GI_+)?(?:(?:clock_nano|nano|u)?sleep|pause|p?poll|p?select|epoll_p?wait|wait(?:4|pid|id))$',
  ].join('|'),
);
const ABORTING = /^_{0,2}(?:GI_+)?(?:abort|assert_fail)$/;
const LOCKING = /lll_lock_wait|pthread_(?:mutex_(?:timed|clock)?lock|rwlock_\w{0,8}lock|spin_lock)|Mutex::lock/;
const JOINING = /pthread_(?:clock|timed)?join|std::thread::join|^_{0,2}(?:GI_+)?wait(?:4|pid|id)$/;
const RAISING = /^_{0,2}(?:GI_+)?(?:raise|abort|kill|tgkill|pthread_kill)/;
const MAX_CYCLE_LENGTH = 32;

export function isRuntimeModule(path: string): boolean {
  return SYSTEM_MODULE.test(baseName(path));
}

/** False for the C and C++ runtimes, and for frames without a name. */
export function isProgramFrame(frame: Frame): boolean {
  return (
    frame.function !== null &&
    frame.function !== SIGNAL_HANDLER &&
    !SYSTEM_FUNCTION.test(frame.function) &&
    !SYSTEM_SOURCE.test(frame.file ?? '') &&
    !isRuntimeModule(frame.module ?? '')
  );
}

/** It aborted, perhaps to freeze in its signal handler afterwards. */
export function hasAborted({ frames }: Thread): boolean {
  return frames.some((frame) => ABORTING.test(frame.function ?? ''));
}

/**
 * A crash handler that raises the signal again, or freezes for a debugger, is the same for every crash: the cause is
 * the code that it interrupted. A handler that itself faults, fails an assertion or waits for a lock is kept.
 */
export function withoutCrashHandler(frames: Frame[], hang: boolean): Frame[] {
  const handler = frames.findIndex((frame) => frame.function === SIGNAL_HANDLER);
  if (handler < 0 || handler === frames.length - 1) return frames;
  const calls = (pattern: RegExp): boolean =>
    frames.slice(0, handler).some((frame) => pattern.test(frame.function ?? ''));
  const onlyReports = !calls(/assert_fail/) && (hang ? !calls(LOCKING) : calls(RAISING));
  return onlyReports ? withoutCrashHandler(frames.slice(handler + 1), false) : frames;
}

/** The lower, the more a thread says about why its process hangs. */
function rank(thread: Thread): number {
  const { frames } = thread;
  const depth = frames.findIndex(isProgramFrame);
  if (depth < 0) return 5;
  if (hasAborted(thread) || frames.some((frame) => frame.function === SIGNAL_HANDLER)) return 0;
  const calls = (pattern: RegExp): boolean => frames.slice(0, depth).some((f) => pattern.test(f.function ?? ''));
  if (calls(LOCKING)) return 1;
  if (calls(JOINING)) return 4;
  return frames.some((frame) => frame.function === 'main') ? 2 : 3;
}

/**
 * One thread for each distinct stack that may explain a hang, the most telling first, whatever order they came in.
 * Threads that aborted or wait for a lock hide the idle ones, whose number and place change from run to run.
 */
export function blockedThreads(threads: readonly Thread[]): Thread[] {
  const ranked = threads
    .map((thread) => {
      const own = thread.frames.filter(isProgramFrame);
      const key = own.map((frame) => frame.function).join('\n');
      return { thread, rank: rank(thread), depth: own.length, key, line: own[0]?.line ?? 0 };
    })
    .sort(
      (a, b) =>
        a.rank - b.rank || b.depth - a.depth || Number(a.key > b.key) - Number(a.key < b.key) || a.line - b.line,
    );
  const best = ranked[0]?.rank ?? 0;
  const distinct = new Map<string, Thread>();
  for (const { thread, rank, key } of ranked) {
    if (rank <= (best === 2 ? 3 : best) && !distinct.has(key)) distinct.set(key, thread);
  }
  return [...distinct.values()];
}

/**
 * The calls that a runaway recursion repeats, starting from the same one wherever the stack ran out.
 * Null if no cycle fills half of `frames`.
 */
export function recursionCycle(frames: readonly Frame[]): Frame[] | null {
  const middle = frames.length >> 1;
  for (let length = 1; length <= MAX_CYCLE_LENGTH; length++) {
    const repeats = (at: number): boolean =>
      at >= 0 && at + length < frames.length && frames[at]?.function === frames[at + length]?.function;
    let [start, end] = [middle, middle];
    while (repeats(start - 1)) start--;
    while (repeats(end)) end++;
    if (end - start < Math.max(middle, 2 * length)) continue;
    const turns = Array.from({ length }, (_, shift) => frames.slice(start + 1 + shift, start + 1 + shift + length));
    const key = (turn: Frame[]): string => turn.map((frame) => frame.function).join('\n');
    return turns.reduce((least, turn) => (key(turn) < key(least) ? turn : least));
  }
  return null;
}
