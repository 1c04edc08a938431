import { ServiceError } from '../model/errors.js';
import type { Report } from '../model/report.js';
import { count } from '../model/text.js';
import type { Issue, IssueReader, Tracker } from '../model/tracker.js';
import { announceRegression, announceReturn, findRegression, findReturn } from './notices.js';
import type { Session } from './session.js';
import { areFirm, type Hit, hitsByIssue, toSighting } from './sightings.js';
import { addToTally } from './tally/comment.js';
import { totalsOf } from './tally/state.js';

const MAX_TALLIES_STARTED = 3;
const MAX_RETURNS_ANNOUNCED = 2;
/** An issue costs about four requests, and twice that with a regression. */
const MAX_ISSUES_A_RUN = 6;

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
    if (!issue || issue.locked) continue;
    byAddress.set(issue.url, { issue, hits: [...(byAddress.get(issue.url)?.hits ?? []), ...hits] });
  }
  return [...byAddress.values()];
}

/** An issue that moved to another repository is out of most tokens' reach, which is nobody's mistake. */
export async function unlessOutOfReach<Result>(
  issue: Issue,
  reader: IssueReader,
  work: Promise<Result>,
): Promise<Result | null> {
  try {
    return await work;
  } catch (error) {
    const refused = error instanceof ServiceError && (error.kind === 'permission' || error.kind === 'not-found');
    if (refused && reader.numberOf(issue) === null) return null;
    throw error;
  }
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
  let returns = 0;

  async function tally({ issue, hits }: Recurrence, open: boolean, announced: boolean): Promise<void> {
    const thread = tracker.issues.thread(issue);
    const sightings = hits.map(toSighting);
    const settled = await addToTally(thread, sightings, () => mayStart(open, hits), session);
    if (!settled || !open || announced) return;
    const returned = findReturn(totalsOf(settled.state), sightings, session.settings.quietSpellMs);
    if (returned && ++returns <= MAX_RETURNS_ANNOUNCED) await announceReturn(thread, returned, session);
  }

  async function update(recurrence: Recurrence): Promise<void> {
    const { issue, hits } = recurrence;
    const attempt = <Result>(what: string, work: Promise<Result>): Promise<Result | null | undefined> =>
      session.attempt(`${what} on ${issue.label}`, () => unlessOutOfReach(issue, tracker.issues, work));
    const regression = findRegression(hits);
    const reopened =
      regression && (await attempt('report a regression', announceRegression(issue, regression, tracker, session)));
    if (session.settings.tally === 'off') return;
    await attempt(
      'update the tally',
      tally(recurrence, issue.state === 'open' || reopened === true, regression !== null),
    );
  }

  const chosen = withinBudget(hitsByIssue([report], tracker.issues), session);
  await Promise.all((await resolveIssues(chosen, tracker.issues, session)).map(update));
}
