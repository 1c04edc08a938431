import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../model/errors.js';
import type { Logger } from '../model/logger.js';
import type { PublishSettings } from './settings.js';

/** What the steps of one publication share. */
export class Session {
  readonly warnings: string[] = [];
  private readonly errorsSeen = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly settings: PublishSettings,
    readonly log: Logger,
  ) {}

  /** Turns a failure into a warning, since no failed write may change a verdict. `what` completes "Could not". */
  async attempt<Result>(what: string, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      const message = messageOf(error);
      const warning = message.startsWith('Could not ') ? message : `Could not ${what}: ${message}`;
      if (!this.errorsSeen.has(message)) this.warnings.push(warning);
      this.errorsSeen.add(message);
      return undefined;
    }
  }

  /** Services ask for one request at a time. Steps take turns for theirs, and wait side by side. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  /**
   * Waits until any run that read before our write has made its own. Ours took `cycleMs`, which is the best guess at
   * theirs. The jitter grows with each round, to spread out the runs that keep colliding.
   */
  async pause(cycleMs: number, round: number): Promise<void> {
    const least = Math.max(this.settings.readBackMs, Math.min(2 * cycleMs, 5 * this.settings.readBackMs));
    await sleep(least * (1 + Math.random() * Math.min(0.25 + round, 3)));
  }
}
