import type { IdentifiedFailure } from '../../model/failure.js';
import type { Issue } from '../../model/tracker.js';
import { adoptedIn } from '../adoption.js';
import { type Finding, howToAdopt, isEqualFingerprint } from '../answer.js';
import { isWorthReading } from '../known-issue.js';
import type { Match } from '../match-text.js';
import { ask, freshThread, type TrackerSession } from './session.js';

// Anybody can open an issue and edit it after it is labelled, so a label alone waives nothing.

export interface WaiverQuestion {
  failure: IdentifiedFailure;
  issue: Issue;
  matches: readonly Match[];
  /** Nothing in the failure tells it from any other. */
  vague: boolean;
  /** The index holds every comment, so that an adoption which is not among `matches` does not exist. */
  commentsKnown: boolean;
}

const UNCONFIRMED = 'it could not be confirmed in this run, which ran out of requests or could not reach the tracker';

export function createWaiverJudge(session: TrackerSession): (question: WaiverQuestion) => Promise<Finding> {
  const access = new Map<string, boolean | undefined>();

  /** Undefined if that cannot be told. */
  async function mayWrite(author: string | null): Promise<boolean | undefined> {
    if (!author) return false;
    if (!access.has(author)) {
      const loss = `What ${author} wrote waives nothing.`;
      access.set(author, await ask(session, loss, () => session.reader.hasWriteAccess(author)));
    }
    return access.get(author);
  }

  /** Each comment that adopts the fingerprint is read again, since it may have been edited or deleted. */
  async function adoption({
    failure,
    issue,
    matches,
    commentsKnown,
  }: WaiverQuestion): Promise<Finding | 'none' | 'unknown'> {
    const indexed = matches.some(({ strength, source }) => strength === 'adopted' && source.comment);
    if (issue.commentCount === 0 || (commentsKnown && !indexed)) return 'none';
    const thread = await freshThread(session, issue);
    if (!thread) return 'unknown';
    const adopters = thread.filter(
      (comment) => isWorthReading(comment) && adoptedIn(comment.body).includes(failure.fingerprint),
    );
    for (const { author } of adopters) {
      const allowed = await mayWrite(author);
      if (allowed === undefined) return 'unknown';
      if (allowed) return { holds: true, reason: `${author} adopted this fingerprint in a comment` };
    }
    return adopters.length > 0
      ? { holds: false, reason: 'whoever adopted the fingerprint has no write access' }
      : 'none';
  }

  return async (question) => {
    const { failure, matches, vague } = question;
    const issue = session.fresh.get(question.issue.number);
    if (!issue || !session.flaky.has(issue.number))
      return { holds: false, reason: `the label is from a stored index, and ${UNCONFIRMED}` };
    if (vague)
      return {
        holds: false,
        reason: 'it shows no test, stack or message of its own, so its fingerprint fits any such failure',
      };

    const inBody = matches.find((match) => isEqualFingerprint(match) && !match.doubtful && !match.source.comment);
    const trustedBody = inBody && (issue.ours || (await mayWrite(issue.author)));
    if (trustedBody) return { holds: true, reason: inBody.reason };
    const adopted = await adoption({ ...question, issue });
    if (typeof adopted === 'object' && adopted.holds) return adopted;
    if (adopted === 'unknown' || (inBody && trustedBody === undefined))
      return { holds: false, reason: `who wrote the match matters, and ${UNCONFIRMED}` };

    let why = matches.some(({ strength }) => strength !== 'weak')
      ? 'what is pasted there is alike, but has another fingerprint'
      : 'the issue shows another cause, or too little of one';
    if (matches.some(({ doubtful }) => doubtful))
      why = 'what is pasted there is alike, but on another line, so it may be another statement';
    if (matches.some(({ strength, doubtful }) => strength === 'equal' && !doubtful))
      why = 'a failure that is pasted in a comment only links';
    if (inBody) why = 'the issue was written by someone without write access, who can still edit it';
    if (typeof adopted === 'object') why = adopted.reason;
    return { holds: false, reason: `${why}. ${howToAdopt(failure, issue)}` };
  };
}
