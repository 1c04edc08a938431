import { GAP, type Line } from './line.js';
import { encloses, type Found, type Passage } from './passage.js';
import { RUNNERS } from './runners/all.js';
import { anyOf, type RunBounds, type Stop } from './runners/runner.js';

const BOUNDS = RUNNERS.flatMap((runner) => (runner.runs ?? []).map((bounds) => ({ runner, bounds })));
export const CLOSES_FAILED_RUN = anyOf(...BOUNDS.flatMap(({ bounds }) => (bounds.byProgress ? [] : bounds.closing)));
const ANY_BOUND = anyOf(
  ...BOUNDS.flatMap(({ bounds }) => [bounds.underWay, bounds.closing, bounds.listsUntil ?? []].flat()),
);

interface OpenRun {
  bounds: RunBounds;
  lane: Line['lane'];
  /** The number of the last line that showed it under way. */
  at: number;
}

/**
 * The test runs that a log shows under way and not ended. A runner that is killed, as at a step's time limit, leaves no
 * other sign in a file that holds only its own output.
 */
export class OpenRuns {
  private open: OpenRun[] = [];
  private readonly listing = new Set<RunBounds>();

  add(passage: Passage, found: readonly Found[]): void {
    const { lines, passing, circumstances } = passage;
    const quotedBy = new Array<Found | undefined>(lines.length);
    for (const one of found) if (encloses(one) && !one.sighting?.container) quotedBy.fill(one, one.start + 1, one.end);
    for (const [at, line] of lines.entries()) {
      const { text, lane, number } = line;
      // The end of a run in which nothing failed is not looked for, and may be among the skipped lines.
      if (text === GAP) this.open = this.open.filter(({ bounds }) => !bounds.byProgress);
      if (!ANY_BOUND.test(text)) continue;
      for (const { runner, bounds } of BOUNDS) {
        if (bounds.listsUntil?.test(text)) this.listing.delete(bounds);
        else if (bounds.closing.test(text)) {
          this.close(bounds, lane);
          if (bounds.listsUntil) this.listing.add(bounds);
        } else if (bounds.underWay.test(text)) {
          const quoted = passing[at] || (quotedBy[at] && quotedBy[at].sighting?.runner !== runner);
          if (quoted || this.listing.has(bounds) || (bounds.byProgress && !circumstances.named)) continue;
          this.close(bounds, lane);
          if (!bounds.mayBeLast?.(line, lines[at - 1])) this.open.push({ bounds, lane, at: number });
        }
      }
    }
  }

  stops(): Stop[] {
    return this.open.map(({ bounds, at }) => ({
      at,
      reason: `${bounds.tool} printed no closing line, so it was killed or its log is cut short`,
      unfinished: true,
    }));
  }

  /** A wrapper may put its prefix before only one of a program's two streams. */
  private close(bounds: RunBounds, lane: Line['lane']): void {
    this.open = this.open.filter(
      (run) => run.bounds !== bounds || (run.lane !== lane && run.lane !== null && lane !== null),
    );
  }
}
