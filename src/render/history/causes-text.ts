import { type CauseSummary, linkOf } from '../../history/cause-summary.js';
import { branchLabel } from '../../history/filter.js';
import { describeEvidence, PATTERN_LABELS, unquoted } from '../../history/flakiness/describe.js';
import type { CauseHistory } from '../../history/flakiness/evidence.js';
import { offerFor } from '../../history/flakiness/offer.js';
import { excerptOf, type SearchHit } from '../../history/search.js';
import type { Sighting } from '../../history/sightings.js';
import { count } from '../../model/text.js';
import { firstOf } from '../first-of.js';
import { block, day, line } from './text-layout.js';

const MAX_LISTED = 5;

export function renderHits(hits: readonly SearchHit[], total: number, text: string): string {
  const blocks = hits.map((hit) =>
    block(line(hit.signature), [
      ...facts(hit),
      ['found', [line(excerptOf(hit.example, text))]],
      ['tests', tests(hit)],
      ['runs', firstOf(hit.sightings, MAX_LISTED, runLine)],
    ]),
  );
  return `${[...blocks, total ? footer(hits.length, total) : 'No failure matches.'].join('\n\n')}\n`;
}

export function renderCauses(causes: readonly CauseHistory[], total: number): string {
  const blocks = causes.map((cause) =>
    block(`${line(cause.signature)}  [${PATTERN_LABELS[cause.evidence.pattern]}]`, [
      ...facts(cause),
      ['evidence', describeEvidence(cause.evidence).map(unquoted)],
      ['tests', tests(cause)],
      ['latest', cause.sightings.slice(-1).map(runLine)],
      ['next', [offerFor(cause) ?? []].flat()],
    ]),
  );
  return `${[...blocks, total ? footer(causes.length, total) : 'No cause matches.'].join('\n\n')}\n`;
}

function facts(cause: CauseSummary): [string, string[]][] {
  const { issue, firstSeen, lastSeen } = cause;
  const period = day(firstSeen) === day(lastSeen) ? day(lastSeen) : `${day(firstSeen)} to ${day(lastSeen)}`;
  return [
    ['cause', [`${cause.cause}, ${cause.verdict}`]],
    ['issue', issue ? [[issue.label, issue.title, linkOf(issue.url)].filter(Boolean).join('  ')] : []],
    ['seen', [`${count(cause.runs, 'run')} (broke ${cause.brokenRuns}), ${period}`]],
  ];
}

function tests(cause: CauseSummary): string[] {
  return firstOf(cause.tests, MAX_LISTED, ({ name, count: amount }) => `${line(name)} (${amount})`);
}

function runLine({ record }: Sighting): string {
  const { run } = record;
  if (!run) return 'a report that names no run';
  const where = [day(run.time), branchLabel(record), run.job].flatMap((part) => (part ? line(part, 60) : []));
  return [...where, linkOf(run.url) ?? `run ${line(run.id, 60)}`].join('  ');
}

function footer(shown: number, total: number): string {
  return shown < total ? `${shown} of ${count(total, 'cause')}. Raise --limit for more.` : `${count(total, 'cause')}.`;
}
