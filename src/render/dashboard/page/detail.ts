import { badge } from './cause-table.js';
import { button, h, link } from './dom.js';
import { dateAndTime, number, plural } from './format.js';
import type { PageCause, PageRun, PageTally } from './page-data.js';
import { countIn, type Period } from './period.js';
import { chart } from './timeline.js';

export const DETAIL_TITLE_ID = 'detail-title';

/** Everything about one cause, over the whole history. */
export function detail(cause: PageCause, period: Period, close: () => void): HTMLElement {
  const { runs, broken } = countIn(cause.days, period);
  const places = [
    breakdown('Tests', cause.tests),
    breakdown('Jobs', cause.jobs),
    breakdown('Hosts', cause.hosts),
    breakdown('Branches', cause.branches),
  ];
  return h(
    'article',
    {},
    h(
      'header',
      {},
      h('h2', { id: DETAIL_TITLE_ID }, cause.signature || cause.id),
      button({ class: 'plain', autofocus: '' }, close, 'Close'),
    ),
    h(
      'p',
      { class: 'facts' },
      badge(cause),
      h('span', {}, `broke ${plural(broken, 'run')}`, runs > broken && `, waived in ${number(runs - broken)}`),
      h('span', {}, `latest verdict: ${cause.verdict}`),
      h('span', {}, cause.issue ? link(cause.issue) : 'no issue', cause.issue?.title ? ` ${cause.issue.title}` : ''),
      cause.rule !== null && h('span', {}, 'rule ', h('code', {}, cause.rule)),
      h('code', {}, cause.fingerprint),
    ),
    chart(cause.days, period, 'waived'),
    section(
      'Evidence',
      h('ul', { class: 'evidence' }, ...cause.evidence.map((sentence) => h('li', {}, ...withCode(sentence)))),
      cause.offer !== null && h('p', { class: 'offer' }, ...withCode(cause.offer)),
    ),
    section(
      'Latest failure',
      h('pre', { tabindex: 0 }, cause.message),
      cause.frames.length > 0 && stack(cause),
      cause.trace !== '' &&
        h(
          'details',
          cause.frames.length ? {} : { open: '' },
          h('summary', {}, 'As it was printed'),
          h('pre', { tabindex: 0 }, cause.trace),
        ),
    ),
    h('div', { class: 'places' }, ...places),
    section(
      'Runs',
      runTable(cause.runs),
      cause.moreRuns > 0 &&
        h(
          'p',
          { class: 'quiet' },
          `And ${number(cause.moreRuns)} earlier. `,
          h('code', {}, 'dejafail history search'),
          ' lists them all.',
        ),
    ),
  );
}

function section(title: string, ...children: (HTMLElement | false)[]): HTMLElement {
  return h('section', {}, h('h3', {}, title), ...children);
}

function withCode(text: string): (HTMLElement | string)[] {
  return text.split('`').map((part, index) => (index % 2 ? h('code', {}, part) : part));
}

function stack({ frames }: PageCause): HTMLElement {
  const items = frames.map(({ name, place }) => h('li', {}, h('b', {}, name), ' ', h('span', {}, place)));
  return h('ol', { class: 'stack', 'aria-label': 'Stack, innermost call first' }, ...items);
}

function breakdown(title: string, { top, more }: PageTally): HTMLElement | false {
  const max = top[0]?.count ?? 0;
  const items = top.map(({ name, count }) =>
    h(
      'li',
      {},
      h('span', { title: name }, name),
      h('progress', { value: count, max, 'aria-hidden': 'true' }),
      h('b', {}, number(count)),
    ),
  );
  const rest = more > 0 && h('li', { class: 'quiet' }, `and ${number(more)} more`);
  return top.length > 0 && section(title, h('ul', {}, ...items, rest));
}

function runTable(runs: readonly PageRun[]): HTMLElement {
  const columns = ['Run', 'Time (UTC)', 'Branch', 'Commit', 'Job', 'Host', 'Outcome'];
  const rows = runs.map((run) => {
    const cells = [link(run), dateAndTime(run.time), run.branch, run.commit && h('code', {}, run.commit), run.job];
    return h('tr', {}, ...[...cells, run.host, run.outcome].map((cell) => h('td', {}, cell || '–')));
  });
  return h(
    'div',
    { class: 'scroller', tabindex: 0, role: 'group', 'aria-label': 'Runs' },
    h(
      'table',
      { class: 'runs' },
      h('thead', {}, h('tr', {}, ...columns.map((name) => h('th', { scope: 'col' }, name)))),
      h('tbody', {}, ...rows),
    ),
  );
}
