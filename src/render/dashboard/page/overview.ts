import { hashOf } from './cause-table.js';
import { h } from './dom.js';
import { number } from './format.js';
import type { PageCause, PageData } from './page-data.js';
import { countIn, type Period } from './period.js';
import { FLAKY, findRows, STEADY } from './selection.js';
import { chart } from './timeline.js';

const MAX_ALERTS = 3;

/** The headline figures of a period, its runs by day, and what is broken now, which a ranking by runs would bury. */
export function overview(data: PageData, period: Period): HTMLElement[] {
  const { runs, broken } = countIn(data.days, period);
  const causes = findRows(data.causes, period, '').map(({ cause }) => cause);
  const steady = causes.filter(STEADY.holds);
  const flaky = causes.filter(FLAKY.holds);
  const unfiled = flaky.filter(({ issue }) => !issue).length;
  const share = runs ? Math.round((broken / runs) * 1000) / 10 : 0;
  return [
    h(
      'dl',
      { class: 'figures' },
      figure('Runs', runs, 'with a report'),
      figure('Broken', broken, `${share}% of runs`),
      figure('Failing now', steady.length, 'on the default branch', steady.length > 0),
      figure('Flaky causes', flaky.length, `${number(unfiled)} with no issue`),
    ),
    chart(data.days, period, 'passed'),
    ...steady.slice(0, MAX_ALERTS).map(alertFor),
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

function alertFor(cause: PageCause): HTMLElement {
  return h('a', { class: 'alert', href: hashOf(cause) }, h('code', {}, cause.signature), ` is ${cause.gist}`);
}
