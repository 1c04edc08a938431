import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf, ServiceError } from '../../model/errors.js';
import type { Artifact, ArtifactStore } from '../../model/host.js';
import { ByteAllowance } from './write-sparse.js';
import { zipEntries } from './zip.js';

async function readEntry(
  zip: string,
  wanted: (name: string) => boolean,
  allowance: ByteAllowance,
): Promise<Buffer | null> {
  for await (const entry of zipEntries(zip)) {
    if (!entry.isFile || !wanted(entry.name)) continue;
    const chunks: Buffer[] = [];
    for await (const chunk of (await entry.open()) as AsyncIterable<Buffer>) {
      allowance.spend(chunk.length);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }
  return null;
}

/**
 * One file from the top of an artifact; null if it has none of that name. `maxBytes` limits the download and the
 * file alike. A damaged or oversized artifact throws a ServiceError of the kind `rejected`.
 */
export async function readArtifactFile(
  store: ArtifactStore,
  artifact: Artifact,
  name: string,
  { temp, maxBytes }: { temp: string; maxBytes: number },
): Promise<Buffer | null> {
  const folder = mkdtempSync(join(temp, 'dejafail-artifact-'));
  const zip = join(folder, 'artifact.zip');
  // Azure puts an artifact's files in a folder whose name begins with the artifact's.
  const wanted = (entry: string): boolean =>
    entry === name || (entry.startsWith(artifact.name) && entry.slice(entry.indexOf('/') + 1) === name);
  try {
    await store.download(artifact, zip, maxBytes);
    return await readEntry(zip, wanted, new ByteAllowance(maxBytes, name)).catch((error) => {
      const kind = /^E[A-Z]+$/.test(codeOf(error) ?? '') ? 'unavailable' : 'rejected';
      throw new ServiceError(`Artifact ${artifact.name} cannot be read: ${messageOf(error)}`, kind);
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
