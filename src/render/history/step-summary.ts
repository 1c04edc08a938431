import { DASHBOARD_ARTIFACT } from '../../history/carried.js';
import { gistOf, PATTERN_LABELS } from '../../history/flakiness/describe.js';
import type { CauseHistory } from '../../history/flakiness/evidence.js';
import { count } from '../../model/text.js';
import { bullets, code, link, paragraphs, prose, tableHead, tableRow } from '../markdown.js';

const MAX_ROWS = 15;

/** The summary of `mode: history`. `remarks` are plain sentences on what the step did. */
export function renderHistorySummary(causes: readonly CauseHistory[], remarks: readonly string[]): string {
  const steady = causes.filter(({ evidence }) => evidence.pattern === 'steady');
  const shown = [...new Set([...steady, ...causes])].slice(0, MAX_ROWS);
  const rows = shown.map(({ signature, evidence, brokenRuns, runs, issue }) =>
    tableRow([
      code(signature),
      `**${PATTERN_LABELS[evidence.pattern]}**: ${prose(gistOf(evidence), 120)}`,
      String(brokenRuns),
      String(runs),
      issue ? link(code(issue.label), issue.url) : 'none',
    ]),
  );
  return paragraphs(
    `## Failure history: ${count(causes.length, 'cause')}, ${steady.length} failing now`,
    bullets(remarks.map((remark) => prose(remark))),
    rows.length > 0 && [tableHead(['Cause', 'Evidence', 'Runs broken', 'Runs seen in', 'Issue']), ...rows].join('\n'),
    `The artifact \`${DASHBOARD_ARTIFACT}\` has the dashboard.`,
  );
}
