import { type Cause, groupCauses } from '../model/causes.js';
import type { Location } from '../model/frame.js';
import type { Report, ReportedFailure } from '../model/report.js';
import { clip, count, firstLine } from '../model/text.js';
import type { Verdict } from '../model/verdict.js';
import { firstOf } from './first-of.js';
import { headline } from './headline.js';
import { inertText } from './inert-text.js';

const MAX_CAUSES = 50;
const MAX_LISTED = 5;
const MAX_MESSAGE_LINES = 6;
const MAX_LINE_LENGTH = 200;
const LABEL_WIDTH = 12;

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36 } as const;
type Paint = (style: keyof typeof STYLES, text: string) => string;

const VERDICT_STYLES: Readonly<Record<Verdict, keyof typeof STYLES>> = {
  new: 'red',
  regression: 'red',
  infra: 'magenta',
  known: 'yellow',
  expected: 'cyan',
  flaky: 'cyan',
};

const place = ({ path, line }: Location): string => (line ? `${path}:${line}` : path);
const oneLine = (text: string): string => clip(firstLine(text), MAX_LINE_LENGTH);

function listed(items: readonly string[], max = MAX_LISTED): string[] {
  return firstOf(items, max, (item) => clip(item, MAX_LINE_LENGTH));
}

function sighting(failure: ReportedFailure): string {
  const where = failure.test ?? (failure.evidence ? place(failure.evidence) : 'the test step');
  return failure.job ? `${where} [${failure.job}]` : where;
}

/** Other suggestions are left to `rules suggest`; this one is the way out for a job whose tests all passed. */
function ignoringRule({ suggestedRule = '' }: ReportedFailure): string[] {
  if (!/^ +ignore: true/m.test(suggestedRule)) return [];
  return ['Every test passed. If one crashes on purpose, add this to .github/dejafail.yml:', suggestedRule.trimEnd()];
}

/** Lines of a log that was only discovered are kept out of the message, so that they link nothing. */
function likeliestLines({ source, trace, message }: ReportedFailure): string[] {
  return source === 'job' ? trace.split('\n').filter((line) => !message.includes(line.trim())) : [];
}

function details({ lead, failures, fallout }: Cause): [label: string, lines: string[]][] {
  const message = lead.message.split('\n').filter((line) => line.trim());
  const { issue } = lead;
  return [
    ['message', lead.message === lead.signature ? [] : listed(message, MAX_MESSAGE_LINES)],
    ['log', listed(likeliestLines(lead), MAX_MESSAGE_LINES)],
    ['at', lead.location ? [place(lead.location)] : []],
    ['in', listed([...new Set(failures.map(sighting))])],
    ['fallout', listed(fallout.map((failure) => `${sighting(failure)}: ${oneLine(failure.message)}`))],
    ['why', [lead.reason]],
    ['issue', issue ? [[issue.url ?? issue.label, issue.title].filter(Boolean).join('  ')] : []],
    ['proof', listed(lead.proof.map(({ where, text }) => `${where}: ${oneLine(text)}`))],
    [
      'related',
      listed(lead.related.map((related) => [related.issue?.label, related.reason].filter(Boolean).join(': '))),
    ],
    ['note', [...new Set([...failures, ...fallout].flatMap((failure) => failure.notes))].slice(0, MAX_LISTED)],
    ['rule', ignoringRule(lead)],
    ['id', [lead.fingerprint]],
  ];
}

function renderCause(cause: Cause, paint: Paint): string {
  const { verdict, blocking, signature } = cause.lead;
  const label = paint(VERDICT_STYLES[verdict], verdict.toUpperCase().padEnd(LABEL_WIDTH));
  const title = `${label}${paint('bold', inertText(oneLine(signature)))}${blocking ? '' : paint('dim', '  (does not block)')}`;
  const rows = details(cause).flatMap(([name, texts]) =>
    texts
      .flatMap((text) => text.split('\n'))
      .map((line, index) => paint('dim', `  ${index === 0 ? name : ''}`.padEnd(LABEL_WIDTH)) + inertText(line)),
  );
  return [title, ...rows].join('\n');
}

function renderTotals({ tests, issuesRead }: Report): string {
  const outcomes = [
    [tests.failed, 'failed'],
    [tests.flaky, 'passed on retry'],
    [tests.skipped, 'skipped'],
  ] as const;
  const parts = outcomes.filter(([amount]) => amount > 0).map(([amount, word]) => count(amount, word, word));
  const counted =
    tests.total > 0 ? `${count(tests.total, 'test')}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}.` : '';
  const compared = issuesRead
    ? `Compared with ${count(issuesRead.count, 'issue')}${issuesRead.complete ? '' : ', which is not all of them'}.`
    : '';
  return [counted, compared].filter(Boolean).join(' ');
}

function renderConclusion(report: Report, causes: readonly Cause[], paint: Paint): string {
  const summary = headline(report, causes);
  if (report.failOn?.length === 0) return `${paint('cyan', 'Advice only')} (fail-on: none). ${summary}.`;
  if (report.ok) return `${paint('green', 'Nothing blocks.')} ${summary}.`;
  return `${paint('red', 'Blocked.')} ${summary}.${report.worthRerun ? ' Worth a re-run.' : ''}`;
}

/** Blocking causes first, and the conclusion last, where the eye lands. */
export function renderTerminal(report: Report, { colour }: { colour: boolean }): string {
  const paint: Paint = (style, text) => (colour ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
  const causes = groupCauses(report.failures);
  const blocks = causes.slice(0, MAX_CAUSES).map((cause) => renderCause(cause, paint));
  if (causes.length > MAX_CAUSES)
    blocks.push(`${count(causes.length - MAX_CAUSES, 'more cause')}: see the JSON report.`);

  const gaps = report.incomplete.map(({ job, reason }) => (job ? `[${job}] ${reason}` : reason));
  const warnings = report.warnings.filter((warning) => !report.incomplete.some((gap) => gap.reason === warning));
  const remarks = [
    ...gaps.map((gap) => paint('red', 'INCOMPLETE'.padEnd(LABEL_WIDTH)) + inertText(gap)),
    ...warnings.map((warning) => paint('yellow', 'WARNING'.padEnd(LABEL_WIDTH)) + inertText(warning)),
  ];
  const ending = [renderTotals(report), renderConclusion(report, causes, paint)].filter(Boolean);
  return `${[...blocks, remarks.join('\n'), ending.join('\n')].filter(Boolean).join('\n\n')}\n`;
}
