import { isVague } from '../../fingerprint/fingerprint.js';
import { createTraitReader } from '../../fingerprint/traits.js';
import type { IssueAnswer, IssueQuestion } from '../../model/issue-knowledge.js';
import type { Issue } from '../../model/tracker.js';
import type { IssueRef } from '../../model/verdict.js';
import { type Authority, answerFor, answerForNamed } from '../answer.js';
import { findMatches } from '../find-matches.js';
import { hasLabel } from '../known-issue.js';
import { placeFix, type TestedCode } from './place-fix.js';
import { ask, type TrackerSession } from './session.js';
import type { IssueIndex } from './stored-index.js';
import { createWaiverJudge } from './waiver.js';

/** Whether a linked issue still exists matters less than a verdict, so it is not asked with the last requests. */
const RESERVED_FOR_VERDICTS = 6;

function remembered<Value>(compute: (issue: Issue) => Promise<Value>): (issue: Issue) => Promise<Value> {
  const values = new Map<string, Promise<Value>>();
  return (issue) => {
    const value = values.get(issue.url) ?? compute(issue);
    values.set(issue.url, value);
    return value;
  };
}

function createLookUp(
  session: TrackerSession,
  index: IssueIndex,
): (number: number) => Promise<Issue | null | undefined> {
  const fetched = new Map<number, Issue | null | undefined>();
  return async (number) => {
    const seen = session.fresh.get(number);
    if (seen && seen.state !== 'duplicate') return seen;
    if (!fetched.has(number)) {
      const issue = await ask(session, `Whether #${number} is still open is not known.`, () =>
        session.reader.getIssue(number),
      );
      if (issue === null) index.issues.delete(number);
      fetched.set(number, issue);
    }
    return fetched.get(number);
  };
}

/** Answers from the index, with everything that decides a verdict confirmed by the tracker. */
export async function answerFromTracker(
  { failures, config }: IssueQuestion,
  index: IssueIndex,
  session: TrackerSession,
  tested: TestedCode,
  flakyLabel: string,
): Promise<IssueAnswer[]> {
  const lookUp = createLookUp(session, index);
  const judge = createWaiverJudge(session);
  const readTraits = createTraitReader(config);
  const authority: Authority = {
    flakyLabel,
    current: remembered(async (issue) => {
      if (issue.state === 'open' && session.requestsLeft <= RESERVED_FOR_VERDICTS) return issue;
      const now = await lookUp(issue.number);
      return now === undefined ? issue : now;
    }),
    waives: (failure, issue, matches) =>
      judge({
        failure,
        issue,
        matches,
        vague: isVague(readTraits(failure)),
        commentsKnown: index.cursors.comments.done,
      }),
    hasFix: remembered((issue) => placeFix(session, issue, tested)),
  };
  const namedIssue = async (ref: IssueRef): Promise<Issue | null> => {
    const number = session.reader.numberOf(ref);
    if (number === null) return null;
    const now = await lookUp(number);
    return now === undefined ? (index.issues.get(number) ?? null) : now;
  };

  const matches = findMatches(
    failures.map(({ failure }) => failure),
    [...index.issues.values()],
    config,
  );
  // Requests go first to the failures that they could turn green or red.
  const urgency = (position: number): number =>
    failures[position]?.named ? 2 : Number(matches[position]?.some(({ source }) => hasLabel(source.issue, flakyLabel)));
  const answers: IssueAnswer[] = [];
  for (const [position, { failure, named }] of [...failures.entries()].sort(([a], [b]) => urgency(b) - urgency(a))) {
    answers[position] = named
      ? await answerForNamed(await namedIssue(named), authority)
      : await answerFor(failure, matches[position] ?? [], authority);
  }
  return answers;
}
