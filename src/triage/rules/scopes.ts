import type { IdentifiedFailure } from '../../model/failure.js';
import { LogView } from '../../rules/logs/log-view.js';
import type { Scope } from '../../rules/match/scope.js';
import type { Rule } from '../../rules/rule.js';
import type { RuleContext } from './context.js';
import { CLOCK_SLACK_MS, isCrash, relationOf } from './fallout.js';
import { ownershipOf } from './ownership.js';

/** Another process's crash that a failure may follow from. */
export interface Antecedent {
  crashed: IdentifiedFailure;
  /** There were no times to tell by. */
  assumed: boolean;
}

/** What one failure can see. */
export interface Reach {
  /** The latest first. */
  antecedents: Antecedent[];
  scopeFor(rule: Rule): Scope;
}

const UNTIMED = 'the report does not say when the test ran';

/** Gives the function that finds what a failure can see, among the logs and the `crashes` passed to it. */
export async function createReach(
  context: RuleContext,
): Promise<(failure: IdentifiedFailure, crashes: readonly IdentifiedFailure[]) => Reach> {
  const { config } = context.ruleSet;
  const ownership = await ownershipOf(config.scopes);
  const views = new Map<string, LogView>();

  return (failure, crashes) => {
    const includes = (path: string): boolean => ownership.bearsOn(path, failure);
    const related = (duringTest: boolean): Antecedent[] =>
      (isCrash(failure) ? [] : crashes)
        .flatMap((crashed) => {
          const owned = !crashed.evidence || includes(crashed.evidence.path);
          const relation = owned && relationOf(crashed, failure, { config, duringTest });
          return relation ? [{ crashed, assumed: relation === 'assumed' }] : [];
        })
        .sort((a, b) => (b.crashed.crash?.time ?? 0) - (a.crashed.crash?.time ?? 0));
    const scopeOf = (logs: LogView, antecedents: Antecedent[]): Scope => ({
      failure,
      crashes: [...(failure.crash ? [failure] : []), ...antecedents.map(({ crashed }) => crashed)],
      logs,
      facts: context.facts,
      values: {},
    });

    const key = config.scopes.length > 0 ? context.logs.logs.map(({ path }) => Number(includes(path))).join('') : '';
    const logs = views.get(key) ?? new LogView(context.logs, { includes });
    views.set(key, logs);
    const antecedents = related(false);
    const whole = scopeOf(logs, antecedents);

    let narrow: Scope | undefined;
    const duringTest = (): Scope => {
      const { window } = failure;
      const limits = window ? { includes, during: { start: window.start, end: window.end + CLOCK_SLACK_MS } } : null;
      const candidates = related(true);
      const timed = candidates.filter(({ assumed }) => !assumed);
      return {
        ...scopeOf(new LogView(context.logs, limits ?? { unavailable: UNTIMED }), timed),
        crashesUnseen: timed.length < candidates.length ? (window ? 'a crash has no time' : UNTIMED) : undefined,
      };
    };
    return {
      antecedents,
      scopeFor(rule) {
        if (!rule.duringTest) return whole;
        narrow ??= duringTest();
        return narrow;
      },
    };
  };
}
