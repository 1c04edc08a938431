import type { Failure } from '../../model/failure.js';
import { LINE_CHARS, whatHappened } from './what-happened.js';

/** Errors are stated at the ends of a long text, and in the head of a long line. */
const END_CHARS = 32 * 1024;
const CHILD_LINES = 15;

/** Source and frames are indented. These are the indented lines that still state an error. */
const INDENTED_ERROR =
  /^(?:[\w./-]{1,200}\.go:\d+: |---> |\[cause\]: |\d+: |Caused by: |[\w.$:]{0,200}(?:Error|Exception)(?: \[\w+\])?: )/;
const CHILD_FAILED =
  /CalledProcessError|\b(?:exit(?:ed)?|return(?:ed)?)[ _]?(?:with )?(?:non-?zero )?(?:exit )?(?:status|code|value)|\bcommand failed|\bfailed ?jobs?|\bnon-zero\b|= subprocess\.call\b/i;

function ends(text: string): string {
  return text.length <= 2 * END_CHARS ? text : `${text.slice(0, END_CHARS)}\n ${text.slice(-END_CHARS)}`;
}

function statingLines(text: string): string[] {
  return ends(text)
    .split('\n')
    .filter((line) => {
      if (line[0] !== ' ' && line[0] !== '\t') return line !== '' && line[0] !== '>';
      return line.includes(': ') && INDENTED_ERROR.test(line.trimStart());
    });
}

/** In a log, pytest goes on with what the test printed. */
function withoutCapturedOutput(trace: string): string {
  const heading = trace.indexOf('- Captured ');
  return heading < 0 ? trace : trace.slice(0, heading);
}

/** The lines in which an error may be stated. Cheap, so that most patterns are ruled out on these alone. */
export function candidateErrorText({ source, type, message, trace, output }: Failure): string {
  const parts = [type ?? '', ends(message)];
  if (source === 'core') return parts.join('\n');
  // A failed step's trace is a piece of its log, in which indentation means nothing.
  parts.push(source === 'job' ? ends(trace) : statingLines(withoutCapturedOutput(trace)).join('\n'));
  if (output && CHILD_FAILED.test(`${type} ${message.slice(0, LINE_CHARS)}`)) {
    parts.push(...statingLines(output.slice(-END_CHARS)).slice(-CHILD_LINES));
  }
  return parts.join('\n');
}

/**
 * The lines that state the error: the message, the exceptions in the trace and, when the failure reports that a child
 * process failed, the end of the output. Quoted source, warnings and what an assertion expected are left out.
 */
export function errorText(failure: Failure): string {
  return whatHappened(candidateErrorText(failure).split('\n')).join('\n');
}
