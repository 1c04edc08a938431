import type { Thread } from './frame.js';
/** A process that died or froze: read from a core, from saved gdb output, or from what it printed in a log. */
export interface Crash {
    /** The executable's path, as it was when it ran. */
    binary: string | null;
    /** Where that executable is on this machine, if it was found. */
    localBinary: string | null;
    /** The command line, or the title that the process gave itself. */
    title: string | null;
    /** Such as `SIGSEGV`. */
    signal: string | null;
    /** The process was dumped while alive. */
    hang: boolean;
    /** The thread that took the signal comes first. */
    threads: Thread[];
    libraries: string[];
    /** The whole backtrace with argument and local values. Rules may match it; it is never printed or published. */
    privateText: string;
    /** When it was dumped, in epoch milliseconds. */
    time: number | null;
}
