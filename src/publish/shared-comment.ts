// Trackers have no compare-and-swap, so a comment that many runs write is kept right by repair: merge what is there
// with all that we have seen of it, write, pause for longer than a write cycle, and read back. A run may leave once a
// read shows everything that it knows. That copy is either too old for a write from an earlier one to be still on its
// way, or so new that its writer has yet to read back, and will restore it.
import { ServiceError } from '../model/errors.js';
import type { Comment, CommentThread } from '../model/tracker.js';
import { dataOf, findMarked, MARKER_VERSION, type MarkedComment, type MarkerKind, withMarker } from './marker.js';
import type { Session } from './session.js';

export interface SharedComment<State> {
  kind: MarkerKind;
  /** No other run posts this comment, so a write that was answered is not read back. */
  soleWriter?: boolean;
  /** Null for damaged data, which is written over. */
  parse(data: unknown): State | null;
  /** Tells this comment from others of its kind on the thread. */
  concerns?(state: State | null): boolean;
  /**
   * What the comment should hold, given what its copies hold now, oldest first; null to leave it alone.
   * It must include whatever it returned before, and given its own result it must return the same.
   */
  next(stored: State[], exists: boolean): Promise<State | null> | State | null;
  render(state: State): string;
}

export interface Settled<State> {
  state: State;
  /** Null if the answer to creating it was lost. */
  id: number | null;
  wrote: boolean;
}

const MAX_ROUNDS = 12;
const MAX_FAILED_WRITES = 3;
const MAX_SETTLING_MS = 180_000;
const MAX_REMOVALS_A_ROUND = 3;

export function bodyOf<State>(shared: Pick<SharedComment<State>, 'kind' | 'render'>, state: State): string {
  return withMarker(shared.render(state), shared.kind, state);
}

function mayPass(error: unknown): boolean {
  return error instanceof ServiceError && ['unavailable', 'rate-limit', 'not-found'].includes(error.kind);
}

class Settler<State> {
  result: Settled<State> | null = null;
  /** The last read showed our part in place. */
  confirmed = false;
  private soleId: number | null = null;
  private created: Comment | null = null;
  private failedWrites = 0;
  /** Each run removes the duplicate that it made; the others step in if that is still there a round later. */
  private readonly removable = new Set<number>();

  constructor(
    private readonly thread: CommentThread,
    private readonly shared: SharedComment<State>,
    private readonly staleAfterMs: number,
  ) {}

  /** True when nothing is left to do. */
  async round(listed: Comment[] | undefined, mayReadAgain = true): Promise<boolean> {
    const start = performance.now();
    const copies = this.copiesIn(listed ?? (await this.read()));
    const [oldest, ...duplicates] = copies;
    // The listing lags, or somebody deleted the comment. Posting it again would be noise either way.
    if (!oldest && this.created) return true;
    this.soleId = oldest && duplicates.length === 0 ? oldest.comment.id : null;
    const stored = copies.flatMap(({ state }) => state ?? []);
    const state = await this.shared.next(stored, oldest !== undefined);
    if (state === null) {
      this.result = null;
      await this.removeDuplicates(duplicates);
      return true;
    }
    // Many pages, or a wait for a rate limit, can outlast the pause of the runs whose writes ours would then undo.
    const stale = oldest !== undefined && performance.now() - start > this.staleAfterMs;
    if (stale && mayReadAgain) return this.round(undefined, false);
    this.confirmed = oldest !== undefined && JSON.stringify(oldest.state) === JSON.stringify(state);
    this.result = { state, id: oldest?.comment.id ?? null, wrote: this.result?.wrote || !this.confirmed };
    if (!this.confirmed && !(await this.write(this.result))) return false;
    const tidy = await this.removeDuplicates(duplicates);
    return (this.confirmed || this.shared.soleWriter === true) && tidy;
  }

  private async read(): Promise<Comment[]> {
    const sole = this.soleId === null ? null : await this.thread.read?.(this.soleId);
    return sole ? [sole] : this.thread.list();
  }

  /** A tracker may not know whom its token posts as, but a comment that we have just made shows it. */
  private isOurs({ ours, id, author }: Comment): boolean {
    return ours || id === this.created?.id || (author !== null && author === this.created?.author);
  }

  private copiesIn(comments: Comment[]): (MarkedComment & { state: State | null })[] {
    const attributed = comments.map((comment) => ({ ...comment, ours: this.isOurs(comment) }));
    const marked = findMarked(attributed, this.shared.kind);
    if (marked.some(({ version }) => version > MARKER_VERSION)) {
      throw new Error('a newer release of Dejafail wrote the comment. Upgrade this workflow to update it.');
    }
    return marked
      .map((copy) => ({ ...copy, state: this.shared.parse(dataOf(copy)) }))
      .filter(({ state }) => this.shared.concerns?.(state) ?? true);
  }

  /** A write that failed may still have landed, so it is never repeated before the next read. */
  private async write(result: Settled<State>): Promise<boolean> {
    const body = bodyOf(this.shared, result.state);
    try {
      if (result.id !== null) await this.thread.edit(result.id, body);
      else {
        this.created = await this.thread.create(body);
        result.id = this.created.id;
        this.removable.add(result.id);
      }
      return true;
    } catch (error) {
      if (!mayPass(error) || ++this.failedWrites >= MAX_FAILED_WRITES) throw error;
      return false;
    }
  }

  private async removeDuplicates(duplicates: readonly MarkedComment[]): Promise<boolean> {
    const ids = duplicates.map(({ comment }) => comment.id);
    const due = ids.filter((id) => this.removable.has(id)).slice(0, MAX_REMOVALS_A_ROUND);
    for (const id of ids) this.removable.add(id);
    let removed = 0;
    for (const id of due) {
      try {
        await this.thread.remove(id);
        removed++;
      } catch (error) {
        if (!mayPass(error)) throw error;
      }
    }
    return removed === ids.length;
  }
}

/** Leaves one comment that holds our part, or null if `next` declined. `listed` saves the first read. */
export async function settleComment<State>(
  thread: CommentThread,
  shared: SharedComment<State>,
  session: Session,
  listed?: Comment[],
): Promise<Settled<State> | null> {
  const settler = new Settler(thread, shared, session.settings.readBackMs);
  let deadline = Number.POSITIVE_INFINITY;
  let longestCycle = 0;
  for (let round = 0; ; round++) {
    const done = await session.inTurn(async () => {
      const start = performance.now();
      deadline = Math.min(deadline, start + MAX_SETTLING_MS);
      const settled = await settler.round(round === 0 ? listed : undefined);
      longestCycle = Math.max(longestCycle, performance.now() - start);
      return settled;
    });
    if (done || session.settings.dryRun) return settler.result;
    if (round + 1 >= MAX_ROUNDS || performance.now() > deadline) break;
    await session.pause(longestCycle, round);
  }
  if (settler.confirmed) return settler.result;
  throw new Error("other runs kept writing over the comment, so it may lack this run's result.");
}
