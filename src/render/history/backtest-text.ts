import { type Backtest, IDLE_AFTER_DAYS, type RuleTrial } from '../../history/backtest.js';
import { count } from '../../model/text.js';
import { firstOf } from '../first-of.js';
import { block, day, line } from './text-layout.js';

const MAX_CAUSES = 10;

export function renderBacktest(result: Backtest): string {
  const { failures, runs, from, to, rules, skippedForks } = result;
  const period = from ? `, ${day(from)} to ${day(to)}` : '';
  const forks = skippedForks ? ` Left out: ${count(skippedForks, 'report')} of forks.` : '';
  const head = `Tried ${count(rules.length, 'rule')} on ${count(failures, 'failure')} in ${count(runs, 'run')}${period}.${forks}`;
  return `${[head, ...rules.map(renderTrial), idleRules(result)].join('\n\n')}\n`;
}

function renderTrial(trial: RuleTrial): string {
  const { matched, causes, unknown } = trial;
  let outcome = unknown ? 'no certain match' : 'no match';
  if (matched) {
    const kinds = causes.length === 1 ? '1 cause' : `${causes.length} different causes`;
    outcome = `matches ${count(matched, 'failure')} in ${count(trial.runs, 'run')}, ${kinds}`;
  }
  const ifAny = (amount: number, text: string): string[] => (amount ? [`${count(amount, 'failure')} ${text}`] : []);
  const causeLines = firstOf(
    causes,
    MAX_CAUSES,
    ({ failures, signature, issues, url }) =>
      `${failures}× ${line(signature, 100)}${issues.length ? ` (${issues.join(', ')})` : ''}${url ? `  ${url}` : ''}`,
  );
  return block(`${trial.id}: ${outcome}`, [
    ['causes', causeLines],
    ['gains', ifAny(trial.newlyMatched, 'that it did not explain at the time')],
    ['waives', ifAny(trial.newlyWaived, 'that blocked at the time')],
    ['loses', ifAny(trial.noLongerMatched, 'that it explained at the time')],
    [
      'behind',
      trial.takenBy.flatMap(({ name, count: amount }) => ifAny(amount, `that the earlier rule ${name} takes`)),
    ],
    [
      'unknown',
      [
        ...ifAny(unknown, `cannot be judged: ${trial.unanswerable.join('; ')}`),
        ...ifAny(trial.matchedAtTheTime, 'among them that a rule with this id explained at the time'),
      ],
    ],
    ['last', trial.lastMatch ? [day(trial.lastMatch)] : []],
  ]);
}

function idleRules({ rules, longEnough }: Backtest): string {
  const idle = `matched nothing for ${IDLE_AFTER_DAYS} days`;
  if (!longEnough) return `The store covers less than ${IDLE_AFTER_DAYS} days, so it cannot say which rules are idle.`;
  const named = (state: RuleTrial['idle']): string =>
    rules.flatMap((rule) => (rule.idle === state ? rule.id : [])).join(', ');
  const lines = [
    named(true) && `Rules that have ${idle}: ${named(true)}.`,
    named('unknown') && `Rules that may have ${idle}, which stored reports cannot settle: ${named('unknown')}.`,
  ];
  return lines.filter(Boolean).join('\n') || `Every rule has matched in the last ${IDLE_AFTER_DAYS} days.`;
}
