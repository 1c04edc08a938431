import { adoptionLine } from '../link/adoption.js';
import type { Cause } from '../model/causes.js';
import type { Run } from '../model/report.js';
import { firstLine } from '../model/text.js';
import type { IssueDraft } from '../model/tracker.js';
import { names, outline, placeText } from './cause-outline.js';
import { code, fenced, inertTitle, link, paragraphs } from './markdown.js';

const CUT = '…\n';
const FINGERPRINT = /^v\d{1,3}:[0-9a-f]{16}$/;

/** The message with its stack, as a block. Python states the failure last, so such a trace loses its start, not its end. */
export function failureBlock({ message, trace }: Cause['lead'], maxBytes: number): string {
  const stated = trace.trim() ? trace.lastIndexOf(firstLine(message)) : -1;
  if (stated < 0) return fenced(paragraphs(message, trace), maxBytes);
  const endOfLine = trace.indexOf('\n', stated);
  const upToMessage = Buffer.from(endOfLine < 0 ? trace : trace.slice(0, endOfLine));
  const statedEarly = trace.slice(0, maxBytes / 4).includes(firstLine(message));
  if (statedEarly || upToMessage.length <= maxBytes) return fenced(trace, maxBytes);
  const tail = upToMessage.subarray(Buffer.byteLength(CUT) - maxBytes).toString();
  return fenced(tail.includes('\n') ? CUT + tail.slice(tail.indexOf('\n') + 1) : message, maxBytes);
}

/**
 * An issue that adopts the cause. `traceBytes` is the room for the failure's text, which is little in an address;
 * with none, the draft holds only what it must.
 */
export function draftIssue(cause: Cause, run: Run | null, traceBytes: number): Omit<IssueDraft, 'labels'> {
  const { lead } = cause;
  const { tests, testCount } = outline(cause);
  const shown = [...new Set(cause.failures.map(({ fingerprint }) => fingerprint))].filter((f) => FINGERPRINT.test(f));
  const adoption = shown.slice(0, 5).map(adoptionLine).join('\n\n');
  const title = inertTitle(lead.signature, 120);
  if (traceBytes === 0) return { title, body: adoption };
  const seen = [
    `Seen in ${link('this run', run?.url)}`,
    run?.branch && `on ${code(run.branch, 60)}`,
    lead.location && `at ${code(placeText(lead.location))}`,
  ];
  const body = paragraphs(
    `${seen.filter(Boolean).join(' ')}.`,
    testCount > 0 && `Tests: ${names(tests, 3, testCount)}`,
    failureBlock(lead, traceBytes),
    adoption && `This line ties later occurrences to this issue:\n\n${adoption}`,
  );
  return { title, body };
}
