import { UsageError } from '../../model/errors.js';
import type { IssueRef } from '../../model/verdict.js';
import { latestFirst } from '../cause-summary.js';
import type { CauseHistory, Evidence } from './evidence.js';

const DIGEST_VERSION = 1;
const MAX_DIGEST_CAUSES = 5000;
const MAX_DIGEST_BRANCHES = 200;
const MAX_DIGEST_FINGERPRINTS = 100;

export interface DigestEntry {
  cause: string;
  fingerprints: string[];
  issue: IssueRef | null;
  evidence: Evidence;
}

/** The evidence without the reports: small enough for every failed job to download. */
export interface Digest {
  version: typeof DIGEST_VERSION;
  /** ISO 8601. */
  madeAt: string;
  causes: DigestEntry[];
}

export function makeDigest(causes: readonly CauseHistory[], now: number): Digest {
  const recent = causes
    .filter(({ evidence }) => evidence.rate)
    .sort(latestFirst)
    .slice(0, MAX_DIGEST_CAUSES);
  return {
    version: DIGEST_VERSION,
    madeAt: new Date(now).toISOString(),
    causes: recent.map(({ cause, fingerprints, issue, evidence }) => ({
      cause,
      fingerprints: fingerprints.slice(-MAX_DIGEST_FINGERPRINTS),
      issue,
      evidence: {
        ...evidence,
        branches: evidence.branches.filter(({ mainline }, index) => mainline || index < MAX_DIGEST_BRANCHES),
      },
    })),
  };
}

/** Only a run of the default branch writes a digest, so past its version it is taken as it is. */
export function parseDigest(json: string): Digest {
  const digest: Partial<Digest> | null = JSON.parse(json);
  if (digest?.version !== DIGEST_VERSION || !Array.isArray(digest.causes) || !digest.madeAt) {
    throw new UsageError(
      `its digest is of version ${digest?.version}, not ${DIGEST_VERSION}; use one release of Dejafail in every workflow`,
    );
  }
  return { version: digest.version, madeAt: digest.madeAt, causes: digest.causes };
}
