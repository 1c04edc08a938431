import type { Cause } from '../model/causes.js';
import type { ReportedFailure, Run } from '../model/report.js';
import { count } from '../model/text.js';
import type { IssueDraft } from '../model/tracker.js';
import type { IssueRef, Related } from '../model/verdict.js';
import { badge, issueLink, NAMES_KEPT, names, needsAttention, outline, placeText } from './cause-outline.js';
import { draftIssue, failureBlock } from './issue-draft.js';
import { bullets, code, fenced, folded, htmlCode, htmlProse, link, paragraphs, prose, sentence } from './markdown.js';

/** What only a tracker knows. */
export interface SummaryLinks {
  file?(path: string, line: number | null): string | null;
  newIssue?(draft: Omit<IssueDraft, 'labels'>): string;
  /** The issues that this run filed, by fingerprint. */
  filed?: ReadonlyMap<string, IssueRef>;
}

export interface SummaryContext {
  run: Run | null;
  links: SummaryLinks;
}

const MESSAGE_LINES = 6;
const MESSAGE_BYTES = 600;
const TRACE_BYTES = 3000;
const RULE_BYTES = 2000;
/** Browsers and trackers refuse long addresses, and percent-encoding triples most bytes. */
const DRAFT_TRACE_BYTES = 700;
const ITEMS_SHOWN = 5;

/** Where a `new` cause can be filed, or was. `brief` leaves all but the fingerprint out of the form. */
export function fileLink(cause: Cause, { run, links }: SummaryContext, brief: boolean): string {
  if (cause.lead.verdict !== 'new') return '';
  const filed = links.filed?.get(cause.lead.fingerprint);
  if (filed) return `Filed as ${issueLink(filed)}`;
  for (const traceBytes of brief ? [0] : [DRAFT_TRACE_BYTES, 0]) {
    const linked = link('File this', links.newIssue?.(draftIssue(cause, run, traceBytes)));
    if (linked.startsWith('[')) return linked;
  }
  return '';
}

function explanation({ issue, rule, reason }: ReportedFailure): string {
  const title = issue?.title ? ` ${prose(issue.title, 120)}` : '';
  const sources = [issue && `**${issueLink(issue)}**${title}`, rule && `rule ${code(rule)}`].filter(Boolean);
  return [sources.join(' · '), reason && sentence(reason)].filter(Boolean).join('<br>');
}

function relatedItem({ issue, rule, reason, adopt }: Related): string {
  const title = issue?.title ? ` ${prose(issue.title, 120)}` : '';
  const subject = issue ? ` ${issueLink(issue)}${title}` : rule ? ` rule ${code(rule)}` : '';
  const adoption =
    adopt && /^dejafail: v\d+:[0-9a-f]+$/.test(adopt) ? ` If it is the same, comment \`${adopt}\` there.` : '';
  return `**Related:**${subject}${subject && '.'} ${sentence(reason)}${adoption}`;
}

function facts(cause: Cause, { links }: SummaryContext): string[] {
  const { location, evidence, proof } = cause.lead;
  const { jobs, jobCount } = outline(cause);
  const testsOf = (failures: ReportedFailure[]): string[] => [...new Set(failures.flatMap(({ test }) => test ?? []))];
  const [tests, followers] = [testsOf(cause.failures), testsOf(cause.fallout)];
  const where = [
    location && link(code(placeText(location)), links.file?.(location.path, location.line)),
    evidence && `read from ${code(placeText(evidence))}`,
  ].filter(Boolean);
  const notes = [...new Set(cause.failures.flatMap((failure) => failure.notes))];
  const fallout = followers.length > 0 ? names(followers, ITEMS_SHOWN) : count(cause.fallout.length, 'failure');
  return [
    where.length > 0 && `**Where:** ${where.join(', ')}`,
    tests.length > 0 && `**${tests.length === 1 ? 'Test' : 'Tests'}:** ${names(tests, ITEMS_SHOWN)}`,
    cause.fallout.length > 0 && `**Fallout:** ${fallout}`,
    jobCount > 0 && `**${jobCount === 1 ? 'Job' : 'Jobs'}:** ${names(jobs, NAMES_KEPT, jobCount)}`,
    ...proof.slice(0, ITEMS_SHOWN).map(({ where, text }) => `**Proof** (${prose(where, 80)}): ${code(text, 200)}`),
    ...notes.slice(0, ITEMS_SHOWN).map((note) => `**Note:** ${sentence(note)}`),
    ...cause.lead.related.slice(0, ITEMS_SHOWN).map(relatedItem),
  ].filter((item) => item !== false);
}

export function messageBlock(message: string): string {
  const lines = message.trim().split('\n', MESSAGE_LINES + 1);
  return lines[0]
    ? fenced([...lines.slice(0, MESSAGE_LINES), ...lines.slice(MESSAGE_LINES).map(() => '…')].join('\n'), MESSAGE_BYTES)
    : '';
}

/** All that a report says of one cause: open if it needs attention, and otherwise folded. */
export function causeSection(cause: Cause, context: SummaryContext): string {
  const { lead } = cause;
  const suggested = cause.failures.find((failure) => failure.suggestedRule)?.suggestedRule;
  const addsToMessage = lead.trace.trim() !== '' && lead.trace.trim() !== lead.message.trim();
  const action = fileLink(cause, context, false);
  const body = paragraphs(
    [explanation(lead), action && `**${action}**`].filter(Boolean).join(' '),
    messageBlock(lead.message),
    bullets(facts(cause, context)),
    addsToMessage && folded(lead.frames.length > 0 ? 'Stack' : 'Full text', failureBlock(lead, TRACE_BYTES)),
    suggested && folded('A rule that would match it', fenced(suggested, RULE_BYTES, 'yaml')),
  );
  return needsAttention(lead)
    ? paragraphs(`### ${badge(lead)}: ${code(lead.signature)}`, body)
    : folded(`${badge(lead)}: ${htmlCode(lead.signature)}${lead.reason && ` · ${htmlProse(lead.reason)}`}`, body);
}
