import { raisedInElixir } from '../../traces/elixir.js';
import { exceptionNamedBy } from '../../traces/exception.js';
import { indentOf } from '../../traces/trace.js';
import { STEP_FAILED } from './endings.js';

// How far a statement reaches where no frames and no runner mark its ends.

const MAX_FURTHER_LINES = 6;
/** What runtimes and runners put before an exception's class. */
const LEAD_IN =
  /^(?:Caused by: |(?:Failure|fail|error): |gyp ERR! stack |Exception in thread "[^"]{0,200}" |Unhandled [Ee]xception[.:] |Uncaught )/;
const QUALIFIED = /^(?:\w+(?:\.|::))+[A-Z][\w$]*(?:: \S|(?<=Exception|Error):?$)/;
const GOES_ON = /^\s*(?:Caused by|Expected|Actual|Received|Got|Want|Reason|Details?|but|with expansion)\b/i;
/** `DETAIL: …` or `[SQL: …]` below an exception, but not a logger's level or another error. */
const LABELLED = /^\[?(?!\w*(?:error|exception|warn|info|debug|note|fail|fatal|result|make))[a-z]{2,30}:(?: |$)/i;

/** The line from its exception's class onwards, if it states one. */
export function exceptionOn(line: string): string | null {
  const text = line.trim().replace(LEAD_IN, '');
  const raised = raisedInElixir(text);
  if (raised) return raised.type ? raised.text : null;
  const type = exceptionNamedBy(text);
  return type && (QUALIFIED.test(text) || /^\w+(?:Error|Exception): \S/.test(text)) ? text : null;
}

/** The index after the last line of what line `start` begins to say. */
export function endOfStatement(lines: readonly string[], start: number): number {
  const first = lines[start] ?? '';
  const thrown = exceptionOn(first) !== null;
  const goesOn = (line: string, previous: string): boolean =>
    line.trim() !== '' &&
    !STEP_FAILED.test(line) &&
    (indentOf(line) > indentOf(first) ||
      GOES_ON.test(line) ||
      previous.endsWith(':') ||
      (thrown && (LABELLED.test(line.trim()) || /^\s*</.test(line))));
  let end = start + 1;
  while (end <= start + MAX_FURTHER_LINES && goesOn(lines[end] ?? '', lines[end - 1] ?? '')) end++;
  return end;
}
