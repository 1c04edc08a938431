import { h, svg } from './dom.js';
import { DAY_MS, date, dayRange, number, plural } from './format.js';
import type { PageDay } from './page-data.js';
import { countIn, type Period, toBuckets } from './period.js';

const HEIGHT = 100;
/** `least` is the height of the lowest bar, about two pixels: one run must show beside a hundred. */
const SIZES = { row: { bars: 45, least: 7 }, chart: { bars: 120, least: 2 } };
/** A short history gets bars, not slabs, and a cause that was seen once does not fill the height. */
const LEAST_SLOTS = 14;
const LEAST_PEAK = 4;

/** A bar of runs for each day or few days, with the broken ones in colour. */
export function timeline(days: readonly PageDay[], period: Period, size: keyof typeof SIZES): SVGElement {
  const { bars, least } = SIZES[size];
  const buckets = toBuckets(days, period, bars);
  const peak = Math.max(LEAST_PEAK, ...buckets.map(({ runs }) => runs));
  const slots = Math.max(LEAST_SLOTS, buckets.length);
  const slot = slots / buckets.length;
  const bar = (index: number, amount: number, kind: string): SVGElement | null => {
    const height = Math.max(least, (amount / peak) * HEIGHT);
    const x = (index + 0.5) * slot - 0.39;
    return amount ? svg('rect', { class: kind, x, width: 0.78, y: HEIGHT - height, height }) : null;
  };
  const { runs, broken } = countIn(days, period);
  const label = `${plural(runs, 'run')}, ${number(broken)} broken, ${dayRange(period.first, period.last)}`;
  return svg(
    'svg',
    {
      class: 'timeline',
      viewBox: `0 0 ${slots} ${HEIGHT}`,
      preserveAspectRatio: 'none',
      role: 'img',
      'aria-label': label,
    },
    ...buckets.map(
      (bucket, index) =>
        bucket.runs > 0 &&
        svg(
          'g',
          {},
          svg(
            'title',
            {},
            `${dayRange(bucket.first, bucket.last)}: ${plural(bucket.runs, 'run')}, ${bucket.broken} broken`,
          ),
          bar(index, bucket.runs, 'all'),
          bar(index, bucket.broken, 'broken'),
        ),
    ),
  );
}

/** A timeline with its dates and a key. `rest` names the runs that were not broken. */
export function chart(days: readonly PageDay[], period: Period, rest: string): HTMLElement {
  return h(
    'figure',
    { class: 'chart' },
    timeline(days, period, 'chart'),
    h(
      'figcaption',
      {},
      h('span', {}, period.last ? date(period.first * DAY_MS) : ''),
      h('span', { class: 'key' }, h('i', { class: 'broken' }), 'broken', h('i', { class: 'all' }), rest),
      h('span', {}, period.last ? date(period.last * DAY_MS) : ''),
    ),
  );
}
