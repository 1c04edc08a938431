import { messageOf, UsageError } from '../model/errors.js';
import type { IdentifiedFailure } from '../model/failure.js';
import type { IssueAnswer, IssueAnswers, IssueSource } from '../model/issue-knowledge.js';
import type { RuleContext, RuleOutcome } from './rules/rulings.js';

export interface Linked extends Omit<IssueAnswers, 'answers'> {
  /** One for each failure; null where the issues were not asked. */
  answers: (IssueAnswer | null)[];
}

/** Asks about every failure that is a cause of its own. Issues that cannot be read waive nothing, and it says so. */
export async function askIssues(
  source: IssueSource | undefined,
  failures: readonly IdentifiedFailure[],
  outcomes: readonly RuleOutcome[],
  { ruleSet, ancestry }: Pick<RuleContext, 'ruleSet' | 'ancestry'>,
): Promise<Linked> {
  const asked = failures.flatMap((failure, index) => {
    const { ruling = null, falloutOf = null, pinned = null } = outcomes[index] ?? {};
    if (failure.unreadable || (falloutOf !== null && !ruling)) return [];
    return [{ index, failure: pinned ? { ...failure, fingerprint: pinned } : failure, named: ruling?.issue ?? null }];
  });
  const answers: Linked['answers'] = failures.map(() => null);
  if (!source || asked.length === 0) return { answers, read: null, warnings: [] };
  try {
    const result = await source({ failures: asked, config: ruleSet.config, ancestry });
    for (const [position, { index }] of asked.entries()) answers[index] = result.answers[position] ?? null;
    return { ...result, answers };
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return {
      answers,
      read: null,
      warnings: [`The issues could not be read, so none links or waives a failure: ${messageOf(error)}`],
    };
  }
}
