import { h } from './dom.js';
import { number } from './format.js';
import type { PageData } from './page-data.js';
import { countIn, type Period } from './period.js';
import { FLAKY, findRows, STEADY } from './selection.js';
import { chart } from './timeline.js';

/** The headline figures of a period, and its runs by day. */
export function overview(data: PageData, period: Period): HTMLElement[] {
  const { runs, broken } = countIn(data.days, period);
  const causes = findRows(data.causes, period, '').map(({ cause }) => cause);
  const steady = causes.filter(STEADY.holds).length;
  const flaky = causes.filter(FLAKY.holds);
  const unfiled = flaky.filter(({ issue }) => !issue).length;
  const share = runs ? Math.round((broken / runs) * 1000) / 10 : 0;
  return [
    h(
      'dl',
      { class: 'figures' },
      figure('Runs', runs, 'with a report'),
      figure('Broken', broken, `${share}% of runs`),
      figure('Failing now', steady, 'on the default branch', steady > 0),
      figure('Flaky causes', flaky.length, `${number(unfiled)} with no issue`),
    ),
    chart(data.days, period, 'passed'),
  ];
}

function figure(label: string, amount: number, remark: string, alarming = false): HTMLElement {
  return h(
    'div',
    alarming ? { class: 'alarming' } : {},
    h('dt', {}, label),
    h('dd', {}, h('b', {}, number(amount)), ' ', h('span', {}, remark)),
  );
}
