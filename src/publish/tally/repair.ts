import { type Logger, SILENT } from '../../model/logger.js';
import type { Report } from '../../model/report.js';
import { count } from '../../model/text.js';
import type { Tracker } from '../../model/tracker.js';
import { dryRunTracker } from '../dry-run.js';
import { resolveIssues, tallyStarter, unlessOutOfReach } from '../recurrences.js';
import { Session } from '../session.js';
import { type PublishSettings, withDefaults } from '../settings.js';
import { type Hit, hitsByIssue, toSighting } from '../sightings.js';
import { addToTally } from './comment.js';

const MAX_ISSUES_REPAIRED = 50;

const lastSeen = (hits: Hit[]): number => hits.reduce((last, { run }) => Math.max(last, Date.parse(run.time)), 0);

/** Adds to each tally the sightings in `reports` that it lacks. It posts no notice, reopens nothing and never throws. */
export async function repairTallies(
  reports: readonly Report[],
  tracker: Tracker,
  settings: Partial<PublishSettings> & { log?: Logger } = {},
): Promise<{ repaired: number; warnings: string[] }> {
  const session = new Session(withDefaults(settings), settings.log ?? SILENT);
  if (session.settings.tally === 'off') return { repaired: 0, warnings: [] };
  const { issues } = session.settings.dryRun ? dryRunTracker(tracker, session.log) : tracker;
  const mayStart = tallyStarter(session);

  // Nobody has checked the issue numbers in a fork's stored report.
  const trusted = reports.filter(({ run }) => !run?.fork);
  const all = [...hitsByIssue(trusted, issues)].sort(([, a], [, b]) => lastSeen(b) - lastSeen(a));
  if (all.length > MAX_ISSUES_REPAIRED) {
    session.log.info(
      `Checking the tallies of the ${MAX_ISSUES_REPAIRED} most recently hit of ${count(all.length, 'issue')}.`,
    );
  }
  const recurrences = await resolveIssues(all.slice(0, MAX_ISSUES_REPAIRED), issues, session);
  const tallies = await Promise.all(
    recurrences.map(({ issue, hits }) => {
      const start = (): boolean => mayStart(issue.state === 'open', hits);
      const work = addToTally(issues.thread(issue), hits.map(toSighting), start, session);
      return session.attempt(`repair the tally on ${issue.label}`, () => unlessOutOfReach(issue, issues, work));
    }),
  );
  return { repaired: tallies.filter((tally) => tally?.wrote).length, warnings: session.warnings };
}
