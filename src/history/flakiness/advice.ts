import { groupCauses } from '../../model/causes.js';
import type { Report, ReportedFailure, Run } from '../../model/report.js';
import { count } from '../../model/text.js';
import { DAY_MS } from '../../model/time.js';
import { pullRequestOf } from '../record.js';
import { MIN_CLINGING_SIGHTINGS } from './clinging.js';
import { describeClinging, describeFixed, describeOngoing, percent, quoted, shortCommit, times } from './describe.js';
import type { Digest, DigestEntry } from './digest.js';
import { type BranchEvidence, type Evidence, patternOf } from './evidence.js';
import { offerWaiver } from './offer.js';
import { MIN_STEADY_RUNS } from './streaks.js';

const STALE_AFTER_MS = DAY_MS;
const NOTE_START = /^History(?: as of [\d-]+)?: /;

export interface AdviceOptions {
  /** The run being advised, for a report that names none. */
  run: Run;
  now: number;
  flakyLabel?: string;
}

/** Adds notes, in place of any that it added before, and changes nothing else: history never waives. */
export function advise(report: Report, digest: Digest, { run, now, flakyLabel }: AdviceOptions): Report {
  const byCause = new Map(digest.causes.map((entry) => [entry.cause, entry]));
  const byFingerprint = new Map(
    digest.causes.toReversed().flatMap((entry) => entry.fingerprints.map((print) => [print, entry] as const)),
  );
  const stale = now - Date.parse(digest.madeAt) > STALE_AFTER_MS;
  const start = stale ? `History as of ${digest.madeAt.slice(0, 10)}: ` : 'History: ';

  const notes = new Map<ReportedFailure, string>();
  for (const { lead } of groupCauses(report.failures)) {
    const entry = byCause.get(lead.cause) ?? (lead.fallout ? undefined : byFingerprint.get(lead.fingerprint));
    const advice = entry && adviceFor(lead, entry, report.run ?? run, flakyLabel);
    if (advice) notes.set(lead, start + advice);
  }
  const failures = report.failures.map((failure) => {
    const note = notes.get(failure);
    const others = failure.notes.filter((earlier) => !NOTE_START.test(earlier));
    return { ...failure, notes: note ? [note, ...others] : others };
  });
  return { ...report, failures };
}

/** A fork's branch may share its name with one of this repository, and is another branch all the same. */
function isOwn(seen: BranchEvidence, run: Run): boolean {
  if (seen.mainline) return false;
  const pullRequest = pullRequestOf(run);
  return (pullRequest !== null && seen.pullRequests.includes(pullRequest)) || (!run.fork && seen.branch === run.branch);
}

function total(branches: readonly BranchEvidence[], key: 'runs' | 'rerunPasses' | 'retryPasses' | 'onHost'): number {
  return branches.reduce((sum, branch) => sum + branch[key], 0);
}

function adviceFor(failure: ReportedFailure, entry: DigestEntry, run: Run, flakyLabel?: string): string | null {
  const branches = entry.evidence.branches.filter((seen) => !isOwn(seen, run));
  if (!branches.length) return null;
  const host = total(branches, 'onHost') >= MIN_CLINGING_SIGHTINGS ? entry.evidence.host : null;
  const evidence = { ...entry.evidence, branches, host };
  const { steadyBreak, latest } = evidence;
  const linked = !failure.issue && entry.issue ? ` It was linked to ${entry.issue.label} before.` : '';

  const pattern = patternOf(evidence);
  if (pattern === 'steady' && steadyBreak) {
    return `also ${describeOngoing(steadyBreak)}. That is a steady break, so a re-run will not help.${linked}`;
  }
  if (pattern === 'fixed' && steadyBreak?.goodAgain) {
    const fix = shortCommit(steadyBreak.goodAgain);
    return `it ${describeFixed(steadyBreak)}. If this code has ${fix}, the break is back; if not, update the branch.${linked}`;
  }
  if (host) {
    const here = run.host && host.names.includes(run.host) ? ' This job ran there too.' : '';
    return `seen ${describeClinging(host, 'on')}, which points at the machine.${here}${linked}`;
  }
  if (pattern === 'flaky' && latest && latest.runs >= MIN_STEADY_RUNS) {
    const doubt = 'It has been flaky, but may now be broken for good.';
    return `${describeSpread(evidence)}; also ${describeOngoing(latest)}. ${doubt}${linked}`;
  }
  if (pattern === 'flaky') {
    const offer = failure.blocking ? offerWaiver(failure, flakyLabel) : null;
    return `${describeSpread(evidence)}. That looks like a flake.${linked}${offer ? ` ${offer}` : ''}`;
  }
  const seen = latest ? `also ${describeOngoing(latest)}` : describeSpread(evidence);
  return `${seen}. That is too little to tell a break from a flake.${linked}`;
}

/** `seen on main and 4 unrelated branches (2% of runs), passed on re-run 3 times`. */
function describeSpread({ branches, rate }: Evidence): string {
  const unrelated = branches.filter(({ mainline }) => !mainline).length;
  const places = [
    ...branches.filter(({ mainline }) => mainline).map(({ branch }) => quoted(branch ?? 'the default branch')),
    ...(unrelated ? [count(unrelated, 'unrelated branch', 'unrelated branches')] : []),
  ];
  const runs = total(branches, 'runs');
  const share = rate && runs >= MIN_CLINGING_SIGHTINGS ? `, ${percent(Math.min(1, runs / rate.of))} of all` : '';
  const [reruns, retries] = [total(branches, 'rerunPasses'), total(branches, 'retryPasses')];
  return [
    `seen on ${places.join(' and ')} (${count(runs, 'run')}${share})`,
    ...(reruns ? [`passed on re-run ${times(reruns)}`] : []),
    ...(retries ? [`passed on retry ${times(retries)}`] : []),
  ].join(', ');
}
