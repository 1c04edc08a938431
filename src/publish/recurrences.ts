import type { Report } from '../model/report.js';
import { count } from '../model/text.js';
import type { Issue, IssueReader, Tracker } from '../model/tracker.js';
import { announceRegression, announceReturn, findRegression } from './notices.js';
import type { Session } from './session.js';
import { areFirm, type Hit, hitsByIssue, toSighting } from './sightings.js';
import { addToTally } from './tally-comment.js';
import { totalsOf } from './tally-state.js';

export const MAX_TALLIES_STARTED = 3;
/** An issue costs about four requests, and twice that with a regression. */
export const MAX_ISSUES_A_RUN = 6;

export interface Recurrence {
  issue: Issue;
  hits: Hit[];
}

/** Follows duplicates and transfers, and leaves out the issues that cannot be written to. */
export async function resolveIssues(
  hitsByNumber: readonly [number, Hit[]][],
  reader: IssueReader,
  session: Session,
): Promise<Recurrence[]> {
  const byAddress = new Map<string, Recurrence>();
  for (const [number, hits] of hitsByNumber) {
    const issue = await session.attempt(`read issue ${number}`, () => session.inTurn(() => reader.getIssue(number)));
    if (!issue || issue.locked || reader.numberOf(issue) === null) continue;
    byAddress.set(issue.url, { issue, hits: [...(byAddress.get(issue.url)?.hits ?? []), ...hits] });
  }
  return [...byAddress.values()];
}

/** Gives a function that says whether a tally may be started, and counts each yes. */
export function tallyStarter({ settings }: Session): (open: boolean, hits: readonly Hit[]) => boolean {
  let started = 0;
  return (open, hits) => open && (settings.tally === 'all' || areFirm(hits)) && ++started <= MAX_TALLIES_STARTED;
}

function withinBudget(all: Map<number, Hit[]>, session: Session): [number, Hit[]][] {
  const urgency = (hits: Hit[]): number => (findRegression(hits) ? 2 : Number(areFirm(hits)));
  const wanted = [...all].filter(([, hits]) => session.settings.tally !== 'off' || findRegression(hits));
  wanted.sort(([, a], [, b]) => urgency(b) - urgency(a));
  let left = MAX_ISSUES_A_RUN;
  const taken = wanted.filter(([, hits]) => {
    left -= findRegression(hits) ? 2 : 1;
    return left >= 0;
  });
  if (taken.length < wanted.length) {
    session.log.info(
      `To save requests, ${count(wanted.length - taken.length, 'linked issue')} went without an update.`,
    );
  }
  return taken;
}

/** Tells each linked issue of this run: its tally and, where due, a notice and a reopening. */
export async function reportRecurrences(report: Report, tracker: Tracker, session: Session): Promise<void> {
  const mayStart = tallyStarter(session);

  async function update({ issue, hits }: Recurrence): Promise<void> {
    const regression = findRegression(hits);
    const reopened =
      regression &&
      (await session.attempt(`report the regression on ${issue.label}`, () =>
        announceRegression(issue, regression, tracker, session),
      ));
    if (session.settings.tally === 'off') return;
    const open = issue.state === 'open' || reopened === true;
    const thread = tracker.issues.thread(issue);
    const sightings = hits.map(toSighting);
    const tally = await addToTally(thread, sightings, () => mayStart(open, hits), session);
    if (tally && open && !regression) await announceReturn(thread, totalsOf(tally.state), sightings, session);
  }

  const chosen = withinBudget(hitsByIssue([report], tracker.issues), session);
  const recurrences = await resolveIssues(chosen, tracker.issues, session);
  await Promise.all(recurrences.map((one) => session.attempt(`comment on ${one.issue.label}`, () => update(one))));
}
