import type { IdentifiedFailure } from '../../model/failure.js';
import { isName } from '../names.js';
import { type CaptureCondition, type Condition, conditionsIn } from '../rule.js';
import { capture } from './captures.js';
import { every, type Finding, NO, negate, proven, some, TIE, unknown } from './finding.js';
import { matchCrash } from './match-crash.js';
import { matchFailure } from './match-failure.js';
import { matchLogs } from './match-logs.js';
import type { Scope } from './scope.js';

const ARCHITECTURES = [
  ['x64', 'x86_64', 'amd64'],
  ['arm64', 'aarch64'],
  ['ia32', 'x86', 'i386', 'i686'],
];

/** Whether a condition is true, false or unknown for one failure, and why. */
export function evaluate(condition: Condition, scope: Scope): Finding {
  switch (condition.kind) {
    case 'all':
      return every(condition.of, (inner) => evaluate(inner, scope));
    case 'any':
      return some(condition.of, (inner) => evaluate(inner, scope));
    case 'not':
      // Negating twice would lose the proof, and with it the tie to the failure.
      return condition.of.kind === 'not' ? evaluate(condition.of.of, scope) : negate(evaluate(condition.of, scope));
    case 'fact': {
      const value = Object.hasOwn(scope.facts, condition.key) ? scope.facts[condition.key] : undefined;
      if (value === undefined) return unknown(`the fact ${condition.key} was not given`);
      const spellings = (condition.key === 'arch' && ARCHITECTURES.find((names) => names.includes(value))) || [value];
      const fits = condition.names.some((name) => spellings.some((spelling) => isName(name, spelling)));
      return fits ? proven(TIE.none, { where: 'fact', text: `${condition.key}=${value}` }) : NO;
    }
    case 'crash': {
      const finding = some(scope.crashes, (crashed) => inCrash(condition.of, crashed, scope));
      return finding.truth === false && scope.crashesUnseen ? unknown(scope.crashesUnseen) : finding;
    }
    case 'text':
    case 'test':
    case 'type':
    case 'source':
    case 'fingerprint':
    case 'stack':
      return matchFailure(condition, scope);
    case 'line':
    case 'order':
    case 'delay':
    case 'repeat':
      return scope.logs.remember(condition, scope.values, () => matchLogs(condition, scope.logs, scope.values));
    case 'for-some':
    case 'for-all':
      if (!readsOnlyLogs(condition)) return forValues(condition, scope);
      return scope.logs.remember(condition, scope.values, () => forValues(condition, scope));
    default:
      return scope.crashed?.crash ? matchCrash(condition, scope.crashed.crash, scope) : NO;
  }
}

/** A thousand failures may follow one crash, which is searched once. */
const crashFindings = new WeakMap<IdentifiedFailure, Map<Condition, Finding>>();

function inCrash(condition: Condition, crashed: IdentifiedFailure, scope: Scope): Finding {
  const remembered = crashFindings.get(crashed) ?? new Map<Condition, Finding>();
  crashFindings.set(crashed, remembered);
  const reusable = Object.keys(scope.values).length === 0;
  const finding = (reusable && remembered.get(condition)) || evaluate(condition, { ...scope, crashed });
  if (reusable) remembered.set(condition, finding);
  if (finding.truth !== true) return finding;
  return crashed === scope.failure ? { ...finding, tie: TIE.cause } : { ...finding, crash: crashed };
}

const onlyLogs = new WeakMap<Condition, boolean>();

function readsOnlyLogs(condition: CaptureCondition): boolean {
  const answer =
    onlyLogs.get(condition) ??
    [...conditionsIn(condition)].every((inner) =>
      'where' in inner ? typeof inner.from !== 'string' : 'logs' in inner || ['all', 'any', 'not'].includes(inner.kind),
    );
  onlyLogs.set(condition, answer);
  return answer;
}

const PROOF_LINES = 12;

function forValues(condition: CaptureCondition, scope: Scope): Finding {
  const { found, unseen } = capture(condition, scope);
  const judge = ({ values, origin }: (typeof found)[number]): Finding => {
    const finding = evaluate(condition.where, { ...scope, values });
    return finding.truth === true ? every([origin(), finding], (part) => part) : finding;
  };
  if (condition.kind === 'for-all') {
    const finding = every(found, judge);
    if (finding.truth !== false && unseen.length > 0) return unknown(...unseen);
    // "All of none" would match wherever the pattern is merely missing.
    return found.length === 0 ? NO : { ...finding, proof: finding.proof.slice(0, PROOF_LINES) };
  }
  const doubts = new Set(unseen);
  for (const item of found) {
    const finding = judge(item);
    if (finding.truth === true) return finding;
    for (const reason of finding.unseen ?? []) doubts.add(reason);
  }
  return doubts.size > 0 ? unknown(...doubts) : NO;
}
