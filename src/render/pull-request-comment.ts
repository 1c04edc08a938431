import { count } from '../model/text.js';
import { VERDICTS, type Verdict } from '../model/verdict.js';
import { badge, type CauseOutline, causeTable, countsText, issueLink, names, needsAttention } from './cause-outline.js';
import { bullets, code, folded, link, listOf, paragraphs, sentence } from './markdown.js';
import { CONCLUSION_ICONS, gapItem } from './summary.js';
import { messageBlock } from './summary-cause.js';

export interface CommentCause extends CauseOutline {
  /** Equal for one cause with one verdict, whichever job it hit. */
  id: string;
  message: string;
  reason: string;
  place: string | null;
  placeUrl: string | null;
  notes: string[];
}

/** What one job, or one publish job, has to say of a commit. */
export interface CommentPart {
  name: string;
  url: string | null;
  conclusion: keyof typeof CONCLUSION_ICONS;
  /** How many jobs it speaks for. */
  jobCount: number;
  /** Of all its causes, also those cut from `causes`. */
  counts: Record<Verdict, number>;
  causes: CommentCause[];
  gaps: { job?: string; reason: string }[];
}

const MAX_IN_FULL = 5;
const MAX_ROWS = 30;
const MAX_GAPS = 5;
const MAX_PARTS_NAMED = 10;

function joinCauses(parts: readonly CommentPart[]): CommentCause[] {
  const causes = new Map<string, CommentCause>();
  for (const cause of parts.flatMap((part) => part.causes)) {
    const same = causes.get(cause.id);
    const tests = [...new Set([...(same?.tests ?? []), ...cause.tests])];
    causes.set(cause.id, {
      ...(same ?? cause),
      tests,
      testCount: Math.max(tests.length, cause.testCount, same?.testCount ?? 0),
      jobs: [...(same?.jobs ?? []), ...cause.jobs],
      jobCount: (same?.jobCount ?? 0) + cause.jobCount,
    });
  }
  return [...causes.values()].sort(
    (a, b) => Number(b.blocking) - Number(a.blocking) || VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict),
  );
}

/** Causes that were cut cannot be compared across jobs, so there the widest job gives the count. */
function countAll(parts: readonly CommentPart[], causes: readonly CommentCause[]): [Verdict, number][] {
  return VERDICTS.map((verdict) => [
    verdict,
    Math.max(causes.filter((cause) => cause.verdict === verdict).length, ...parts.map(({ counts }) => counts[verdict])),
  ]);
}

function inFull(cause: CommentCause, jobCount: number): string {
  const { issue, place, placeUrl, tests, testCount, jobs, notes } = cause;
  const hitJobs = cause.jobCount === jobCount ? `all ${jobCount}` : names(jobs, 5, cause.jobCount);
  const facts = [
    cause.verdict !== 'new' && `${issue ? `${issueLink(issue)}: ` : ''}${sentence(cause.reason)}`,
    place && `At ${link(code(place), placeUrl)}`,
    testCount > 0 && `${testCount === 1 ? 'Test' : 'Tests'}: ${names(tests, 3, testCount)}`,
    jobCount > 1 && `${cause.jobCount === 1 ? 'Job' : 'Jobs'}: ${hitJobs}`,
    ...notes.map(sentence),
  ];
  return paragraphs(
    `**${badge(cause)}:** ${code(cause.signature)}`,
    messageBlock(cause.message),
    bullets(facts.flatMap((fact) => fact || [])),
  );
}

/** `awaited` names the jobs that failed on the commit before and have not reported since. */
export function renderPullRequestComment(
  commit: string,
  parts: readonly CommentPart[],
  awaited: readonly string[] = [],
): string {
  const causes = joinCauses(parts);
  const counts = countAll(parts, causes);
  const gaps = parts.flatMap((part) => part.gaps);
  const conclusion =
    (['failure', 'neutral'] as const).find((c) => parts.some((part) => part.conclusion === c)) ?? 'success';
  const title = [countsText(counts), gaps.length > 0 && 'incomplete'].filter(Boolean).join(', ') || 'no failures';

  // Jobs that report on their own stay silent while all is green, so nobody knows how many there are.
  const jobCount = parts.length === 1 ? (parts[0]?.jobCount ?? 1) : Number.POSITIVE_INFINITY;
  const table = causeTable(jobCount);
  const tableOf = (rows: CommentCause[]): string => [table.head, ...rows.map((cause) => table.row(cause))].join('\n');
  const urgent = causes.filter(needsAttention);
  const more = urgent.slice(MAX_IN_FULL, MAX_IN_FULL + MAX_ROWS);
  const known = causes.filter((cause) => !needsAttention(cause)).slice(0, MAX_ROWS);
  const stillBlocking = known.filter(({ blocking }) => blocking).length;
  const shown = Math.min(urgent.length, MAX_IN_FULL) + more.length + known.length;
  const leftOut = counts.reduce((sum, [, amount]) => sum + amount, 0) - shown;
  const undecided = conclusion === 'success' && awaited.length > 0;
  const sources = parts.map(({ name, url }) => link(code(name), url));

  return paragraphs(
    undecided ? `### ⏳ Dejafail: ${title} so far` : `### ${CONCLUSION_ICONS[conclusion]} Dejafail: ${title}`,
    conclusion === 'success' && !undecided && causes.length > 0 && 'Nothing blocks.',
    awaited.length > 0 && `Failed on an earlier commit, and not yet heard from: ${names(awaited, MAX_PARTS_NAMED)}.`,
    bullets(gaps.slice(0, MAX_GAPS).map(gapItem)),
    ...urgent.slice(0, MAX_IN_FULL).map((cause) => inFull(cause, jobCount)),
    more.length > 0 && tableOf(more),
    known.length > 0 &&
      folded(
        `${count(known.length, 'cause')} seen before${stillBlocking > 0 ? `, ${stillBlocking} still blocking` : ''}`,
        tableOf(known),
      ),
    leftOut > 0 && `Left out for lack of room: ${count(leftOut, 'cause')}.`,
    `<sub>For ${code(commit.slice(0, 7))}. Details: ${listOf(sources, MAX_PARTS_NAMED)}.</sub>`,
  );
}
