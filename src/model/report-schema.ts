import { z } from 'zod';
import { conclude } from './causes.js';
import { messageOf, UsageError } from './errors.js';
import { type Gap, REPORT_SCHEMA_VERSION, type Report } from './report.js';
import { clip } from './text.js';
import { VERDICTS } from './verdict.js';

export const MAX_REPORT_BYTES = 128 * 2 ** 20;

const text = z.string();
const optionalText = text.nullable().default(null);
const amount = z.int().nonnegative();
const line = amount.nullable().default(null);
const pairs = z.record(text, text).default({});
const location = z.object({ path: text, line }).nullable().default(null);

const run = z
  .object({
    id: text,
    attempt: z.int().positive().default(1),
    job: text.describe('Tells the legs of a matrix apart.'),
    commit: optionalText,
    branch: optionalText,
    host: optionalText,
    time: text.refine((time) => !Number.isNaN(Date.parse(time)), 'expected an ISO 8601 time').describe('ISO 8601.'),
    url: optionalText,
    workflow: text.optional(),
    event: z.enum(['push', 'pull-request', 'merge-queue', 'schedule', 'other']).optional(),
    pullRequest: z.int().positive().optional(),
    fork: z.boolean().optional(),
    defaultBranch: text.optional(),
    jobId: text.optional(),
  })
  .nullable()
  .default(null)
  .describe('One attempt of one job. A report without it is keyed by its content.');

const tests = z
  .object({ total: amount, failed: amount, skipped: amount.default(0), flaky: amount.default(0) })
  .describe('JUnit elements only. Tests that passed on retry are in flaky, not in failed.');

const issue = z.object({
  number: amount.nullable().default(null),
  url: optionalText,
  label: text.optional(),
  title: text.optional(),
});

const labelledIssue = issue.transform((ref) => ({
  ...ref,
  label: ref.label ?? (ref.number === null ? (ref.url ?? 'issue') : `#${ref.number}`),
}));

const related = z.object({
  reason: text.default(''),
  issue: labelledIssue.optional(),
  rule: text.optional(),
  fingerprint: text.optional(),
  adopt: text.optional(),
});

const frame = z.object({ function: optionalText, file: optionalText, line, module: text.optional() });

const failure = z
  .object({
    source: z.enum(['junit', 'log', 'core', 'job']),
    test: optionalText,
    type: optionalText,
    message: text,
    signature: text.describe('Names the cause, for people.'),
    fingerprint: text.describe('Names the cause: a version, a colon and a hash.'),
    cause: text.optional().describe('Failures with the same value are shown as one.'),
    fallout: z.boolean().default(false).describe('It only follows from its cause.'),
    frames: z.array(frame).default([]).describe('Innermost first.'),
    location: location.describe('In the repository.'),
    evidence: location.describe('The report, log or core that it was read from.'),
    trace: text.default(''),
    crash: z
      .object({ binary: optionalText, signal: optionalText, hang: z.boolean().default(false) })
      .nullable()
      .default(null),
    verdict: z.enum(VERDICTS),
    blocking: z.boolean(),
    basis: z.enum(['rule', 'fingerprint', 'similarity', 'retry']).nullable().default(null),
    rule: optionalText,
    issue: labelledIssue.nullable().default(null),
    reason: text.default(''),
    proof: z.array(z.object({ where: text, text })).default([]),
    fixInCode: z.boolean().default(false).describe('For a regression: the tested code certainly has the fix.'),
    related: z.array(related).default([]).describe('Weaker candidates.'),
    notes: z.array(text).default([]),
    suggestedRule: text.optional(),
    job: text.optional().describe('In a merged report: the job that it came from.'),
  })
  .transform((read) => ({ ...read, cause: read.cause ?? (read.rule ? `rule:${read.rule}` : read.fingerprint) }));

const gap = z.object({
  kind: z.enum(['stopped', 'evidence', 'internal']),
  reason: text,
  blocking: z.boolean().default(true),
  job: text.optional(),
});

/** Unknown keys are dropped, so that a later release may add some without raising the version. */
export const reportSchema = z.object({
  schemaVersion: z.literal(REPORT_SCHEMA_VERSION),
  ok: z.boolean().describe('Nothing blocks.'),
  run,
  versions: pairs,
  facts: pairs,
  tests,
  failures: z.array(failure),
  incomplete: z.array(gap).default([]).describe('Why what ran does not vouch for the whole job.'),
  failOn: z.array(z.enum(VERDICTS)).optional().describe('The verdicts chosen to block. Empty: it only advises.'),
  worthRerun: z.boolean().default(false),
  rulesDigest: optionalText.describe('A hash of the rules that gave the verdicts.'),
  issuesRead: z.object({ count: amount, complete: z.boolean() }).nullable().default(null),
  warnings: z.array(text).default([]),
  jobs: z
    .array(z.object({ run, ok: z.boolean(), tests, versions: pairs, facts: pairs }))
    .optional()
    .describe('Only in a merged report.'),
});

const REMEDY = 'Give the file that `dejafail triage --json` wrote.';

const UNEXPLAINED: Gap = {
  kind: 'evidence',
  reason: 'The report says that the job did not pass, but holds nothing that blocks.',
  blocking: true,
};

function parseJson(json: string, name: string): unknown {
  if (json.trim() === '') throw new UsageError(`${name}: the file is empty. ${REMEDY}`);
  try {
    return JSON.parse(json.replace(/^\ufeff/, ''));
  } catch (error) {
    throw new UsageError(
      `${name}: not JSON, or cut off (${clip(messageOf(error).replace(/\s+/g, ' '), 120)}). ${REMEDY}`,
    );
  }
}

/** `ok` is worked out again, and is true only if the report and its failures agree. `name` is for messages. */
export function parseReport(json: string, name: string): Report {
  const data = parseJson(json, name);
  const version = z.object({ schemaVersion: z.number() }).safeParse(data).data?.schemaVersion;
  if (version !== undefined && version > REPORT_SCHEMA_VERSION) {
    throw new UsageError(`${name}: the report has schemaVersion ${version}. Upgrade Dejafail to read it.`);
  }
  const parsed = reportSchema.safeParse(data);
  if (!parsed.success) {
    const [problem] = parsed.error.issues;
    const where = clip(z.core.toDotPath(problem?.path ?? []), 120) || 'top level';
    throw new UsageError(`${name}: not a Dejafail report (${where}: ${problem?.message}). ${REMEDY}`);
  }
  const report = parsed.data;
  const contradicts = !report.ok && conclude(report.failures, report.incomplete).ok;
  const incomplete = contradicts ? [...report.incomplete, UNEXPLAINED] : report.incomplete;
  return { ...report, incomplete, ...conclude(report.failures, incomplete) };
}
