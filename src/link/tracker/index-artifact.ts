import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readArtifactFile } from '../../evidence/archives/artifact-file.js';
import type { Artifact, ArtifactStore } from '../../model/host.js';
import { INDEX_VERSION, type IssueIndex, parseIndex, serialiseIndex } from './stored-index.js';

export const INDEX_ARTIFACT = `dejafail-issues-v${INDEX_VERSION}`;
export const INDEX_FILE = 'issues.json';
const MAX_INDEX_MIB = 256;
/** One page. Anybody can upload an artifact of this name from a fork, so the search must end. */
const MAX_ARTIFACTS_SEARCHED = 100;
const RETENTION_DAYS = 30;

/** The newest index that a run of the default branch stored. */
export async function findIndexArtifact(store: ArtifactStore): Promise<Artifact | null> {
  let searched = 0;
  for await (const artifact of store.search({ name: INDEX_ARTIFACT })) {
    if (artifact.trusted && artifact.name === INDEX_ARTIFACT) return artifact;
    if (++searched === MAX_ARTIFACTS_SEARCHED) break;
  }
  return null;
}

export async function downloadIndex(store: ArtifactStore, artifact: Artifact, temp: string): Promise<IssueIndex> {
  const bytes = await readArtifactFile(store, artifact, INDEX_FILE, { temp, maxBytes: MAX_INDEX_MIB * 2 ** 20 });
  if (!bytes) throw new Error(`it holds no ${INDEX_FILE}`);
  return parseIndex(bytes.toString());
}

export async function uploadIndex(store: ArtifactStore, index: IssueIndex, temp: string): Promise<void> {
  const text = serialiseIndex(index);
  if (Buffer.byteLength(text) > MAX_INDEX_MIB * 2 ** 20) throw new Error(`it is over ${MAX_INDEX_MIB} MiB`);
  const folder = mkdtempSync(join(temp, 'dejafail-issues-'));
  try {
    writeFileSync(join(folder, INDEX_FILE), text);
    await store.upload(INDEX_ARTIFACT, folder, { retentionDays: RETENTION_DAYS });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
