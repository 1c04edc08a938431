import { anyOf } from './runners/runner.js';

export const ENDING_NEEDLES = [
  '##[error]',
  'completed with exit code',
  'exited with code',
  'Exited with code',
  'Job failed',
  'returned exit code',
  'has timed out',
  'Build timed out',
  'Timeout has been exceeded',
  'maximum execution time',
  'Too long with no output',
  'No output has been received',
  ': *** ',
];

export const STEP_START = /^##\[(?:group\]Run |section\]Starting: )/;

/** A CI system's word that a step failed, with its exit code. */
export const STEP_FAILED =
  /^(?:Error: |ERROR: )?(?:Process completed with exit code|(?:Bash|Cmd\.exe|PowerShell) exited with code|The process '[^']*' failed with exit code|Job failed: (?:command terminated with )?exit (?:code|status)|script returned exit code|Exited with code(?: exit status)?|The command "[^"]*" exited with) '?(-?[1-9]\d*)/;

const TIMED_OUT =
  /^(?:Error: |ERROR: )?The (?:action '.*' has timed out|task has timed out|job .{0,200}(?:exceeded the maximum execution time|ran longer than the maximum time))|^ERROR: Job failed: execution took longer|^Build timed out|^Timeout has been exceeded|^Too long with no output|^No output has been received in the last/;
const CANCELLED =
  /^(?:Error: )?(?:The runner has received a shutdown signal|The [Oo]peration (?:was|will be) cancell?ed\.|We stopped hearing from agent|The (?:self-)?hosted runner.{0,200} lost communication)/;
const MAKE_ENDED = /^g?make(?:\[\d+\])?: \*\*\* .*(?:Error (124|137|143)|(Terminated|Killed))$/;
const BY_CODE: Readonly<Record<string, string>> = {
  124: 'the step ran out of time (exit code 124)',
  137: 'the step was killed (exit code 137)',
  143: 'the step was terminated (exit code 143)',
  Killed: 'a command was killed',
  Terminated: 'a command was terminated',
};

export const OUT_OF_TIME = 'the tests ran out of time';

export const ENDING = anyOf(STEP_FAILED, TIMED_OUT, CANCELLED, MAKE_ENDED);

/** Something outside the tests ended them. */
export interface Interruption {
  reason: string;
  /** The line gives only a code or a signal, so that a better one may stand above it. */
  bare: boolean;
}

export function interruptionIn(text: string, flagged: boolean): Interruption | null {
  if (TIMED_OUT.test(text)) return { reason: 'the step ran out of time', bare: false };
  // Programs say "The operation was canceled." too.
  if (CANCELLED.test(text) && (flagged || !/operation/i.test(text)))
    return { reason: 'the job was cancelled', bare: false };
  const [, code, signal] = STEP_FAILED.exec(text) ?? MAKE_ENDED.exec(text) ?? [];
  const reason = BY_CODE[code ?? signal ?? ''];
  return reason ? { reason, bare: true } : null;
}
