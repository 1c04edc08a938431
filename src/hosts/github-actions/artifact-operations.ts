import { mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import client from '@actions/artifact';

export interface ListedArtifact {
  id: number;
  name: string;
  size: number;
  createdAt?: Date;
}

/** What the artifact thread can do. Arguments and results cross between threads, so they are plain data. */
export const OPERATIONS = {
  async upload(name: string, folder: string, retentionDays?: number): Promise<void> {
    const files = readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    await client.uploadArtifact(name, files, folder, { retentionDays });
  },

  async list(): Promise<ListedArtifact[]> {
    return (await client.listArtifacts()).artifacts;
  },

  /** The library's own unpacking has no cap on size, so the zip is kept as it is. */
  async download(id: number, file: string): Promise<void> {
    const folder = mkdtempSync(`${file}.`);
    try {
      await client.downloadArtifact(id, { path: folder, skipDecompress: true });
      const [saved] = readdirSync(folder);
      if (!saved) throw new Error('nothing arrived');
      renameSync(join(folder, saved), file);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  },
};
