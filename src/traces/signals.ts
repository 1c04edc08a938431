import { coreSignalName } from './gdb/signals.js';

const DESCRIPTIONS: readonly (readonly [RegExp, string])[] = [
  [/Segmentation (?:fault|violation)|SegFault|access violation/i, 'SIGSEGV'],
  [/\bAbort(?:ed| trap)|Subprocess aborted/, 'SIGABRT'],
  [/Bus error/i, 'SIGBUS'],
  [/Illegal instruction/i, 'SIGILL'],
  [/Floating[- ]point exception/i, 'SIGFPE'],
  [/Trace\/(?:breakpoint|BPT) trap/, 'SIGTRAP'],
];

/** The fatal signal that a line gives by name, description or number. */
export function signalDescribedBy(text: string): string | null {
  return (
    /\bSIG(?:SEGV|ABRT|BUS|ILL|FPE|TRAP|SYS)\b/.exec(text)?.[0] ??
    DESCRIPTIONS.find(([description]) => description.test(text))?.[1] ??
    coreSignalName(Number(/\bsignal:? \(?(\d+)/i.exec(text)?.[1]))
  );
}
