import { createFailure, type IdentifiedFailure } from '../../model/failure.js';
import type { ReportedFailure } from '../../model/report.js';
import type { Ruling } from '../../model/verdict.js';
import { LogView } from '../../rules/logs/log-view.js';
import { evaluate } from '../../rules/match/evaluate.js';
import type { Truth } from '../../rules/match/finding.js';
import type { Part, Scope } from '../../rules/match/scope.js';
import type { RuleSet } from '../../rules/rule.js';
import { parseGdb } from '../../traces/gdb/gdb.js';
import { MAX_REPORTED_FRAMES } from '../fit-report.js';
import { isCrash } from './fallout.js';
import { FixPlacer } from './placement.js';
import { standingOf } from './standing.js';
import { rulingOf } from './verdict.js';

export interface Replay {
  /** Of the first rule that certainly matches. */
  ruling: Ruling | null;
  /** `unanswerable` says what the report would have had to keep. */
  perRule: { id: string; truth: Truth; unanswerable: string[] }[];
}

function restore(stored: ReportedFailure): IdentifiedFailure {
  const { source, test, type, message, trace, frames, evidence, fingerprint, signature, crash } = stored;
  const threads = (crash && parseGdb(trace)?.threads) || [];
  const failure = createFailure({ source, test, type, message, trace, frames, evidence });
  failure.crash = crash && {
    ...crash,
    localBinary: null,
    title: '',
    threads: threads.length > 0 ? threads : [{ frames }],
    libraries: [],
    privateText: trace,
    time: null,
  };
  return { ...failure, fingerprint, signature };
}

function lostParts({ source, message, trace, frames }: ReportedFailure): Set<Part> {
  const lost = new Set<Part>(['backtrace', 'title', 'library']);
  if (source !== 'core') lost.add('output');
  if (message.includes('…')) lost.add('message');
  if (trace === '' || trace.includes('…')) lost.add('trace').add('threads');
  if (frames.length >= MAX_REPORTED_FRAMES) lost.add('stack');
  return lost;
}

/** Tries rules on a failure from a stored report, which keeps no logs, output or values. */
export async function replayRules(
  ruleSet: RuleSet,
  stored: ReportedFailure,
  run: { versions: Readonly<Record<string, string>>; facts: Readonly<Record<string, string>>; now: number },
): Promise<Replay> {
  const failure = restore(stored);
  const scope: Scope = {
    failure,
    crashes: failure.crash ? [failure] : [],
    crashesUnseen: stored.fallout && !failure.crash ? 'the crash that it follows from is another entry' : undefined,
    logs: new LogView({ logs: [], probes: new Map() }, { unavailable: 'a report does not keep logs' }),
    facts: run.facts,
    values: {},
    partial: lostParts(stored),
  };
  // A report does not say that a core was unreadable, but such a core has no frames.
  const unreadable = isCrash(failure) && stored.frames.length === 0;
  const replay: Replay = { ruling: null, perRule: [] };
  for (const rule of ruleSet.rules) {
    const finding = evaluate(rule.match, scope);
    const explains = finding.truth === true && standingOf(rule, finding, failure).as !== 'related';
    const truth = unreadable ? false : finding.truth === 'unknown' ? 'unknown' : explains;
    replay.perRule.push({ id: rule.id, truth, unanswerable: truth === 'unknown' ? [...(finding.unseen ?? [])] : [] });
    if (replay.ruling || truth !== true) continue;
    const placer = new FixPlacer({ versions: run.versions, ancestry: async () => null, dir: '.' });
    replay.ruling = await rulingOf(rule, { proof: finding.proof, crash: failure.crash }, { placer, now: run.now });
  }
  return replay;
}
