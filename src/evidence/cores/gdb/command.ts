import { MAX_FRAMES } from '../../../traces/gdb/gdb.js';

export const GDB_TIMEOUT_MS = 5 * 60_000;

export const INSTALL_GDB = 'gdb is not installed. Install it ("sudo apt-get install gdb" or "sudo dnf install gdb").';

/** Marks what gdb prints after the backtrace. A value cannot forge it, since gdb escapes the line ends in strings. */
const CLUE = 'dejafail-clue';

/**
 * gdb's arguments for printing every thread of `target`. It reads no start-up file and runs no script that lies
 * beside a binary. `settings` take effect before anything is loaded.
 */
export function gdbArguments(target: readonly string[], settings: readonly string[], debuginfod: boolean): string[] {
  const before = [
    'set auto-load off',
    `set debuginfod enabled ${debuginfod ? 'on' : 'off'}`,
    'set may-call-functions off',
    'set print thread-events off',
    'set width 0',
    `set backtrace limit ${MAX_FRAMES}`,
    ...settings,
  ];
  const after = [
    'thread apply all -c bt full',
    'set language c',
    `printf "\\n${CLUE} stack %lu\\n", $sp`,
    // glibc keeps its last words, a failed assertion or a corrupted heap, behind a four-byte length.
    `printf "\\n${CLUE} abort %s\\n", *(char **) &__abort_msg + 4`,
    // Where there are none, that command fails half way through its line.
    'echo \\n',
  ];
  return [
    '-nx',
    '-batch',
    ...before.flatMap((line) => ['-iex', line]),
    ...after.flatMap((line) => ['-ex', line]),
    ...target,
  ];
}

/** A gdb that is too old to know the debuginfod setting still obeys the variable. */
export function gdbEnvironment(debuginfod: boolean): NodeJS.ProcessEnv {
  return { LC_ALL: 'C.UTF-8', ...(debuginfod ? {} : { DEBUGINFOD_URLS: '' }) };
}

export interface GdbClues {
  /** gdb got to its last commands, so the backtrace is whole. */
  finished: boolean;
  stackPointer: number | null;
  abortMessage: string | null;
}

export function readGdbClues(output: string): GdbClues {
  const clue = (name: string): string | null =>
    new RegExp(`^${CLUE} ${name} (.{1,1000})`, 'm').exec(output)?.[1] ?? null;
  const stack = clue('stack');
  const said = clue('abort');
  // What precedes an assertion is the program's name, which it may have rewritten, and the place, which the frames give.
  const assertion = said?.match(/Assertion [`'].*/)?.[0];
  const complaint = said?.match(
    /^(?:\*\*\* .{1,80} \*\*\*|Fatal glibc error: .*|[\w (),.!>-]{1,80}(?:\(\): [\w (),.!>-]{1,80})?$)/,
  )?.[0];
  return {
    finished: stack !== null,
    stackPointer: stack === null ? null : Number(stack),
    abortMessage: assertion ?? complaint ?? null,
  };
}
