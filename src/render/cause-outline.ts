import type { Cause } from '../model/causes.js';
import type { Location } from '../model/frame.js';
import { count } from '../model/text.js';
import type { IssueRef, Verdict } from '../model/verdict.js';
import { code, link, listOf, oneLine, tableHead, tableRow } from './markdown.js';

/** As much of a cause as a line or two can show. */
export interface CauseOutline {
  verdict: Verdict;
  blocking: boolean;
  signature: string;
  /** A few of `testCount`. */
  tests: string[];
  testCount: number;
  /** A few of `jobCount`. */
  jobs: string[];
  jobCount: number;
  issue: Pick<IssueRef, 'label' | 'url'> | null;
  rule: string | null;
}

export const NAMES_KEPT = 8;

const BADGES: Record<Verdict, string> = {
  new: '🔴 New',
  regression: '🔴 Regression',
  infra: '🟠 Infra',
  known: '🟡 Known',
  expected: '⚪ Expected',
  flaky: '⚪ Flaky',
};

/** Plain text. The spaces do not break, so that a table keeps it on one line. */
export function badge({ verdict }: { verdict: Verdict }): string {
  return BADGES[verdict].replace(' ', '\u00a0');
}

/** The others are folded away, since their issue already tells the story. */
export function needsAttention({ verdict }: { verdict: Verdict }): boolean {
  return verdict === 'new' || verdict === 'regression' || verdict === 'infra';
}

export function outline({ lead, failures, fallout }: Cause): CauseOutline {
  const all = [...failures, ...fallout];
  const tests = [...new Set(all.flatMap(({ test }) => test ?? []))];
  const jobs = [...new Set(all.flatMap(({ job }) => job ?? []))];
  const some = (names: string[]): string[] => names.slice(0, NAMES_KEPT).map((name) => oneLine(name, 120));
  return {
    verdict: lead.verdict,
    blocking: lead.blocking,
    signature: oneLine(lead.signature, 120),
    tests: some(tests),
    testCount: tests.length,
    jobs: some(jobs),
    jobCount: jobs.length,
    issue: lead.issue && { label: oneLine(lead.issue.label, 60), url: lead.issue.url },
    rule: lead.rule && oneLine(lead.rule, 60),
  };
}

/** `2 new, 5 known`. */
export function countsText(counts: readonly (readonly [string, number])[]): string {
  return counts
    .filter(([, amount]) => amount > 0)
    .map(([verdict, amount]) => count(amount, verdict, verdict === 'regression' ? 'regressions' : verdict))
    .join(', ');
}

/** A label that is only a number is left as people know it; any other could hold anything. */
export function issueLink({ label, url }: Pick<IssueRef, 'label' | 'url'>): string {
  const plain = link(label, url);
  return /^(?:AB)?#\d+$/.test(label) && plain !== label ? plain : link(code(label, 60), url);
}

export function placeText({ path, line }: Location): string {
  return line ? `${path}:${line}` : path;
}

export function names(some: readonly string[], shown: number, total = some.length): string {
  return listOf(
    some.slice(0, shown).map((name) => code(name)),
    shown,
    total,
  );
}

export interface CauseTable {
  head: string;
  /** `action` stands in for a missing issue. */
  row(cause: CauseOutline, action?: string): string;
}

/** `jobCount` is how many jobs ran; with several, a column shows which of them each cause hit. */
export function causeTable(jobCount: number): CauseTable {
  const jobsOf = (cause: CauseOutline): string =>
    cause.jobCount === jobCount ? `all ${jobCount}` : names(cause.jobs, 3, cause.jobCount);
  return {
    head: tableHead(['Verdict', 'Cause', 'Tests', ...(jobCount > 1 ? ['Jobs'] : []), 'Issue', 'Blocks']),
    row: (cause, action = '') =>
      tableRow([
        badge(cause),
        code(cause.signature),
        cause.testCount === 0 ? '' : String(cause.testCount),
        ...(jobCount > 1 ? [jobsOf(cause)] : []),
        cause.issue ? issueLink(cause.issue) : action || (cause.rule ? `rule ${code(cause.rule)}` : ''),
        cause.blocking ? '**yes**' : 'no',
      ]),
  };
}
