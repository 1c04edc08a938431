import { causeTable, hashOf } from './cause-table.js';
import { DETAIL_TITLE_ID, detail } from './detail.js';
import { button, h, select } from './dom.js';
import { dayRange, number, plural } from './format.js';
import { bindKeys } from './keyboard.js';
import { overview } from './overview.js';
import type { PageData } from './page-data.js';
import { periodOf } from './period.js';
import { ALL, BY_BROKEN, findRows, ORDERS, VIEWS } from './selection.js';

const ROWS_AT_ONCE = 50;
const PERIODS: [string, string][] = [
  ['', 'All history'],
  ['90', 'Last 90 days'],
  ['30', 'Last 30 days'],
  ['7', 'Last 7 days'],
];

const data: PageData = JSON.parse(document.getElementById('data')?.textContent ?? '');
const whole = periodOf(data.days, null);
const state = { period: whole, view: ALL, order: BY_BROKEN, shown: ROWS_AT_ONCE };

const summary = h('section', { class: 'card overview', 'aria-label': 'Overview' });
const search = h('input', { type: 'search', 'aria-label': 'Search', placeholder: 'Search messages, stacks, tests' });
const list = h('div');
const status = h('p', { role: 'status' });
const dialog = h('dialog', { 'aria-labelledby': DETAIL_TITLE_ID });
const views = VIEWS.map((view) => {
  const amount = h('span');
  return { view, amount, element: button({}, () => update({ view }), view.label, ' ', amount) };
});
const more = button({ class: 'plain' }, showMore, 'Show more');

function update(change: Partial<typeof state> = {}): void {
  Object.assign(state, { shown: ROWS_AT_ONCE }, change);
  const found = findRows(data.causes, state.period, search.value);
  for (const { view, amount, element } of views) {
    element.setAttribute('aria-pressed', String(view === state.view));
    amount.textContent = number(found.filter(({ cause }) => view.holds(cause)).length);
  }
  const rows = found.filter(({ cause }) => state.view.holds(cause)).sort(state.order.compare);
  const visible = rows.slice(0, state.shown);
  list.replaceChildren(rows.length ? causeTable(visible, state.period) : h('p', { class: 'empty' }, whyEmpty()));
  more.hidden = visible.length === rows.length;
  status.textContent = `${more.hidden ? '' : `${number(visible.length)} of `}${plural(rows.length, 'cause')}`;
  if (change.period) summary.replaceChildren(...overview(data, state.period));
}

function whyEmpty(): string {
  if (data.causes.length) return 'No cause matches. Try fewer words, another filter or a longer period.';
  return data.days.length ? 'No run has failed.' : 'No reports yet. Add some with "dejafail history sync".';
}

function showMore(): void {
  const { shown } = state;
  update({ shown: shown + ROWS_AT_ONCE });
  list.querySelectorAll<HTMLElement>('a.signature')[shown]?.focus();
}

/** The address names the open cause, so that it can be shared and the back button closes it. */
function followAddress(): void {
  const cause = data.causes.find((candidate) => hashOf(candidate) === location.hash);
  if (!cause) return void dialog.close();
  dialog.replaceChildren(detail(cause, whole, () => dialog.close()));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

const themes = ['Auto', 'Light', 'Dark'].map((name): [string, string] => [name.toLowerCase(), `${name} theme`]);
const orders = ORDERS.map(({ label }, index): [string, string] => [String(index), label]);

document.title = `Failure history: ${data.title}`;
document.body.append(
  h(
    'main',
    {},
    h(
      'header',
      { class: 'top' },
      h(
        'div',
        {},
        h('h1', {}, data.title),
        h('p', {}, 'Failure history', whole.last ? `, ${dayRange(whole.first, whole.last)}` : ''),
      ),
      select('Period', PERIODS, (days) => update({ period: periodOf(data.days, days ? Number(days) : null) })),
      select('Theme', themes, (theme) => document.documentElement.setAttribute('data-theme', theme)),
    ),
    summary,
    h(
      'section',
      { class: 'card', 'aria-label': 'Causes' },
      h(
        'div',
        { class: 'tools' },
        h('div', { class: 'views', role: 'group', 'aria-label': 'Filter' }, ...views.map(({ element }) => element)),
        search,
        select('Order', orders, (index) => update({ order: ORDERS[Number(index)] ?? BY_BROKEN })),
      ),
      list,
      h('div', { class: 'count' }, status, more),
    ),
    h(
      'footer',
      {},
      h(
        'span',
        {},
        h('kbd', {}, '/'),
        ' search ',
        h('kbd', {}, 'j'),
        h('kbd', {}, 'k'),
        ' move ',
        h('kbd', {}, 'Enter'),
        ' open',
      ),
      data.leftOut > 0 &&
        h('span', {}, `This file had no room for the ${plural(data.leftOut, 'cause')} that broke the fewest runs.`),
      h('span', {}, 'Made by Dejafail. History advises; only rules and issues waive.'),
    ),
  ),
  dialog,
);

search.addEventListener('input', () => update());
dialog.addEventListener('click', ({ target }) => target === dialog && dialog.close());
dialog.addEventListener('close', () => {
  if (!dialog.open && location.hash) history.replaceState(null, '', location.href.split('#')[0]);
});
addEventListener('hashchange', followAddress);
bindKeys(search, list, dialog);
update({ period: whole });
followAddress();
