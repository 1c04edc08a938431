import { createHash } from 'node:crypto';
import type { CauseHistory } from '../../history/flakiness/evidence.js';
import type { JobRecord } from '../../history/record.js';
import { inOrderOfTime } from '../../history/sightings.js';
import { countByDay, type Detail, toPageCause } from './cause-data.js';
import type { PageCause, PageData } from './page/page-data.js';
import page from './page.generated.json' with { type: 'json' };

/** With the page itself and its chart, the file stays under 5 MB. */
const MAX_CAUSES_BYTES = 4_500_000;
const CAUSES_IN_FULL = 100;
const FULL: Detail = { runs: 50, names: 10, frames: 40, text: 6000 };
const BRIEF: Detail = { runs: 5, names: 5, frames: 12, text: 800 };

export interface DashboardOptions {
  /** Default: the name of the repository or project, from the links to its runs. */
  title?: string;
  flakyLabel?: string;
}

/** One HTML file that needs nothing else. `causes` is what `studyHistory` makes of `records`. */
export function renderDashboard(
  records: readonly JobRecord[],
  causes: readonly CauseHistory[],
  { title, flakyLabel }: DashboardOptions,
): string {
  const shown = fitCauses(causes, flakyLabel);
  const data: PageData = {
    title: title ?? nameFromLinks(records),
    days: countByDay(inOrderOfTime(records).map((record) => ({ record, broken: !record.ok }))),
    causes: shown,
    leftOut: causes.length - shown.length,
  };
  // Text from reports reaches the page only as JSON, and the policy lets nothing but our own script and style run.
  const policy = `default-src 'none'; script-src ${hashOf(page.script)}; style-src ${hashOf(page.style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>Failure history</title>
<style>${page.style}</style>
</head>
<body>
<noscript>This page needs JavaScript. <code>dejafail history causes</code> prints the same causes as text.</noscript>
<script type="application/json" id="data">${scriptSafeJson(data)}</script>
<script>${page.script}</script>
</body>
</html>
`;
}

function nameFromLinks(records: readonly JobRecord[]): string {
  const url = records.findLast(({ mainline, run }) => mainline && run?.url)?.run?.url ?? '';
  return /\/([^/]+\/[^/]+)\/(?:actions\/runs|_build)\//.exec(url)?.[1]?.replaceAll('%20', ' ') ?? 'Dejafail';
}

/** What is broken now goes in first, however few runs it has broken so far. */
function fitCauses(causes: readonly CauseHistory[], flakyLabel?: string): PageCause[] {
  const urgent = ({ evidence }: CauseHistory): number => Number(evidence.pattern === 'steady');
  const fitted: PageCause[] = [];
  let bytes = 0;
  for (const cause of causes.toSorted((a, b) => urgent(b) - urgent(a))) {
    const entry = toPageCause(cause, fitted.length < CAUSES_IN_FULL ? FULL : BRIEF, flakyLabel);
    bytes += Buffer.byteLength(scriptSafeJson(entry)) + 1;
    if (bytes > MAX_CAUSES_BYTES) break;
    fitted.push(entry);
  }
  return fitted;
}

function scriptSafeJson(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c');
}

function hashOf(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}
