import type { Deadline } from '../../hosts/deadline.js';
import type { Logger } from '../../model/logger.js';

export interface GitHubSettings {
  token: string;
  /** `owner/name`. */
  repository: string;
  /** Default: `https://api.github.com`. On GitHub Enterprise Server it ends in `/api/v3`. */
  apiUrl?: string;
  /** Default: `https://github.com`. */
  serverUrl?: string;
  log: Logger;
  /** Share one between all that a step connects to. Default: five minutes for this connection alone. */
  deadline?: Deadline;
  /** Names the run and job, so that a check run is only ever updated by the job that made it. */
  checkOwner?: string;
  /** Saves a request where the caller knows it. */
  defaultBranch?: string;
  /** Why the token cannot write whatever the workflow grants; it replaces the advice to add a permission. */
  readOnlyBecause?: string;
  /** The proxy for an address, or an empty string for none. Default: as the environment says. */
  proxyFor?: (url: string) => string;
  /** Retries wait 1, 4 and 9 times this many milliseconds. Default: 1,000. */
  retryUnitMs?: number;
}
