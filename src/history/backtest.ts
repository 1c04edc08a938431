import type { ReportedFailure } from '../model/report.js';
import { DAY_MS } from '../model/time.js';
import type { RuleSet } from '../rules/rule.js';
import { readFailureText } from '../traces/read-failure.js';
import { type Replay, replayRules } from '../triage/rules/replay.js';
import { countRuns, linkOf, type Tally, tally } from './cause-summary.js';
import { isFromFork, type JobRecord, timeOf, toReportedFailures } from './record.js';
import { inOrderOfTime } from './sightings.js';

export const IDLE_AFTER_DAYS = 90;

/** The failures with one fingerprint that a rule matches. */
export interface SwallowedCause {
  fingerprint: string;
  signature: string;
  failures: number;
  /** The issues that they were linked to at the time. */
  issues: string[];
  /** Of the latest run. */
  url: string | null;
}

export interface RuleTrial {
  id: string;
  /** Failures that it matches, and the runs that they are in. */
  matched: number;
  runs: number;
  causes: SwallowedCause[];
  /** Of `matched`: those that it did not explain at the time. */
  newlyMatched: number;
  /** Of `matched`: those that blocked then, and that it would waive. */
  newlyWaived: number;
  /** Of `matched`: those that an earlier rule takes first. */
  takenBy: Tally[];
  /** Failures that it explained at the time and would not match now. */
  noLongerMatched: number;
  /** Failures for which stored reports cannot say, and the conditions that are the reason. */
  unknown: number;
  unanswerable: string[];
  /** Of `unknown`: those that a rule with this id explained at the time. */
  matchedAtTheTime: number;
  /** ISO 8601. */
  lastMatch: string | null;
  /** Whether it has matched nothing for `IDLE_AFTER_DAYS`; unknown if the store is too short or cannot answer. */
  idle: boolean | 'unknown';
}

export interface Backtest {
  failures: number;
  runs: number;
  /** ISO 8601. */
  from: string | null;
  to: string | null;
  /** The store reaches back far enough to tell which rules are idle. */
  longEnough: boolean;
  /** Reports of forks, which are no evidence. */
  skippedForks: number;
  rules: RuleTrial[];
}

interface Outcome {
  record: JobRecord;
  failure: ReportedFailure;
  ruling: Replay['ruling'];
  truth: boolean | 'unknown';
  unanswerable: string[];
}

/** Idleness is measured back from the newest report, so that a store that is out of date condemns no rule. */
export async function backtest(ruleSet: RuleSet, stored: readonly JobRecord[], now: number): Promise<Backtest> {
  const records = inOrderOfTime(stored.filter((record) => !isFromFork(record)));
  const outcomes = new Map(ruleSet.rules.map(({ id }): [string, Outcome[]] => [id, []]));
  let failures = 0;
  for (const record of records) {
    for (const failure of record.failures.flatMap(toReportedFailures).map(withImpliedFields)) {
      failures++;
      const { ruling, perRule } = await replayRules(ruleSet, failure, {
        versions: record.versions,
        facts: factsOf(record),
        now,
      });
      for (const { id, truth, unanswerable } of perRule) {
        if (truth !== false || failure.rule === id)
          outcomes.get(id)?.push({ record, failure, ruling, truth, unanswerable });
      }
    }
  }

  const times = records.flatMap((record) => timeOf(record) ?? []);
  const [from, to] = [times[0], times.at(-1)];
  const idleSince = (to ?? now) - IDLE_AFTER_DAYS * DAY_MS;
  const longEnough = from !== undefined && from <= idleSince;
  return {
    failures,
    runs: countRuns(records.map((record) => ({ record }))),
    from: iso(from),
    to: iso(to),
    longEnough,
    skippedForks: stored.length - records.length,
    rules: [...outcomes].map(([id, ofRule]) => judge(id, ofRule, idleSince, longEnough)),
  };
}

/** A report from another tool need not have these fields. Left empty, they would pass for a certain miss. */
function withImpliedFields(failure: ReportedFailure): ReportedFailure {
  const { source, evidence, type, message, trace, crash } = failure;
  if (evidence) return failure;
  if (source === 'core') return { ...failure, crash: crash ?? { binary: null, signal: null, hang: false } };
  return { ...failure, type: type ?? readFailureText({ type, message, trace, output: '' }).type };
}

/** A report from another tool may give these only in its `run`. */
function factsOf({ run, facts }: JobRecord): Record<string, string> {
  return { ...(run && { job: run.job }), ...(run?.branch && { branch: run.branch }), ...facts };
}

function judge(id: string, outcomes: readonly Outcome[], idleSince: number, longEnough: boolean): RuleTrial {
  const matched = outcomes.filter(({ truth }) => truth === true);
  const unknown = outcomes.filter(({ truth }) => truth === 'unknown');
  const used = outcomes.filter(({ truth, failure }) => truth === true || (truth === 'unknown' && failure.rule === id));
  const isRecent = ({ record }: Outcome): boolean => (timeOf(record) ?? idleSince) >= idleSince;
  let idle: RuleTrial['idle'] = longEnough && !unknown.some(isRecent) ? true : 'unknown';
  if (used.some(isRecent)) idle = false;
  return {
    id,
    matched: matched.length,
    runs: countRuns(matched),
    causes: swallowed(matched),
    newlyMatched: matched.filter(({ failure }) => failure.rule !== id).length,
    newlyWaived: matched.filter(({ failure, ruling }) => failure.blocking && ruling?.rule === id && !ruling.blocking)
      .length,
    takenBy: tally(matched.map(({ ruling }) => (ruling?.rule === id ? null : ruling?.rule))),
    noLongerMatched: outcomes.filter(({ truth }) => truth === false).length,
    unknown: unknown.length,
    unanswerable: [...new Set(unknown.flatMap(({ unanswerable }) => unanswerable))],
    matchedAtTheTime: used.length - matched.length,
    lastMatch: iso(used.map(({ record }) => timeOf(record)).findLast((time) => time !== null)),
    idle,
  };
}

function swallowed(matched: readonly Outcome[]): SwallowedCause[] {
  const causes = new Map<string, SwallowedCause>();
  for (const { record, failure } of matched) {
    const { fingerprint, signature, issue } = failure;
    const { failures = 0, issues = [] } = causes.get(fingerprint) ?? {};
    if (issue && !issues.includes(issue.label)) issues.push(issue.label);
    causes.set(fingerprint, { fingerprint, signature, failures: failures + 1, issues, url: linkOf(record.run?.url) });
  }
  return [...causes.values()].sort((a, b) => b.failures - a.failures);
}

function iso(time: number | null | undefined): string | null {
  return typeof time === 'number' ? new Date(time).toISOString() : null;
}
