import type { Host } from '../model/host.js';
import type { Run } from '../model/report.js';
import type { Tracker } from '../model/tracker.js';
import type { Session } from './session.js';

/** Re-runs the failed jobs of a finished run, unless it was re-run before. */
export async function rerunOnce(run: Run, host: Host, tracker: Tracker | null, session: Session): Promise<void> {
  if (run.id === host.run.id) throw new Error('a run cannot re-run itself. Publish from a `workflow_run` workflow.');
  if (!host.jobs.rerunFailed) throw new Error('this CI system offers no way to do so.');
  if (run.attempt > 1) return;
  const jobs = await host.jobs.list(run.id);
  if (jobs.some(({ attempt }) => attempt > 1) || !jobs.some(({ result }) => result === 'failure')) return;
  // Under a concurrency group, re-running an old commit would cancel the newer one's run.
  const head = run.pullRequest === undefined ? null : await tracker?.code.pullRequestHead(run.pullRequest);
  if (head && head !== run.commit) return;

  if (session.settings.dryRun) return session.log.info(`Dry run: would re-run the failed jobs of run ${run.id}.`);
  await host.jobs.rerunFailed(run.id);
  session.log.info(`Re-running the failed jobs of run ${run.id}, since all that blocks may pass next time.`);
}
