import type { IdentifiedFailure } from '../../model/failure.js';
import type { Proof } from '../../model/verdict.js';

export type Truth = boolean | 'unknown';

/** How close the evidence for a true condition is to the failure itself. */
export const TIE = {
  /** Facts, absences and other processes' crashes. */
  none: 0,
  log: 1,
  /** The test's name. */
  test: 2,
  output: 3,
  /** The failure's own message, stack or crash. */
  cause: 4,
} as const;

/** What a condition came to. */
export interface Finding {
  truth: Truth;
  proof: readonly Proof[];
  tie: (typeof TIE)[keyof typeof TIE];
  /** Another process's crash that it rests on. */
  crash?: IdentifiedFailure;
  /** The time of the last log line that it rests on, in epoch milliseconds. */
  loggedAt?: number;
  /** For `unknown`: what could not be seen. */
  unseen?: readonly string[];
}

export const NO: Finding = { truth: false, proof: [], tie: TIE.none };
export const YES: Finding = { truth: true, proof: [], tie: TIE.none };

export function proven(tie: Finding['tie'], ...proof: Proof[]): Finding {
  return { truth: true, proof, tie };
}

export function unknown(...unseen: string[]): Finding {
  return { truth: 'unknown', proof: [], tie: TIE.none, unseen: [...new Set(unseen)] };
}

export function negate(finding: Finding): Finding {
  return finding.truth === 'unknown' ? finding : finding.truth ? NO : YES;
}

/** False if any is false, else unknown if any is unknown. */
export function every<T>(items: Iterable<T>, judge: (item: T) => Finding): Finding {
  const findings: Finding[] = [];
  for (const item of items) {
    const finding = judge(item);
    if (finding.truth === false) return NO;
    findings.push(finding);
  }
  if (findings.some(({ truth }) => truth !== true)) return unknown(...new Set(findings.flatMap((f) => f.unseen ?? [])));
  const joined: Finding = { ...YES, proof: findings.flatMap(({ proof }) => proof) };
  for (const { tie, crash, loggedAt } of findings) {
    if (tie > joined.tie) joined.tie = tie;
    joined.crash ??= crash;
    if (loggedAt !== undefined) joined.loggedAt = Math.max(loggedAt, joined.loggedAt ?? loggedAt);
  }
  return joined;
}

/** True if any is true, else unknown if any is unknown. Of the true ones it gives the closest to the failure. */
export function some<T>(items: Iterable<T>, judge: (item: T) => Finding): Finding {
  let best = NO;
  for (const item of items) {
    const finding = judge(item);
    if (finding.truth === true) {
      if (best.truth !== true || closeness(finding) > closeness(best)) best = finding;
      if (finding.tie === TIE.cause) break;
    } else if (finding.unseen && best.truth !== true) best = unknown(...(best.unseen ?? []), ...finding.unseen);
  }
  return best;
}

function closeness({ tie, crash }: Finding): number {
  return tie * 2 + (crash ? 0 : 1);
}
