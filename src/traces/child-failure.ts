import { firstLine } from '../model/text.js';
import type { Trace } from './trace.js';

const REPORTS_A_CHILD =
  /CalledProcessError|ChildFailedError|FailedJobsException|BrokenProcessPool|Process(?:Exited|Raised|Execution)(?:Exception|Error)|RemoteError|non-?zero (?:exit|return|status)|\bexit(?:ed)?(?: with)?(?: error| exit)? (?:status|code|value)|\b(?:return ?code|exit_?code)\b|\b(?:sub|child |worker )?process(?: \S+)? (?:has )?(?:died|crashed|failed|exited|terminated with)|\bcommand (?:\S+ )?failed|\bworker \S+ crashed|died with <Signals|Jest worker encountered|race detected during execution/i;

/** Whether a message says only that another process failed, so that the cause is in what that process printed. */
export function reportsChild(message: string): boolean {
  return REPORTS_A_CHILD.test(firstLine(message));
}

/** What a process failed of, among the traces that it printed: its crash, its test's assertion, or its last exception. */
export function childFailure(traces: readonly Trace[]): Trace | undefined {
  const telling = traces.filter(
    ({ message, frames }) =>
      message && (frames.length > 0 || !reportsChild(message)) && !(reportsChild(message) && traces.length > 1),
  );
  return (
    telling.find(({ fatal }) => fatal) ?? telling.find(({ type, crash }) => type === null && !crash) ?? telling.at(-1)
  );
}
