import { rmSync, statSync } from 'node:fs';
import { messageOf, ServiceError } from '../../model/errors.js';
import type { Artifact, ArtifactStore } from '../../model/host.js';
import type { Run } from '../../model/report.js';
import { firstLine } from '../../model/text.js';
import { createDeadline, type Deadline } from '../deadline.js';
import type { ArtifactThread } from './artifact-thread.js';

/** How much of the deadline the artifact service may take: in each call if it is essential, and otherwise in all. */
const SHARE_OF_DEADLINE = 0.25;
/** The library waits 8 s before its second try, and 90 s in all. */
const OUTAGE_AFTER = 2;

export interface JobArtifactSources {
  run: Run;
  /** This run's artifacts, which need no permission. A text says why there is no such service. */
  thread: ArtifactThread | string;
  /** Every run's artifacts, which need `actions: read`. */
  rest: ArtifactStore;
  deadline: Deadline;
  /** The step's result depends on the artifact service, so its every retry is waited for. */
  essential: boolean;
}

async function explained<Result>(what: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    // The library's errors may quote a signed address.
    const detail = firstLine(messageOf(error)).replace(/\bsig=[^&\s]+/g, 'sig=***');
    throw new ServiceError(`Could not ${what}: ${detail}`, 'unavailable');
  }
}

export function createJobArtifacts({ run, thread, rest, deadline, essential }: JobArtifactSources): ArtifactStore {
  const fork = run.fork === true;
  const trusted = !fork && run.event !== 'pull-request' && run.branch !== null && run.branch === run.defaultBranch;
  const share = (): Deadline => createDeadline(deadline.total * SHARE_OF_DEADLINE);
  const sharedByAll = share();
  let failuresInARow = 0;

  async function unlessDown<Result>({ events }: ArtifactThread, work: Promise<Result>): Promise<Result> {
    let onRetry = (_error: string): void => {};
    const down = new Promise<never>((_, reject) => {
      onRetry = (error) => {
        // A rate limit is no outage.
        if (!error.includes('(429)') && ++failuresInARow >= OUTAGE_AFTER) reject(new Error(error));
      };
    });
    events.on('retry', onRetry);
    try {
      const result = await Promise.race([work, down]);
      failuresInARow = 0;
      return result;
    } finally {
      events.off('retry', onRetry);
    }
  }

  // The library retries for minutes, and a broken artifact service must leave time for the check and the comments.
  const limited = <Result>(what: string, on: ArtifactThread, work: () => Promise<Result>): Promise<Result> =>
    deadline.within(what, () =>
      essential
        ? share().within(what, () => explained(what, work()))
        : sharedByAll.within(what, () => explained(what, unlessDown(on, work()))),
    );

  return {
    search: (query) => rest.search(query),

    async upload(name, folder, { retentionDays } = {}) {
      const what = `upload the artifact ${name}`;
      if (typeof thread === 'string') throw new ServiceError(`Could not ${what}: ${thread}.`, 'rejected');
      await limited(what, thread, () => thread.run('upload', name, folder, retentionDays));
    },

    async list(runId = run.id) {
      if (runId !== run.id || typeof thread === 'string') return rest.list(runId);
      const what = "list this run's artifacts";
      const listed = await limited(what, thread, () => thread.run('list'));
      return listed.map(({ id, name, size, createdAt }): Artifact => {
        const time = createdAt?.toISOString() ?? null;
        return { id: String(id), name, size, runId, createdAt: time, branch: run.branch, trusted, fork };
      });
    },

    async download(artifact, file, maxBytes) {
      if (artifact.runId !== run.id || typeof thread === 'string') return rest.download(artifact, file, maxBytes);
      const what = `download the artifact ${artifact.name}`;
      const tooLarge = new ServiceError(`Could not ${what}: it is over ${maxBytes} bytes.`, 'rejected');
      if (artifact.size > maxBytes) throw tooLarge;
      await explained(what, thread.run('download', Number(artifact.id), file));
      // The listed size is only what its uploader declared.
      if (statSync(file).size <= maxBytes) return;
      rmSync(file);
      throw tooLarge;
    },
  };
}
