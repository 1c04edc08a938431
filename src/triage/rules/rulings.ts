import type { IdentifiedFailure } from '../../model/failure.js';
import type { Related, Ruling } from '../../model/verdict.js';
import { createErrorGate } from '../../rules/match/error-gate.js';
import { evaluate } from '../../rules/match/evaluate.js';
import { type Finding, TIE } from '../../rules/match/finding.js';
import type { Rule } from '../../rules/rule.js';
import type { RuleContext } from './context.js';
import { isCrash, nameOfCrash } from './fallout.js';
import { FixPlacer } from './placement.js';
import { type Antecedent, createReach, type Reach } from './scopes.js';
import { reaches, standingOf } from './standing.js';
import { rulingOf } from './verdict.js';

export type { RuleContext };

export interface RuleOutcome {
  ruling: Ruling | null;
  /** The index of the crash that the failure follows from, whether or not a rule knows that crash. */
  falloutOf: number | null;
  /** The rule that waives the failure also accepts that it stopped the test run. */
  acceptsIncomplete: boolean;
  /** A crash that a rule calls deliberate. It explains nothing, not even a failed step. */
  ignored?: boolean;
  /** The fingerprint that the rule gives to all that it matches. */
  pinned: string | null;
  related: Related[];
  notes: string[];
}

const RELATED_LIMIT = 3;
const DISK_RULE = 'infra-disk-full';

function noOutcome(): RuleOutcome {
  return {
    ruling: null,
    falloutOf: null,
    acceptsIncomplete: false,
    ignored: false,
    pinned: null,
    related: [],
    notes: [],
  };
}

/** Gives each failure the verdict of the first rule that explains it, and relates failures to crashes. */
class Judge {
  readonly outcomes = new Map<IdentifiedFailure, RuleOutcome>();
  readonly ruleOf = new Map<IdentifiedFailure, Rule>();
  readonly placer: FixPlacer;
  private readonly rulesFor: (failure: IdentifiedFailure) => readonly Rule[];
  private readonly indexOf: Map<IdentifiedFailure, number>;

  constructor(
    failures: readonly IdentifiedFailure[],
    private readonly context: RuleContext,
  ) {
    this.placer = new FixPlacer(context);
    this.rulesFor = createErrorGate(context.ruleSet.rules);
    this.indexOf = new Map(failures.map((failure, index) => [failure, index]));
  }

  async judge(failure: IdentifiedFailure, reach: Reach): Promise<void> {
    const outcome = noOutcome();
    this.outcomes.set(failure, outcome);
    if (failure.unreadable) return;
    // A rule that matched an earlier crash may explain the failure without matching it.
    for (const rule of reach.antecedents.length > 0 ? this.context.ruleSet.rules : this.rulesFor(failure)) {
      const scope = reach.scopeFor(rule);
      const finding = evaluate(rule.match, scope);
      const standing = finding.truth === true ? standingOf(rule, finding, failure) : null;
      const origin = reach.antecedents.find(
        ({ crashed }) => this.ruleOf.get(crashed) === rule && scope.crashes.includes(crashed),
      );
      if (standing?.as !== 'cause' && origin && reaches(rule.explains, failure)) {
        this.ruleOf.set(failure, rule);
        return this.inherit(outcome, origin);
      }
      if (standing?.as === 'related') {
        if (!origin && finding.tie >= TIE.log && outcome.related.length < RELATED_LIMIT) {
          const reason = `rule ${rule.id} holds, but ${standing.because}`;
          outcome.related.push({ reason, rule: rule.id, ...(rule.issue && { issue: rule.issue }) });
        }
      } else if (standing) {
        this.ruleOf.set(failure, rule);
        await this.apply(rule, finding, failure, outcome);
        if (standing.as === 'cause') outcome.pinned = rule.pin ?? null;
        return;
      }
    }
    this.relateToCrashes(failure, outcome, reach.antecedents);
  }

