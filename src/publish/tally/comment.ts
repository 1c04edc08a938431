import type { Sighting, Tally } from '../../model/tally.js';
import type { CommentThread } from '../../model/tracker.js';
import { renderTally } from '../../render/tally.js';
import type { Session } from '../session.js';
import { bodyOf, type Settled, type SharedComment, settleComment } from '../shared-comment.js';
import { foldTally, mergeTallies, parseTally, totalsOf } from './state.js';

const FORMAT = { kind: 'tally', parse: parseTally, render: (tally: Tally) => renderTally(totalsOf(tally)) } as const;

/** The totals are bounded whatever they count, so folding always makes enough room. */
function cutToSize(tally: Tally, maxBytes: number): Tally {
  const fits = tally.recent.length === 0 || Buffer.byteLength(bodyOf(FORMAT, tally)) <= maxBytes;
  return fits ? tally : cutToSize(foldTally(tally, Math.floor(tally.recent.length * 0.75)), maxBytes);
}

/** Adds to an issue's tally. Where there is none, `mayStart` is asked once. */
export function addToTally(
  thread: CommentThread,
  sightings: readonly Sighting[],
  mayStart: () => boolean,
  session: Session,
): Promise<Settled<Tally> | null> {
  // We also put back what we saw of other runs, which may have finished by the time that it is lost.
  let known: Tally | null = null;
  const shared: SharedComment<Tally> = {
    ...FORMAT,
    next(stored, exists) {
      if (!exists && !known && !mayStart()) return null;
      known = cutToSize(mergeTallies(known ? [...stored, known] : stored, sightings), thread.maxBytes);
      return known;
    },
  };
  return settleComment(thread, shared, session);
}
