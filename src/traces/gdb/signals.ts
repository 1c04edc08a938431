/** The signals that end a process with a core, by their numbers on Linux. */
const CORE_SIGNALS: readonly (readonly [number, string, string])[] = [
  [3, 'SIGQUIT', 'Quit'],
  [4, 'SIGILL', 'Illegal instruction'],
  [5, 'SIGTRAP', 'Trace/breakpoint trap'],
  [6, 'SIGABRT', 'Aborted'],
  [7, 'SIGBUS', 'Bus error'],
  [8, 'SIGFPE', 'Arithmetic exception'],
  [11, 'SIGSEGV', 'Segmentation fault'],
  [24, 'SIGXCPU', 'CPU time limit exceeded'],
  [25, 'SIGXFSZ', 'File size limit exceeded'],
  [31, 'SIGSYS', 'Bad system call'],
];

/** Null for a signal that leaves no core. */
export function coreSignalName(number: number): string | null {
  return CORE_SIGNALS.find((signal) => signal[0] === number)?.[1] ?? null;
}

export function describeSignal(name: string): string {
  return CORE_SIGNALS.find((signal) => signal[1] === name)?.[2] ?? `Ended by ${name}`;
}
