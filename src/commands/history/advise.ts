import { CARRIED_DIGEST, readCarried, trustedCopies } from '../../history/carried.js';
import { advise } from '../../history/flakiness/advice.js';
import { parseDigest } from '../../history/flakiness/digest.js';
import { messageOf } from '../../model/errors.js';
import type { Host } from '../../model/host.js';
import type { Report } from '../../model/report.js';

/** One page of GitHub's listing, so that a triage run never pays for more. */
const MAX_DIGESTS_LOOKED_AT = 100;

/** Adds what history shows to the notes of each cause. Without history, the report comes back as it is. */
export async function adviseFromHistory(
  report: Report,
  host: Host,
  { flakyLabel }: { flakyLabel?: string } = {},
): Promise<Report> {
  if (!report.failures.length) return report;
  try {
    for await (const copy of trustedCopies(host.artifacts, CARRIED_DIGEST, MAX_DIGESTS_LOOKED_AT)) {
      const bytes = await readCarried(host.artifacts, copy, CARRIED_DIGEST, host.temp);
      if (!bytes) throw new Error(`the artifact of run ${copy.runId} holds no ${CARRIED_DIGEST.file}`);
      return advise(report, parseDigest(bytes.toString()), { run: host.run, now: Date.now(), flakyLabel });
    }
  } catch (error) {
    // Not a warning: most repositories keep no history, and need not grant the permission to look for it.
    host.log.info(`No advice from history: ${messageOf(error)}`);
  }
  return report;
}
