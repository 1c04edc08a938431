import { readArtifactFile } from '../evidence/archives/artifact-file.js';
import type { Artifact, ArtifactStore } from '../model/host.js';

/** A file that `mode: history` uploads, each in an artifact of its own. */
export interface CarriedFile {
  artifact: string;
  file: string;
  maxBytes: number;
}

export const CARRIED_STORE: CarriedFile = { artifact: 'dejafail-history', file: 'history.jsonl', maxBytes: 2 ** 28 };
export const CARRIED_DIGEST: CarriedFile = { artifact: 'dejafail-digest', file: 'digest.json', maxBytes: 2 ** 26 };
export const DASHBOARD_ARTIFACT = 'dejafail-dashboard';

/** Newest first. Any pull request can upload an artifact of the same name, so only the default branch's count. */
export async function* trustedCopies(
  artifacts: ArtifactStore,
  { artifact: name }: CarriedFile,
  maxLookedAt = Number.POSITIVE_INFINITY,
): AsyncGenerator<Artifact> {
  let lookedAt = 0;
  for await (const artifact of artifacts.search({ name })) {
    if (artifact.name === name && artifact.trusted && !artifact.fork) yield artifact;
    if (++lookedAt >= maxLookedAt) return;
  }
}

export function readCarried(
  artifacts: ArtifactStore,
  copy: Artifact,
  { file, maxBytes }: CarriedFile,
  temp: string,
): Promise<Buffer | null> {
  return readArtifactFile(artifacts, copy, file, { temp, maxBytes });
}
