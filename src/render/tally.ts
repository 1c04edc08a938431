import { FACETS, type Facet, type FacetCounts, type TalliedRun, type Totals } from '../model/tally.js';
import { count } from '../model/text.js';
import { bullets, code, folded, link, paragraphs, tableHead, tableRow } from './markdown.js';

const NAMES_SHOWN = 5;
/** Two sightings share things by chance. */
const LEAST_FOR_A_PATTERN = 3;

const TITLES: Record<Facet, string> = {
  tests: 'Tests',
  jobs: 'Jobs',
  branches: 'Branches',
  versions: 'Versions',
  hosts: 'Hosts',
  places: 'Places',
};

const PATTERNS: [Facet, string][] = [
  ['places', 'always at'],
  ['tests', 'always in'],
  ['jobs', 'only in job'],
  ['branches', 'only on branch'],
  ['versions', 'only with version'],
  ['hosts', 'only on'],
];

function timeOf(seconds: number): string {
  return `${new Date(seconds * 1000).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

function nameOf(facet: Facet, name: string): string {
  return (facet === 'places' ? name.split('\n', 2) : [name]).map((part) => code(part)).join(' in ');
}

function sharedNames({ count: total, facets }: Totals, facet: Facet): string[] {
  const shared = total < LEAST_FOR_A_PATTERN ? [] : facets[facet].counts.filter(([, times]) => times === total);
  return shared.slice(0, 2).map(([name]) => nameOf(facet, name));
}

function inCommon(totals: Totals): string {
  const patterns = PATTERNS.flatMap(([facet, phrase]) => {
    const names = sharedNames(totals, facet);
    return names.length > 0 ? `${phrase} ${names.join(' and ')}` : [];
  });
  return patterns.length > 0 ? `**In common:** ${patterns.join('; ')}.` : '';
}

function facetItem(facet: Facet, { counts, more }: FacetCounts, total: number): string {
  const shown = counts
    .slice(0, NAMES_SHOWN)
    .map(([name, times]) => nameOf(facet, name) + (total > 1 ? ` (${times})` : ''));
  const rest = counts.length - shown.length;
  return `**${TITLES[facet]}:** ${shown.join(', ')}${rest > 0 ? ` and ${more ? 'over ' : ''}${rest} more` : ''}`;
}

function runRow({ time, url, attempt, branch, commit, job, jobCount }: TalliedRun): string {
  return tableRow([
    link(timeOf(time), url) + (attempt > 1 ? ` (attempt ${attempt})` : ''),
    branch ? code(branch) : '',
    commit ? code(commit.slice(0, 7)) : '',
    (job ? code(job) : '') + (jobCount > 1 ? ` and ${jobCount - 1} more` : ''),
  ]);
}

/** The comment changes only with a sighting, so its periods end at the last one. */
function periods({ hours, last }: Totals): string {
  const within = (days: number): number =>
    hours.reduce((sum, [hour, times]) => (hour > last / 3600 - days * 24 ? sum + times : sum), 0);
  return `Up to then: **${within(1)}** in the last day, **${within(7)}** in the last week, **${within(30)}** in the last month.`;
}

export function renderTally(totals: Totals): string {
  const { count: total, first, last, facets, runs } = totals;
  const latest = link(timeOf(last), runs[0]?.url);
  const varied = FACETS.filter((facet) => facets[facet].counts.length > sharedNames(totals, facet).length);
  return paragraphs(
    `### Seen ${total === 1 ? 'once' : count(total, 'time')} in CI`,
    total === 1 ? `On ${latest}.` : `First on ${timeOf(first)}, last on ${latest}. ${periods(totals)}`,
    inCommon(totals),
    bullets(varied.map((facet) => facetItem(facet, facets[facet], total))),
    total > 1 &&
      folded(
        runs.length === 1 ? 'The run' : `The last ${runs.length} runs`,
        [tableHead(['Run', 'Branch', 'Commit', 'Jobs']), ...runs.map(runRow)].join('\n'),
      ),
    '<sub>Dejafail counts each job that hits this, and edits this comment without notifying anyone.</sub>',
  );
}
