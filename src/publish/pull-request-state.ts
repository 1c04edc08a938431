// What a pull request's comment stores: one part for each job that reported on its head commit.
// This is version 1 of a stored format: add only optional fields.
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { type Cause, countByVerdict, groupCauses } from '../model/causes.js';
import type { Report, Run } from '../model/report.js';
import { clip } from '../model/text.js';
import { VERDICTS } from '../model/verdict.js';
import { outline, placeText } from '../render/cause-outline.js';
import { oneLine } from '../render/markdown.js';
import type { CommentCause } from '../render/pull-request-comment.js';
import { conclusionOf } from '../render/summary.js';
import type { SummaryLinks } from '../render/summary-cause.js';

const MAX_CAUSES = 60;
const MAX_GAPS = 5;

const text = z.string();
const causeSchema = z.object({
  id: text,
  verdict: z.enum(VERDICTS),
  blocking: z.boolean(),
  signature: text,
  tests: z.array(text),
  testCount: z.int(),
  jobs: z.array(text),
  jobCount: z.int(),
  issue: z.object({ label: text, url: text.nullable() }).nullable(),
  rule: text.nullable(),
  message: text,
  reason: text,
  place: text.nullable(),
  placeUrl: text.nullable(),
  notes: z.array(text),
});

const partSchema = z.object({
  key: text,
  /** Of two parts, the later has the greater run id, attempt or time of publishing, in this order. */
  order: z.tuple([z.number(), z.number(), z.number()]),
  name: text,
  url: text.nullable(),
  conclusion: z.enum(['success', 'failure', 'neutral']),
  jobCount: z.int(),
  counts: z.record(z.enum(VERDICTS), z.int()),
  causes: z.array(causeSchema),
  gaps: z.array(z.object({ job: text.optional(), reason: text })),
});

const stateSchema = z.object({
  commit: text,
  parts: z.array(partSchema),
  /** The jobs that were not green on the commit before, and have yet to report on this one. */
  awaited: z.array(z.object({ key: text, name: text })),
});

export type Part = z.infer<typeof partSchema>;
export type PullRequestState = z.infer<typeof stateSchema>;

export function parsePullRequestState(data: unknown): PullRequestState | null {
  return stateSchema.safeParse(data).data ?? null;
}

const hash = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, 10);

function toCommentCause(cause: Cause, job: string, links: SummaryLinks): CommentCause {
  const { lead } = cause;
  const brief = outline(cause);
  return {
    ...brief,
    ...(brief.jobCount === 0 && { jobs: [job], jobCount: 1 }),
    id: hash([lead.cause, lead.verdict, lead.blocking]),
    message: clip(lead.message, 300),
    reason: oneLine(lead.reason, 200),
    place: lead.location && oneLine(placeText(lead.location), 120),
    placeUrl: (lead.location && links.file?.(lead.location.path, lead.location.line)) ?? null,
    notes: lead.notes.slice(0, 2).map((note) => oneLine(note, 250)),
  };
}

export function toPart(report: Report, run: Run, checkName: string, links: SummaryLinks): Part {
  const causes = groupCauses(report.failures);
  const job = oneLine(run.job, 120);
  // Parsed, so that its keys are in the order in which they are read back.
  return partSchema.parse({
    key: hash([run.workflow, checkName]),
    order: [Number(run.id) || 0, run.attempt, Date.now()],
    name: report.jobs ? oneLine(run.workflow ?? 'the run', 120) : job,
    url: run.url,
    conclusion: conclusionOf(report),
    jobCount: report.jobs?.length ?? 1,
    counts: countByVerdict(causes),
    causes: causes.slice(0, MAX_CAUSES).map((cause) => toCommentCause(cause, job, links)),
    gaps: report.incomplete
      .slice(0, MAX_GAPS)
      .map((gap) => ({ job: gap.job && oneLine(gap.job, 120), reason: oneLine(gap.reason, 300) })),
  });
}

export function isLater({ order: a }: Part, { order: b }: Part): boolean {
  return (a[0] - b[0] || a[1] - b[1] || a[2] - b[2]) > 0;
}

/** The latest part of each job. Of equals the first stays, which is the stored one. */
function latestParts(parts: readonly Part[]): Part[] {
  const latest = new Map<string, Part>();
  for (const part of parts) {
    const other = latest.get(part.key);
    if (!other || isLater(part, other)) latest.set(part.key, part);
  }
  const sortKey = ({ conclusion, name, key }: Part): string => `${conclusion}\0${name}\0${key}`;
  return [...latest.values()].sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
}

/** What `copies` say of `commit`. Of any other commit, only the names of the jobs that were not green are kept. */
export function mergeStates(commit: string, copies: readonly PullRequestState[]): PullRequestState {
  const parts = latestParts(copies.flatMap((copy) => (copy.commit === commit ? copy.parts : [])));
  const candidates = copies.flatMap((copy) =>
    copy.commit === commit ? copy.awaited : copy.parts.filter(({ conclusion }) => conclusion !== 'success'),
  );
  const awaited = new Map(candidates.map(({ key, name }) => [key, { key, name }]));
  for (const { key } of parts) awaited.delete(key);
  return { commit, parts, awaited: [...awaited.values()].sort((a, b) => (a.key < b.key ? -1 : 1)) };
}

/** Halves the longest lists of causes, from their least urgent end, and then the gaps. Null if nothing is left to cut. */
export function shrink(state: PullRequestState): PullRequestState | null {
  const { parts } = state;
  const longest = Math.max(...parts.map(({ causes }) => causes.length));
  if (longest > 0) {
    return {
      ...state,
      parts: parts.map((part) => ({ ...part, causes: part.causes.slice(0, Math.floor(longest / 2)) })),
    };
  }
  if (parts.every(({ gaps }) => gaps.length <= 1)) return null;
  return { ...state, parts: parts.map((part) => ({ ...part, gaps: part.gaps.slice(0, 1) })) };
}
