// Reports made by code that nobody reviewed. What they say happened is shown; what they say it means is worked out again.
import { conclude } from '../../model/causes.js';
import { createFailure, type IdentifiedFailure } from '../../model/failure.js';
import type { IssueAnswer, IssueSource } from '../../model/issue-knowledge.js';
import type { Report, ReportedFailure, Run } from '../../model/report.js';
import { clip } from '../../model/text.js';
import type { Ruling, Verdict } from '../../model/verdict.js';
import { hasExpired, type Rule, type RuleSet } from '../../rules/rule.js';
import { askIssues } from '../ask-issues.js';
import { decide } from '../decide.js';
import { replayRules } from '../rules/replay.js';
import type { RuleOutcome } from '../rules/rulings.js';

export interface Vetting {
  /** The run that made the reports, as the CI system describes it. */
  run: Run;
  /** The default branch's. */
  ruleSet: RuleSet;
  issues?: IssueSource;
}

/** A failure with what we make of it. `outcome.falloutOf` is an index among the claims of all reports. */
interface Claim {
  report: Report;
  reported: ReportedFailure;
  failure: IdentifiedFailure;
  outcome: RuleOutcome;
  sameRules: boolean;
}

const MAX_WARNINGS = 10;
const OTHER_RULES = "The job did not use the default branch's rules, so its own waiver does not count.";

/** Only the job's name and attempt are the report's to tell. */
function runOf({ run: claimed }: Report, run: Run): Run {
  const attempt = Math.min(claimed?.attempt ?? run.attempt, run.attempt);
  return { ...run, job: clip(claimed?.job ?? 'report', 200), attempt, host: null, jobId: claimed?.jobId };
}

function toFailure(reported: ReportedFailure, sameRules: boolean): IdentifiedFailure {
  const { source, test, type, message, trace, frames, crash, fingerprint, signature } = reported;
  const unknown = { localBinary: null, title: null, libraries: [], privateText: '', time: null };
  const failure = createFailure({
    source,
    test,
    type,
    message,
    trace,
    frames,
    crash: crash && { ...crash, ...unknown, threads: [{ frames }] },
    passedOnRetry: sameRules && reported.verdict === 'flaky' && reported.reason.startsWith('it passed on retry'),
    unreadable: source === 'core' && frames.length === 0 ? message : null,
  });
  return { ...failure, fingerprint, signature };
}

function canGive(rule: Rule, verdict: Verdict): boolean {
  if (verdict === 'expected') return rule.fix !== undefined || rule.verdict === 'ignored';
  return verdict === 'flaky' || verdict === 'infra' ? rule.verdict === verdict : verdict !== 'new';
}

/**
 * The job saw logs and values that its report does not hold, so its match stands, with any verdict that the rule can
 * give. The issue, and whether that verdict blocks, come from our rule.
 */
function acceptMatch(reported: ReportedFailure, rule: Rule, report: Report): Ruling {
  const possible = canGive(rule, reported.verdict);
  const verdict = possible ? reported.verdict : 'known';
  const lapsed = rule.matchesAnything || hasExpired(rule, Date.now());
  const blocks = lapsed || verdict === 'regression' || (rule.blocking ?? (verdict === 'known' || verdict === 'infra'));
  return {
    verdict,
    reason: possible ? reported.reason : `matches rule ${rule.id}`,
    proof: reported.proof,
    blocking: blocks || (reported.blocking && !report.failOn),
    basis: 'rule',
    rule: rule.id,
    issue: rule.issue ?? null,
    fixInCode: false,
  };
}

async function claimsOf(report: Report, firstIndex: number, ruleSet: RuleSet): Promise<Claim[]> {
  const sameRules = report.rulesDigest === ruleSet.digest;
  const rules = new Map(ruleSet.rules.map((rule) => [rule.id as string | null, rule]));
  const roots = new Map(report.failures.flatMap((f, at) => (f.fallout ? [] : [[f.cause, firstIndex + at] as const])));
  const tested = { versions: report.versions, facts: report.facts, now: Date.now() };
  const claims: Claim[] = [];
  for (const reported of report.failures) {
    const rule = rules.get(reported.rule);
    const ruling = sameRules
      ? ((rule && acceptMatch(reported, rule, report)) ?? null)
      : (await replayRules(ruleSet, reported, tested)).ruling;
    const falloutOf = sameRules && reported.fallout ? (roots.get(reported.cause) ?? null) : null;
    const ignored = rules.get(ruling?.rule ?? null)?.verdict === 'ignored';
    const outcome = { ruling, falloutOf, acceptsIncomplete: false, ignored, pinned: null, related: [], notes: [] };
    claims.push({ report, reported, failure: toFailure(reported, sameRules), outcome, sameRules });
  }
  return claims;
}

/** Other rules can mask or pin their way to any fingerprint, so there an issue links and does not waive. */
function linkOnly(answer: IssueAnswer | null): IssueAnswer | null {
  if (!answer?.ruling || answer.ruling.blocking) return answer;
  const reason = `it matches ${answer.ruling.issue?.label ?? 'an issue'}`;
  return { ...answer, ruling: { ...answer.ruling, verdict: 'known', blocking: true, reason } };
}

/**
 * The reports with the verdicts that the default branch gives. A waiver stays if its rules give it, or if the report
 * was made with the same rules. No issue, pull request, commit or address is taken from a report.
 */
export async function vetReports(reports: readonly Report[], { run, ruleSet, issues }: Vetting): Promise<Report[]> {
  let claims: Claim[] = [];
  for (const report of reports) claims = claims.concat(await claimsOf(report, claims.length, ruleSet));
  const failures = claims.map(({ failure }) => failure);
  const outcomes = claims.map(({ outcome }) => outcome);
  const linked = await askIssues(issues, failures, outcomes, {
    ruleSet,
    ancestry: async () => null,
  });
  const answers = linked.answers.map((answer, at) => (claims[at]?.sameRules ? answer : linkOnly(answer)));

  const vetted = new Map(reports.map((report) => [report, [] as ReportedFailure[]]));
  for (const [at, { ruling, falloutOf }] of decide(failures, outcomes, answers, true).entries()) {
    const { report, reported, sameRules } = claims[at] as Claim;
    const { job: _job, suggestedRule: _rule, ...seen } = reported;
    const lostWaiver = !sameRules && ruling.blocking && !reported.blocking && !report.failOn;
    vetted.get(report)?.push({
      ...seen,
      ...ruling,
      fixInCode: false,
      cause: ruling.rule ? `rule:${ruling.rule}` : (failures[falloutOf ?? at]?.fingerprint ?? ''),
      fallout: falloutOf !== null,
      related: answers[at]?.related ?? [],
      notes: [...(lostWaiver ? [OTHER_RULES] : []), ...(answers[at]?.notes ?? [])],
    });
  }

  return [...vetted].map(([report, failures]) => {
    const { jobs: _jobs, failOn: _failOn, ...rest } = report;
    const incomplete = report.incomplete.map(({ kind, reason }) => ({ kind, reason, blocking: true }));
    return {
      ...rest,
      ...conclude(failures, incomplete),
      failures,
      incomplete,
      run: runOf(report, run),
      rulesDigest: ruleSet.digest,
      issuesRead: linked.read,
      warnings: [...report.warnings.slice(0, MAX_WARNINGS), ...linked.warnings],
    };
  });
}
