import { refused } from './answers.js';

const inSeconds = (seconds) => String(Math.ceil(Date.now() / 1000) + seconds);

/**
 * Each takes the fault and `carryOut`, which does what was asked and gives its answer. It gives the answer to send,
 * `drop` to close the connection, or `hang` to leave it open.
 */
const KINDS = {
  /** `status` defaults to 502. Nothing is done. */
  'server-error': ({ status = 502 }) => refused(status, 'Server Error'),
  /** The write happens and then the connection breaks or, given a `status`, the gateway fails. */
  'lost-answer': ({ status }, carryOut) => {
    carryOut();
    return status ? refused(status, 'Server Error') : 'drop';
  },
  'cut-off': (_, carryOut) => ({ ...carryOut(), cutOff: true }),
  hang: () => 'hang',
  'proxy-page': () => ({ status: 200, headers: { 'content-type': 'text/html' }, body: Buffer.from('<p>Sign in</p>') }),
  'primary-limit': ({ seconds = 3600 }) => ({
    ...refused(403, 'API rate limit exceeded for installation.'),
    headers: { 'x-ratelimit-limit': '1000', 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': inSeconds(seconds) },
  }),
  'secondary-limit': ({ seconds = 1, status = 403 }) => ({
    ...refused(status, status === 429 ? 'Too Many Requests' : 'You have exceeded a secondary rate limit.'),
    headers: { 'retry-after': String(seconds) },
  }),
};

export function createFaults() {
  const faults = [];
  return {
    /**
     * `on` is an operation id (`issues/create-comment`, `graphql`, `CreateArtifact`, `blob`) or a pattern of them;
     * without it, every request to the API. The first `after` matches pass, and then `times` of them fail.
     */
    add({ kind, times = 1, after = 0, ...fault }) {
      if (!KINDS[kind]) throw new Error(`unknown fault ${kind}; use one of ${Object.keys(KINDS)}`);
      faults.push({ kind, times, after, ...fault });
    },
    apply({ operation, api }, carryOut) {
      const matches = ({ on }) => (on instanceof RegExp ? on.test(operation) : on ? on === operation : api);
      const fault = faults.filter(matches).find((candidate) => candidate.after-- <= 0 && candidate.times-- > 0);
      return fault ? KINDS[fault.kind](fault, carryOut) : carryOut();
    },
  };
}
