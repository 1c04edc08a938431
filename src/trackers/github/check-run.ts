import { setTimeout as sleep } from 'node:timers/promises';
import { shortHash } from '../../model/hash.js';
import { clip, clipBytes } from '../../model/text.js';
import type { Annotation, Check } from '../../model/tracker.js';
import { type GitHubApi, ONCE, PER_PAGE } from './api.js';
import { isKind } from './errors.js';

export const MAX_SUMMARY_BYTES = 65_535;
/** Four requests' worth. Blocking causes come first, and the summary lists the rest. */
export const MAX_ANNOTATIONS = 200;
export const MAX_NAME = 255;
const ANNOTATIONS_PER_REQUEST = 50;
const MAX_ANNOTATION_BYTES = 64_000;
const MAX_ATTEMPTS = 3;
const PURPOSE = { what: 'publish the check run', permission: 'checks: write' };

interface CheckAnnotation {
  path: string;
  start_line: number;
  end_line: number;
  annotation_level: Annotation['level'];
  title: string;
  message: string;
}

/** A check run of ours, and how many of the annotations it has. */
interface Progress {
  id: number;
  delivered: number;
}

function toCheckAnnotations(annotations: readonly Annotation[]): CheckAnnotation[] {
  return annotations
    .flatMap(({ path, line, level, title, message }) => {
      if (!path) return [];
      const at = Math.max(1, line ?? 1);
      const texts = { title: clip(title, MAX_NAME), message: clipBytes(message || title, MAX_ANNOTATION_BYTES) };
      return [{ path, start_line: at, end_line: at, annotation_level: level, ...texts }];
    })
    .slice(0, MAX_ANNOTATIONS);
}

function digest(value: unknown): string {
  return shortHash(JSON.stringify(value));
}

/**
 * Updates this job's check run, or makes one. GitHub only ever adds annotations, so each attempt first reads how many
 * arrived, and a check run whose annotations no longer hold is replaced by a newer one of the same name.
 */
export async function ensureCheckRun(api: GitHubApi, check: Check): Promise<void> {
  const name = clip(check.name, MAX_NAME);
  const annotations = toCheckAnnotations(check.annotations);
  const owner = `dejafail:1:${digest(api.settings.checkOwner ?? check.detailsUrl)}:`;
  const externalId = owner + digest(annotations);

  async function findOurs(): Promise<Progress | null> {
    const runs = await api.all({
      ...PURPOSE,
      first: ({ rest }) =>
        rest.checks.listForRef({ ...api.repo, ref: check.commit, check_name: name, filter: 'all', per_page: PER_PAGE }),
      items: (data) => data.check_runs.filter((run) => run.external_id?.startsWith(owner)),
    });
    const [newest] = runs.sort((a, b) => b.id - a.id);
    if (!newest) return null;
    // Where a server does not count them, missing some is better than repeating them.
    const delivered = newest.output?.annotations_count ?? MAX_ANNOTATIONS;
    return delivered === 0 || newest.external_id === externalId ? { id: newest.id, delivered } : null;
  }

  function sendNext(progress: Progress | null): Promise<Progress> {
    const from = progress?.delivered ?? 0;
    const batch = annotations.slice(from, from + ANNOTATIONS_PER_REQUEST);
    const fields = {
      ...api.repo,
      ...ONCE,
      name,
      external_id: externalId,
      status: 'completed',
      conclusion: check.conclusion,
      details_url: check.detailsUrl ?? undefined,
      output: {
        title: clip(check.title, MAX_NAME),
        summary: clipBytes(check.summary, MAX_SUMMARY_BYTES),
        annotations: batch.length > 0 ? batch : undefined,
      },
    } as const;
    return api.call(PURPOSE, async ({ rest }) => {
      const { data } = await (progress
        ? rest.checks.update({ ...fields, check_run_id: progress.id })
        : rest.checks.create({ ...fields, head_sha: check.commit }));
      return { id: data.id, delivered: from + batch.length };
    });
  }

  for (let attempt = 1; ; attempt++) {
    // Until we have written, not knowing costs at worst a second check run, which hides the first.
    let progress = await (attempt === 1 ? findOurs().catch(() => null) : findOurs());
    try {
      do progress = await sendNext(progress);
      while (progress.delivered < annotations.length);
      return;
    } catch (error) {
      if (!isKind(error, 'unavailable') || attempt === MAX_ATTEMPTS) throw error;
      await sleep(attempt ** 2 * (api.settings.retryUnitMs ?? 1000));
    }
  }
}
