import { runStep } from '../../commands/ci/run-step.js';
import { markPublished, unpublishedForkBuilds } from '../../hosts/azure-pipelines/fork-builds.js';
import { repositoryOf } from '../../hosts/azure-pipelines/job-run.js';
import { messageOf, UsageError } from '../../model/errors.js';
import type { Host } from '../../model/host.js';
import { count } from '../../model/text.js';
import type { Tracker } from '../../model/tracker.js';
import { headline } from '../../render/headline.js';
import type { TaskContext } from './choose-tracker.js';

const MAX_BUILDS_A_RUN = 20;

/** Publishes one build, and says whether every request of it went through. */
async function publishBuild({ host, inputs }: TaskContext, tracker: Tracker, runId: string): Promise<boolean> {
  let complete = true;
  const warning = (message: string): void => {
    complete &&= !message.includes('Could not ');
    host.log.warning(`Build ${runId}: ${message}`);
  };
  // A fork's failures are not this pipeline's: they neither fail it nor show on its page.
  const standIn: Host = {
    ...host,
    log: { ...host.log, warning },
    annotate() {},
    async writeSummary() {},
    setOutput() {},
    finish(report) {
      complete &&= !report.incomplete.some(({ kind }) => kind === 'internal');
      host.log.info(`Build ${runId}: ${headline(report)}`);
    },
  };
  await runStep({ ...inputs, runId, uploadReport: false }, standIn, tracker);
  return complete;
}

/** Azure Pipelines starts no pipeline with secrets when a fork's build ends, so a scheduled one looks for them. */
export async function publishForks(context: TaskContext, tracker: Tracker | null): Promise<void> {
  const { agent, client, host, inputs, azure } = context;
  if (!tracker) throw new UsageError('forksOf: there is nowhere to publish. Set `githubConnection` or `token`.');
  const waiting = await unpublishedForkBuilds(client, azure.forksOf, repositoryOf(agent));
  host.log.info(`${count(waiting.length, 'build')} of forks to publish, at most ${MAX_BUILDS_A_RUN} in this run.`);
  for (const build of waiting.slice(0, MAX_BUILDS_A_RUN)) {
    const complete = await publishBuild(context, tracker, String(build.id));
    if (!complete || inputs.dryRun) continue;
    await markPublished(client, build).catch((error: unknown) => host.log.warning(messageOf(error)));
  }
}
