import { h, link } from './dom.js';
import { date, number } from './format.js';
import type { PageCause } from './page-data.js';
import type { Period } from './period.js';
import type { Row } from './selection.js';
import { timeline } from './timeline.js';

export function hashOf({ id }: PageCause): string {
  // A lone surrogate cannot be put in an address.
  return `#${encodeURIComponent(id.replace(/\p{Surrogate}/gu, '?')).replaceAll('%3A', ':')}`;
}

export function badge({ pattern, patternLabel }: PageCause): HTMLElement {
  return h('span', { class: `badge ${pattern}` }, patternLabel);
}

export function causeTable(rows: readonly Row[], period: Period): HTMLElement {
  const column = (kind: string, label: string): HTMLElement => h('th', { scope: 'col', class: kind }, label);
  return h(
    'table',
    { class: 'causes', 'aria-label': 'Causes' },
    h(
      'thead',
      {},
      h(
        'tr',
        {},
        column('cause', 'Cause'),
        column('issue', 'Issue'),
        column('when', 'Timeline'),
        column('amount', 'Broke'),
        column('amount seen', 'Seen in'),
        column('last', 'Last seen'),
      ),
    ),
    h('tbody', {}, ...rows.map((row) => causeRow(row, period))),
  );
}

function causeRow({ cause, runs, broken }: Row, period: Period): HTMLElement {
  const opener = h('a', { class: 'signature', href: hashOf(cause) }, cause.signature || cause.id);
  const row = h(
    'tr',
    {},
    h('td', { class: 'cause' }, opener, h('div', { class: 'gist' }, badge(cause), h('span', {}, cause.gist))),
    h('td', { class: 'issue' }, cause.issue ? link(cause.issue) : h('span', { class: 'quiet' }, 'none')),
    h('td', { class: 'when' }, timeline(cause.days, period, 'row')),
    h('td', { class: broken ? 'amount strong' : 'amount quiet' }, number(broken)),
    h('td', { class: 'amount seen' }, number(runs)),
    h('td', { class: 'last' }, date(cause.lastSeen)),
  );
  row.addEventListener('click', ({ target }) => {
    if (target instanceof Element && !target.closest('a') && getSelection()?.isCollapsed !== false) {
      opener.focus();
      opener.click();
    }
  });
  return row;
}