  private async apply(rule: Rule, finding: Finding, failure: IdentifiedFailure, outcome: RuleOutcome): Promise<void> {
    const match = { proof: finding.proof, crash: (finding.crash ?? failure).crash };
    outcome.ruling = await rulingOf(rule, match, { placer: this.placer, now: this.context.now });
    outcome.acceptsIncomplete = rule.acceptsIncomplete === true && !outcome.ruling.blocking;
    outcome.ignored = rule.verdict === 'ignored' && !outcome.ruling.blocking;
    if (rule.note) outcome.notes.push(rule.note);
    const beside = finding.crash && this.outcomes.get(finding.crash);
    if (beside && !beside.ruling && !beside.related.some((related) => related.rule === rule.id)) {
      const reason = `rule ${rule.id} needs this crash, but also a test's name or text, so it explains only that test`;
      beside.related.push({ reason, rule: rule.id, ...(rule.issue && { issue: rule.issue }) });
    }
  }

  private inherit(outcome: RuleOutcome, origin: Antecedent): void {
    const { ruling, acceptsIncomplete } = this.outcomes.get(origin.crashed) ?? noOutcome();
    outcome.ruling = ruling && { ...ruling, reason: `follows ${nameOfCrash(origin.crashed)}, which ${ruling.reason}` };
    outcome.acceptsIncomplete = acceptsIncomplete;
    this.follow(outcome, origin);
  }

  private follow(outcome: RuleOutcome, { crashed, assumed }: Antecedent): void {
    outcome.falloutOf = this.indexOf.get(crashed) ?? null;
    if (assumed) outcome.notes.push(`Assumed to follow ${nameOfCrash(crashed)}: the evidence has no times to tell by.`);
  }

  /** A crash that a rule knows has had its turn, so only the others can still explain the failure. */
  private relateToCrashes(failure: IdentifiedFailure, outcome: RuleOutcome, antecedents: Antecedent[]): void {
    const origin = antecedents.find(({ crashed }) => !this.ruleOf.has(crashed));
    if (origin && reaches('fallout', failure)) {
      this.follow(outcome, origin);
      return;
    }
    const distinct = new Map(antecedents.map((antecedent) => [antecedent.crashed.fingerprint, antecedent]));
    for (const { crashed, assumed } of [...distinct.values()].slice(0, RELATED_LIMIT)) {
      const rule = this.ruleOf.get(crashed);
      outcome.related.push({
        reason: `${nameOfCrash(crashed)} ${assumed ? 'may have come' : 'came'} before it: ${crashed.signature}`,
        fingerprint: this.outcomes.get(crashed)?.pinned ?? crashed.fingerprint,
        ...(rule && { rule: rule.id }),
        ...(rule?.issue && { issue: rule.issue }),
      });
    }
  }
}

export async function applyRules(
  failures: readonly IdentifiedFailure[],
  context: RuleContext,
): Promise<{ outcomes: RuleOutcome[]; versions: Record<string, string>; warnings: string[] }> {
  const judge = new Judge(failures, context);
  const reachOf = await createReach(context);
  const crashes = failures.filter(isCrash);
  for (const crashed of crashes) await judge.judge(crashed, reachOf(crashed, []));
  // A crash that a test caused on purpose did no harm to the tests after it.
  const harmful = crashes.filter((crashed) => !judge.outcomes.get(crashed)?.ignored);
  for (const failure of failures) if (!isCrash(failure)) await judge.judge(failure, reachOf(failure, harmful));

  const onFullDisk = failures.filter((failure) => judge.ruleOf.get(failure)?.id === DISK_RULE);
  if (onFullDisk[0]) {
    const { describeFullDisks } = await import('./full-disk.js');
    const notes = describeFullDisks(onFullDisk, context.dir);
    for (const failure of onFullDisk) judge.outcomes.get(failure)?.notes.unshift(...notes);
  }
  const outcomes = failures.map((failure) => judge.outcomes.get(failure) ?? noOutcome());
  return { outcomes, versions: judge.placer.versions, warnings: judge.placer.warnings };
}
