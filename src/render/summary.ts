import { type Cause, countByVerdict, groupCauses } from '../model/causes.js';
import type { Gap, Report } from '../model/report.js';
import { count } from '../model/text.js';
import { causeTable, countsText, needsAttention, outline } from './cause-outline.js';
import { headline } from './headline.js';
import { bullets, code, folded, link, paragraphs, prose, sentence, takeWithin } from './markdown.js';
import { causeSection, fileLink, type SummaryContext, type SummaryLinks } from './summary-cause.js';

export interface SummaryOptions {
  maxBytes: number;
  links?: SummaryLinks;
}

const MAX_CAUSES_IN_FULL = 25;
const MAX_LISTED = 20;
/** For the elements around the blocks, and the line that says what was left out. */
const FRAME_BYTES = 600;

/** `failure`, or `neutral` where the job passes only because `fail-on` lets through what would block. */
export function conclusionOf(report: Report): 'success' | 'failure' | 'neutral' {
  if (!report.ok) return 'failure';
  const unexplained = report.failures.some(({ verdict }) => verdict === 'new' || verdict === 'regression');
  const advised =
    report.failOn?.length === 0 && report.failures.some(({ verdict }) => verdict === 'known' || verdict === 'infra');
  return unexplained || advised || report.incomplete.length > 0 ? 'neutral' : 'success';
}

export const CONCLUSION_ICONS = { success: '✅', failure: '❌', neutral: '⚠️' } as const;

function standing(report: Report, causes: readonly Cause[]): string {
  const blocking = causes.filter(({ lead }) => lead.blocking).length;
  if (blocking > 0) return `${count(blocking, 'cause blocks', 'causes block')}.`;
  if (!report.ok) return 'The results are incomplete, which blocks.';
  if (conclusionOf(report) === 'neutral') return 'Nothing blocks, but only because of `fail-on`.';
  return 'Nothing blocks.';
}

function overview(report: Report, causes: readonly Cause[]): string {
  const { total, failed, flaky } = report.tests;
  const tests = [`${count(total, 'test')}`, failed > 0 && `${failed} failed`, flaky > 0 && `${flaky} passed on retry`];
  const jobs = report.jobs?.filter(({ run }) => run).length ?? 0;
  return [
    `**${standing(report, causes)}**`,
    report.worthRerun && 'A re-run may pass.',
    total > 0 &&
      `${tests.filter(Boolean).join(', ')}${jobs > 1 ? `, in ${link(count(jobs, 'job'), report.run?.url)}` : ''}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function gapItem({ job, reason }: Pick<Gap, 'job' | 'reason'>): string {
  return `**Incomplete${job ? ` in ${code(job)}` : ''}:** ${sentence(reason)}`;
}

function cappedList<Item>(items: readonly Item[], maxBytes: number, render: (item: Item) => string): string {
  const shown = takeWithin(items.slice(0, MAX_LISTED), maxBytes, render);
  return bullets(
    shown.length < items.length ? [...shown, `${items.length - shown.length} more, in the report.`] : shown,
  );
}

function warningsBlock(warnings: readonly string[], maxBytes: number): string {
  if (warnings.length === 0) return '';
  return folded(
    `⚠️ ${count(warnings.length, 'warning')}`,
    cappedList(warnings, maxBytes, (warning) => prose(warning)),
  );
}

/** The first causes in full and the next as rows. Rows are cheap, so they get up to half of the room. */
function causeBlocks(causes: readonly Cause[], jobCount: number, context: SummaryContext, maxBytes: number): string {
  const table = causeTable(jobCount);
  const rowOf = (cause: Cause): string => table.row(outline(cause));
  const crowded = causes.length > MAX_CAUSES_IN_FULL;
  const sections = new Map<Cause, string>();
  const inFull = takeWithin(causes.slice(0, MAX_CAUSES_IN_FULL), maxBytes * (crowded ? 0.5 : 0.8), (cause) => {
    sections.set(cause, causeSection(cause, context));
    return `${rowOf(cause)}\n${sections.get(cause)}`;
  });
  const first = causes.slice(0, inFull.length);
  const later = causes.slice(inFull.length);
  const rows = takeWithin(later, maxBytes - Buffer.byteLength(inFull.join('\n\n')), (cause) =>
    table.row(outline(cause), fileLink(cause, context, true)),
  );
  const leftOut = later.slice(rows.length);
  const open = first.filter(({ lead }) => needsAttention(lead));
  const closed = first.filter(({ lead }) => !needsAttention(lead));
  const selfEvident = causes.length === 1 && open.length === 1;
  return paragraphs(
    first.length > 0 && !selfEvident && [table.head, ...first.map(rowOf)].join('\n'),
    rows.length > 0 && folded(count(rows.length, 'more cause'), [table.head, ...rows].join('\n')),
    leftOut.length > 0 &&
      `Left out for lack of room: ${countsText(Object.entries(countByVerdict(leftOut)))}. The uploaded report has them all.`,
    ...open.map((cause) => sections.get(cause)),
    open.length > 0 && closed.length > 0 && '### Seen before',
    ...closed.map((cause) => sections.get(cause)),
  );
}

/** Markdown within `maxBytes`, which must be 2,000 or more. What blocks comes first and is the last to be cut. */
export function renderSummary(report: Report, { maxBytes, links = {} }: SummaryOptions): string {
  const causes = groupCauses(report.failures);
  const top = paragraphs(
    `## ${CONCLUSION_ICONS[conclusionOf(report)]} Dejafail: ${headline(report)}`,
    overview(report, causes),
    cappedList(report.incomplete, maxBytes / 8, gapItem),
  );
  const bottom = warningsBlock(report.warnings, maxBytes / 10);
  const room = maxBytes - Buffer.byteLength(top + bottom) - FRAME_BYTES;
  const middle = causeBlocks(causes, report.jobs?.length ?? 0, { run: report.run, links }, room);
  return `${paragraphs(top, middle, bottom)}\n`;
}
