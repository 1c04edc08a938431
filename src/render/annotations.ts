import { type Cause, groupCauses } from '../model/causes.js';
import type { Report, ReportedFailure } from '../model/report.js';
import { clip, clipBytes, count } from '../model/text.js';
import type { Annotation } from '../model/tracker.js';
import { needsAttention, placeText } from './cause-outline.js';
import { listOf, oneLine } from './markdown.js';

/** Two requests on GitHub. */
export const MAX_ANNOTATIONS = 100;
const MAX_PLACES_PER_CAUSE = 10;
const MAX_GAPS = 5;
/** A runner's own annotations stop at 4,096 characters. */
const MAX_MESSAGE_BYTES = 4000;

function levelOf(failure: ReportedFailure): Annotation['level'] {
  if (failure.blocking) return 'failure';
  return needsAttention(failure) || failure.verdict === 'known' ? 'warning' : 'notice';
}

function annotate(here: readonly ReportedFailure[], { lead, fallout }: Cause): Annotation {
  const [first = lead] = here;
  const { issue, verdict } = first;
  const listed = (title: string, values: (string | null | undefined)[]): string => {
    const distinct = [...new Set(values.flatMap((value) => (value ? oneLine(value, 120) : [])))];
    return distinct.length > 0 ? `${title}: ${listOf(distinct, 5)}` : '';
  };
  const lines = [
    `${verdict}: ${oneLine(first.reason, 400)}`,
    issue && `Issue: ${oneLine(issue.url ?? issue.label, 300)}`,
    listed(
      'Tests',
      here.map(({ test }) => test),
    ),
    listed(
      'Jobs',
      here.map(({ job }) => job),
    ),
    fallout.length > 0 && `Fallout: ${count(fallout.length, 'more failure')}`,
  ];
  return {
    path: first.location?.path ?? null,
    line: first.location?.line ?? null,
    level: levelOf(first),
    title: oneLine(`${verdict}${issue ? ` (${issue.label})` : ''}: ${first.signature}`, 200),
    message: clipBytes(
      `${lines.filter(Boolean).join('\n')}\n\n${clip(first.message, 1500)}`.trimEnd(),
      MAX_MESSAGE_BYTES,
    ),
  };
}

function annotateCause(cause: Cause): Annotation[] {
  const places = new Map<string, ReportedFailure[]>();
  for (const failure of cause.failures) {
    const place = failure.location ? placeText(failure.location) : '';
    const here = places.get(place);
    if (here) here.push(failure);
    else if (places.size < MAX_PLACES_PER_CAUSE) places.set(place, [failure]);
  }
  return [...places.values()].map((here) => annotate(here, cause));
}

/** One for each line that a cause failed at. Every cause gets its first before any gets a second. */
export function toAnnotations(report: Report): Annotation[] {
  const gaps = report.incomplete.slice(0, MAX_GAPS).map(
    ({ blocking, job, reason }): Annotation => ({
      path: null,
      line: null,
      level: blocking ? 'failure' : 'warning',
      title: oneLine(job ? `incomplete: ${job}` : 'incomplete', 200),
      message: oneLine(reason, 1000),
    }),
  );
  const causes = groupCauses(report.failures);
  const room = MAX_ANNOTATIONS - gaps.length;
  if (causes.length > room) {
    const message = `${count(causes.length - room + 1, 'more cause')} have no annotation. The uploaded report has them all.`;
    const rest: Annotation = { path: null, line: null, level: 'notice', title: 'more causes', message };
    return [...gaps, ...causes.slice(0, room - 1).flatMap((cause) => annotateCause(cause).slice(0, 1)), rest];
  }
  const byCause = causes.map(annotateCause);
  const firsts = byCause.flatMap((annotations) => annotations.slice(0, 1));
  return [...gaps, ...firsts, ...byCause.flatMap((annotations) => annotations.slice(1))].slice(0, MAX_ANNOTATIONS);
}
