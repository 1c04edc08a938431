import type { IdentifiedFailure } from '../model/failure.js';
import type { IssueAnswer } from '../model/issue-knowledge.js';
import type { Issue } from '../model/tracker.js';
import type { Basis, Related, Ruling } from '../model/verdict.js';
import { adoptionLine } from './adoption.js';
import { byPreference } from './find-matches.js';
import { hasLabel, refTo } from './known-issue.js';
import { type Match, STRENGTHS } from './match-text.js';

const MAX_RELATED = 3;

/** A yes or no, with a clause that says why. */
export interface Finding {
  holds: boolean;
  reason: string;
}

/** What only a tracker can tell. */
export interface Authority {
  flakyLabel: string;
  /** The issue as it is now, or the one that it duplicates; null if it is gone. */
  current(issue: Issue): Promise<Issue | null>;
  /** Whether the flaky label of `issue` waives the failure. `matches` are those of that issue. */
  waives(failure: IdentifiedFailure, issue: Issue, matches: readonly Match[]): Promise<Finding>;
  /** Whether the tested code has the fix that closed `issue`. */
  hasFix(issue: Issue): Promise<Finding>;
}

export function isEqualFingerprint({ strength }: Match): boolean {
  return strength === 'adopted' || strength === 'equal';
}

export function howToAdopt(failure: IdentifiedFailure, issue: Issue): string {
  return `Someone with write access can adopt the cause by commenting "${adoptionLine(failure.fingerprint)}" on ${issue.label}`;
}

/** Links before the rest; among links, open issues first, then equal fingerprints, then clear matches, then the oldest. */
function bestPerIssue(matches: readonly Match[]): Match[] {
  const weak = (match: Match): number => Number(match.strength === 'weak');
  const closed = (match: Match): number => Number(match.source.issue.state !== 'open');
  const ordered = matches.toSorted(
    (a, b) =>
      weak(a) - weak(b) ||
      closed(a) - closed(b) ||
      Number(isEqualFingerprint(b)) - Number(isEqualFingerprint(a)) ||
      Number(a.doubtful ?? false) - Number(b.doubtful ?? false) ||
      Number(a.narrow ?? false) - Number(b.narrow ?? false) ||
      byPreference(a.source.issue, b.source.issue) ||
      STRENGTHS.indexOf(a.strength) - STRENGTHS.indexOf(b.strength),
  );
  const best = new Map<Issue, Match>();
  for (const match of ordered) if (!best.has(match.source.issue)) best.set(match.source.issue, match);
  return [...best.values()];
}

function known(issue: Issue, basis: Basis, reason: string): Ruling {
  return {
    verdict: 'known',
    blocking: true,
    basis,
    rule: null,
    issue: refTo(issue),
    reason,
    proof: [],
    fixInCode: false,
  };
}

async function ruleOn(issue: Issue, basis: Basis, why: string, authority: Authority): Promise<Ruling> {
  const and = why && `${why}; `;
  if (issue.state === 'open') return known(issue, basis, why || `${issue.label} is open`);
  if (issue.state !== 'completed') {
    const how = issue.state === 'duplicate' ? 'a duplicate' : 'not planned';
    return known(issue, basis, `${and}${issue.label} was closed as ${how}`);
  }
  const { holds, reason } = await authority.hasFix(issue);
  return { ...known(issue, basis, `${and}${reason}`), verdict: holds ? 'regression' : 'known', fixInCode: holds };
}

/** The answer for a failure whose rule names its issue: only that issue's state matters. */
export async function answerForNamed(issue: Issue | null, authority: Authority): Promise<IssueAnswer> {
  const ruling = issue && (await ruleOn(issue, 'rule', '', authority));
  return { ruling, fixed: issue?.state === 'completed', related: [], notes: [] };
}

/** A fix outranks a flaky label that nobody has touched since; a label on a later issue is about the return itself. */
async function regressionSince(
  flaky: Issue,
  candidates: readonly Match[],
  authority: Authority,
): Promise<Match | undefined> {
  const fixed = candidates.find((match) => {
    const { state, closedAt } = match.source.issue;
    return (
      isEqualFingerprint(match) && state === 'completed' && Date.parse(closedAt ?? '') > Date.parse(flaky.updatedAt)
    );
  });
  return fixed && (await authority.hasFix(fixed.source.issue)).holds ? fixed : undefined;
}

export async function answerFor(
  failure: IdentifiedFailure,
  matches: readonly Match[],
  authority: Authority,
): Promise<IssueAnswer> {
  const { flakyLabel } = authority;
  let candidates = bestPerIssue(matches);
  let links = candidates.filter(({ strength }) => strength !== 'weak');
  const notes: string[] = [];
  const explain = (issue: Issue, why: string): void => {
    notes.push(`${issue.label} is labelled ${flakyLabel}, but that does not waive this failure: ${why}.`);
  };
  const answer = (ruling: Ruling | null, chosen?: Match, fixed = false): IssueAnswer => {
    const adopt = adoptionLine(failure.fingerprint);
    const related = candidates
      .filter((match) => match !== chosen && match.source.issue.url !== ruling?.issue?.url)
      .slice(0, MAX_RELATED)
      .map(({ source, reason }): Related => ({ reason, issue: refTo(source.issue), adopt }));
    return { ruling, fixed, related, notes: ruling?.verdict === 'flaky' ? [] : notes.slice(0, MAX_RELATED) };
  };

  for (const [rank, match] of candidates.entries()) {
    const { issue } = match.source;
    if (issue.state !== 'open' || !hasLabel(issue, flakyLabel)) continue;
    if (rank >= MAX_RELATED && !isEqualFingerprint(match)) continue;
    const { holds, reason } = await authority.waives(
      failure,
      issue,
      matches.filter(({ source }) => source.issue === issue),
    );
    if (!holds) {
      explain(issue, reason);
      continue;
    }
    const regression = await regressionSince(issue, candidates, authority);
    if (!regression) {
      const ruling = known(issue, 'fingerprint', `${issue.label} is labelled ${flakyLabel}: ${reason}`);
      return answer({ ...ruling, verdict: 'flaky', blocking: false }, match);
    }
    explain(issue, `the same cause was fixed since, in ${regression.source.issue.label}`);
    links = [regression];
    break;
  }

  for (const link of links) {
    const issue = await authority.current(link.source.issue);
    if (!issue) {
      candidates = candidates.filter((match) => match !== link);
      continue;
    }
    const moved = issue.url === link.source.issue.url ? '' : `, which is continued in ${issue.label}`;
    if (hasLabel(issue, flakyLabel)) {
      if (issue.state !== 'open') explain(issue, 'the issue is closed');
      else if (moved) explain(issue, `only ${link.source.issue.label} shows it. ${howToAdopt(failure, issue)}`);
    }
    const basis = isEqualFingerprint(link) ? 'fingerprint' : 'similarity';
    return answer(await ruleOn(issue, basis, `${link.reason}${moved}`, authority), link, issue.state === 'completed');
  }
  return answer(null);
}
