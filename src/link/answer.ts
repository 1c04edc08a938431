import type { IdentifiedFailure } from '../model/failure.js';
import type { IssueAnswer } from '../model/issue-knowledge.js';
import type { Issue } from '../model/tracker.js';
import type { Basis, Related, Ruling } from '../model/verdict.js';
import { adoptionLine } from './adoption.js';
import { byPreference, type Match, STRENGTHS } from './find-matches.js';
import { hasLabel, refTo } from './known-issue.js';

export const MAX_RELATED = 3;

/** Whether the tested code has the fix that closed an issue, and a clause that says how that is known. */
export interface FixPlacement {
  inCode: boolean;
  reason: string;
}

/** What only a tracker can tell. A file of issues answers each with "cannot tell". */
export interface Authority {
  flakyLabel: string;
  /** The issue as it is now, or the one that it duplicates; null if it is gone. */
  current(issue: Issue): Promise<Issue | null>;
  /** Null if the flaky label of `issue` waives the failure; else the reason why not. */
  refusesWaiver(failure: IdentifiedFailure, issue: Issue, matches: readonly Match[]): Promise<string | null>;
  placeFix(issue: Issue): Promise<FixPlacement>;
}

export function isEqualFingerprint({ strength }: Match): boolean {
  return strength === 'adopted' || strength === 'equal';
}

/** Links before the rest; among links, open issues first, then equal fingerprints, then the oldest. */
function bestPerIssue(matches: readonly Match[]): Match[] {
  const weak = (match: Match): number => Number(match.strength === 'weak');
  const closed = (match: Match): number => Number(match.source.issue.state !== 'open');
  const best = new Map<number, Match>();
  const ordered = matches.toSorted(
    (a, b) =>
      weak(a) - weak(b) ||
      closed(a) - closed(b) ||
      Number(isEqualFingerprint(b)) - Number(isEqualFingerprint(a)) ||
      byPreference(a.source.issue, b.source.issue) ||
      STRENGTHS.indexOf(a.strength) - STRENGTHS.indexOf(b.strength),
  );
  for (const match of ordered) if (!best.has(match.source.issue.number)) best.set(match.source.issue.number, match);
  return [...best.values()];
}

async function ruleOn(issue: Issue, basis: Basis, why: string, authority: Authority): Promise<Ruling> {
  const known: Ruling = {
    verdict: 'known',
    blocking: true,
    basis,
    rule: null,
    issue: refTo(issue),
    reason: why,
    proof: [],
    fixInCode: false,
  };
  const and = why && `${why}; `;
  if (issue.state === 'open') return { ...known, reason: why || `${issue.label} is open` };
  if (issue.state !== 'completed') {
    return {
      ...known,
      reason: `${and}${issue.label} was closed as ${issue.state === 'duplicate' ? 'a duplicate' : 'not planned'}`,
    };
  }
  const { inCode, reason } = await authority.placeFix(issue);
  return { ...known, verdict: inCode ? 'regression' : 'known', fixInCode: inCode, reason: `${and}${reason}` };
}

/** The answer for a failure whose rule names its issue: only that issue's state matters. */
export async function answerForNamed(issue: Issue | null, authority: Authority): Promise<IssueAnswer> {
  const ruling = issue && (await ruleOn(issue, 'rule', '', authority));
  return { ruling, fixed: issue?.state === 'completed', related: [], notes: [] };
}

export async function answerFor(
  failure: IdentifiedFailure,
  matches: readonly Match[],
  authority: Authority,
): Promise<IssueAnswer> {
  const candidates = bestPerIssue(matches);
  const links = candidates.filter(({ strength }) => strength !== 'weak');
  const adopt = adoptionLine(failure.fingerprint);
  const notes: string[] = [];
  const answer = (ruling: Ruling | null, chosen?: Match, fixed = false): IssueAnswer => {
    const others = candidates.filter((match) => match !== chosen && match.source.issue.url !== ruling?.issue?.url);
    const related = others
      .slice(0, MAX_RELATED)
      .map(({ source, reason }): Related => ({ reason, issue: refTo(source.issue), adopt }));
    return { ruling, fixed, related, notes: ruling?.verdict === 'flaky' ? [] : notes.slice(0, MAX_RELATED) };
  };
  const isFlaky = (issue: Issue): boolean => issue.state === 'open' && hasLabel(issue, authority.flakyLabel);
  const advice = (issue: Issue, refusal: string): string =>
    `${issue.label} is labelled ${authority.flakyLabel}, but that does not waive this failure: ${refusal}`;

  for (const link of links.filter(({ source }) => isFlaky(source.issue))) {
    const { issue } = link.source;
    const refusal = await authority.refusesWaiver(
      failure,
      issue,
      matches.filter(({ source }) => source.issue === issue),
    );
    if (refusal === null) {
      const known = await ruleOn(issue, 'fingerprint', link.reason, authority);
      const reason = `${link.reason}, and ${issue.label} is labelled ${authority.flakyLabel}`;
      return answer({ ...known, verdict: 'flaky', blocking: false, reason }, link);
    }
    notes.push(advice(issue, refusal));
  }

  for (const link of links) {
    const issue = await authority.current(link.source.issue);
    if (!issue) {
      candidates.splice(candidates.indexOf(link), 1);
      continue;
    }
    const moved = issue.url === link.source.issue.url ? '' : `, which is continued in ${issue.label}`;
    if (moved && isFlaky(issue))
      notes.push(advice(issue, `the failure is only in ${link.source.issue.label}. ${howToAdopt(failure, issue)}`));
    if (issue.state !== 'open' && hasLabel(issue, authority.flakyLabel))
      notes.push(advice(issue, 'the issue is closed.'));
    const basis = isEqualFingerprint(link) ? 'fingerprint' : 'similarity';
    return answer(await ruleOn(issue, basis, `${link.reason}${moved}`, authority), link, issue.state === 'completed');
  }

  for (const { source } of candidates.slice(0, MAX_RELATED)) {
    if (isFlaky(source.issue))
      notes.push(
        advice(source.issue, `it shows another cause, or too little of one. ${howToAdopt(failure, source.issue)}`),
      );
  }
  return answer(null);
}

export function howToAdopt(failure: IdentifiedFailure, issue: Issue): string {
  return `Someone with write access can adopt the cause by commenting "${adoptionLine(failure.fingerprint)}" on ${issue.label}.`;
}
