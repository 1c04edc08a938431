import { ServiceError } from '../model/errors.js';
import { LONGEST_TIMER_MS } from '../model/time.js';

/**
 * One allowance of time for all requests of a step. Its clock runs only while a request, or a wait for one, is under
 * way, so that an hour of tests between two requests costs nothing.
 */
export interface Deadline {
  /** In milliseconds. */
  readonly total: number;
  remaining(): number;
  /** Rejects with a ServiceError when the time is up, without waiting for `work` to notice. */
  within<Result>(what: string, work: () => Promise<Result>): Promise<Result>;
}

export const DEFAULT_DEADLINE_MS = 5 * 60_000;

export function createDeadline(total: number = DEFAULT_DEADLINE_MS): Deadline {
  let spent = 0;
  let active = 0;
  let busySince = 0;
  const remaining = (): number => Math.max(0, total - spent - (active > 0 ? performance.now() - busySince : 0));
  const expired = (what: string): ServiceError =>
    new ServiceError(
      `Could not ${what}: the ${total / 1000} s allowed for requests are used up. Raise api-timeout if this recurs.`,
      'unavailable',
    );

  async function within<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
    if (remaining() <= 0) throw expired(what);
    if (active++ === 0) busySince = performance.now();
    let timer: NodeJS.Timeout | undefined;
    const expiry = new Promise<never>((_, reject) => {
      const expire = (): void => {
        // A timer may fire a little early.
        spent = total;
        reject(expired(what));
      };
      timer = setTimeout(expire, Math.min(remaining(), LONGEST_TIMER_MS));
    });
    try {
      return await Promise.race([work(), expiry]);
    } finally {
      clearTimeout(timer);
      if (--active === 0) spent += performance.now() - busySince;
    }
  }
  return { total, remaining, within };
}
