import { count } from '../../model/text.js';
import type { Clinging } from './clinging.js';
import { type BranchEvidence, type Evidence, MIN_RETURNS, type Pattern } from './evidence.js';
import type { CommitMark, Streak } from './streaks.js';

export const PATTERN_LABELS: Record<Pattern, string> = {
  steady: 'steady break',
  host: 'host-bound',
  flaky: 'flaky',
  fixed: 'fixed break',
  branch: 'one branch',
  unclear: 'unclear',
};

/** The sentences here mark names as code, which Markdown then neither links nor alters. */
export function quoted(name: string): string {
  return `\`${name.replaceAll('`', "'")}\``;
}

export function unquoted(sentence: string): string {
  return sentence.replaceAll('`', '');
}

export function shortCommit({ commit, time }: CommitMark): string {
  return commit ? quoted(commit.slice(0, 7)) : `the run of ${time.slice(0, 10)}`;
}

/** `0.4%`, `12%`. */
export function percent(share: number): string {
  const value = share * 100;
  if (value > 0 && value < 0.1) return '<0.1%';
  return `${value < 10 || value > 99 ? Math.min(Math.round(value * 10) / 10, value < 100 ? 99.9 : 100) : Math.round(value)}%`;
}

export function times(amount: number): string {
  return amount === 1 ? 'once' : count(amount, 'time');
}

/** `failing on main since abc1234 (12 runs of test in a row; last good: def5678)`. */
export function describeOngoing({ branch, job, runs, firstBad, lastGood }: Streak): string {
  const extent = runs === 1 ? `the latest run of ${quoted(job)}` : `${count(runs, 'run')} of ${quoted(job)} in a row`;
  let before = 'no earlier run is known to have passed';
  if (lastGood) {
    const sameCode = lastGood.commit !== null && lastGood.commit === firstBad.commit;
    before = sameCode ? 'that commit had passed before' : `last good: ${shortCommit(lastGood)}`;
  }
  return `failing on ${quoted(branch)} since ${shortCommit(firstBad)} (${extent}; ${before})`;
}

export function describeFixed({ branch, runs, firstBad, lastGood, goodAgain }: Streak): string {
  const before = lastGood ? `; last good: ${shortCommit(lastGood)}` : '';
  const after = goodAgain ? `, and has not failed there since ${shortCommit(goodAgain)}` : '';
  return `broke ${quoted(branch)} at ${shortCommit(firstBad)} (${count(runs, 'run')} in a row${before})${after}`;
}

/** `only on agent-04 (31 of 31 failures, though it had 12% of the runs)`. */
export function describeClinging({ names, sightings, of, shareOfRuns }: Clinging, preposition: string): string {
  const had = `${names.length === 1 ? 'it' : 'they'} had ${percent(shareOfRuns)} of the runs`;
  const where = `${preposition} ${names.map(quoted).join(' and ')}`;
  return `${sightings === of ? 'only' : 'mostly'} ${where} (${sightings} of ${count(of, 'failure')}, though ${had})`;
}

function onlyBranch([only]: readonly BranchEvidence[]): string {
  return only?.branch ? quoted(only.branch) : 'one branch';
}

function asSentence(clause: string): string {
  return `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;
}

/** The evidence in sentences, the most telling first. */
export function describeEvidence(evidence: Evidence): string[] {
  const { pattern, rate, steadyBreak, latest, first, host, job, branches, rerunPasses, retryPasses } = evidence;
  if (!rate) return ['Seen only in forks or in reports that name no run, which are no evidence.'];
  const others = branches.filter(({ mainline }) => !mainline);
  const clauses = [
    steadyBreak && (steadyBreak.ongoing ? describeOngoing(steadyBreak) : describeFixed(steadyBreak)),
    host && describeClinging(host, 'on'),
    pattern === 'branch' && `seen only on ${onlyBranch(others)}`,
    rerunPasses > 0 && `failed and then passed on the same commit and job ${times(rerunPasses)}`,
    retryPasses > 0 && `passed on the test runner's retry ${times(retryPasses)}`,
    first && evidence.returns >= MIN_RETURNS && `came and went on ${quoted(first.branch)} ${times(evidence.returns)}`,
    !steadyBreak && latest && describeOngoing(latest),
    job && describeClinging(job, 'in the job'),
    `seen in ${rate.failed} of the ${count(rate.of, 'run')} of its jobs since it first appeared (${percent(rate.failed / rate.of)}), forks apart`,
    others.length > 0 &&
      pattern !== 'branch' &&
      `seen on ${count(others.length, 'branch', 'branches')}${first ? ` besides ${quoted(first.branch)}` : ''}`,
    !steadyBreak &&
      first &&
      !first.ongoing &&
      `first bad commit on ${quoted(first.branch)}: ${shortCommit(first.firstBad)}${first.lastGood ? `; last good: ${shortCommit(first.lastGood)}` : ''}`,
  ];
  return clauses.flatMap((clause) => (clause ? asSentence(clause) : []));
}

/** The one fact to show beside the name of the pattern. */
export function gistOf(evidence: Evidence): string {
  const { pattern, rate, steadyBreak, latest, host, branches, rerunPasses, retryPasses } = evidence;
  if (!rate) return 'only in forks, or in reports that name no run';
  const share = `${percent(rate.failed / rate.of)} of runs`;
  if (pattern === 'host' && host)
    return `${host.sightings} of ${host.of} failures on ${host.names.map(quoted).join(' and ')}`;
  if (pattern === 'branch') return `only on ${onlyBranch(branches)}`;
  if (pattern === 'flaky') {
    if (rerunPasses) return `${share}, passed on re-run ${times(rerunPasses)}`;
    return retryPasses ? `${share}, passed on retry ${times(retryPasses)}` : `${share}, comes and goes`;
  }
  const streak = steadyBreak ?? latest;
  if (!streak) return `on ${count(branches.length, 'branch', 'branches')}, with no re-run that passed`;
  const { branch, firstBad, goodAgain } = streak;
  return goodAgain
    ? `broke ${quoted(branch)} from ${shortCommit(firstBad)} until ${shortCommit(goodAgain)}`
    : `failing on ${quoted(branch)} since ${shortCommit(firstBad)}`;
}
