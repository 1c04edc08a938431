import { createReadStream, mkdirSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { Parser, type ReadEntry } from 'tar';
import { codeOf, messageOf } from '../../model/errors.js';
import { clip, count } from '../../model/text.js';
import { readHead } from '../chunks.js';
import { decompressed, peek } from './streams.js';
import { ByteAllowance, LimitError, writeSparse } from './write-sparse.js';
import { zipEntries } from './zip.js';

/** For everything that one run unpacks. */
const MAX_UNPACKED_BYTES = 32 * 2 ** 30;
const MAX_UNPACKED_FILES = 200_000;
/** An artifact is a zip, which may hold a tarball, which may hold another. */
const MAX_ARCHIVE_DEPTH = 3;

const ARCHIVE_NAME = /\.(?:tar(?:\.(?:gz|zst|xz|lz4))?|tgz|txz|tzst|zip)$/i;
const TAR_FILES = ['File', 'OldFile', 'ContiguousFile'];

/** Unpacks zips and tarballs under shared limits. It writes only regular files, so nothing can lead out of a folder. */
export class Unpacker {
  readonly bytes: ByteAllowance;
  /** What was left out, in sentences. */
  readonly problems: string[] = [];
  private files = 0;

  constructor(
    maxBytes = MAX_UNPACKED_BYTES,
    private readonly maxFiles = MAX_UNPACKED_FILES,
  ) {
    this.bytes = new ByteAllowance(maxBytes, 'artifacts');
  }

  /** Each archive inside becomes a folder of its name plus `.d`. What was unpacked before an error stays. */
  async unpack(archive: string, folder: string, depth = 1): Promise<void> {
    const isZip = readHead(archive, 2).toString('latin1') === 'PK';
    const saved = isZip ? await this.unzip(archive, folder) : await this.untar(archive, folder);
    for (const inner of new Set(saved.filter((path) => ARCHIVE_NAME.test(path)))) {
      try {
        if (depth >= MAX_ARCHIVE_DEPTH) throw new Error(`archives are nested over ${MAX_ARCHIVE_DEPTH} deep`);
        await this.unpack(inner, `${inner}.d`, depth + 1);
        rmSync(inner);
      } catch (error) {
        if (error instanceof LimitError || codeOf(error) === 'ENOSPC') throw error;
        this.problems.push(`${inner.slice(folder.length + 1)} cannot be unpacked: ${messageOf(error)}`);
      }
    }
  }

  private async unzip(archive: string, folder: string): Promise<string[]> {
    const saved = [];
    for await (const entry of zipEntries(archive)) {
      const path = this.place(folder, entry.name, entry.isFile);
      if (!path) continue;
      await writeSparse(await entry.open(), path, this.bytes);
      // A zip's times are local to an unknown zone, and may be those of the upload.
      utimesSync(path, 0, 0);
      saved.push(path);
    }
    return saved;
  }

  private async untar(archive: string, folder: string): Promise<string[]> {
    const { head, stream } = await peek(await decompressed(createReadStream(archive)));
    const saved: string[] = [];
    const save = async (entry: ReadEntry): Promise<void> => {
      if (entry.type === 'SparseFile' || entry.path.includes('GNUSparseFile')) this.leftOutSparse(entry);
      const path = this.place(folder, entry.path, TAR_FILES.includes(entry.type));
      if (!path) {
        this.bytes.spend(entry.size);
        entry.resume();
        return;
      }
      await writeSparse(Readable.from(entry), path, this.bytes);
      utimesSync(path, 0, entry.mtime ?? 0);
      saved.push(path);
    };
    try {
      if (head.toString('latin1', 257, 262) !== 'ustar' && head.some(Boolean))
        throw new Error('it is neither a zip nor a tarball');
      await new Promise<void>((resolve, reject) => {
        let saving = Promise.resolve();
        // Headers and padding are written nowhere, but must not go on for ever either.
        const raw = new ByteAllowance(this.bytes.left + this.maxFiles * 2048, 'a tarball');
        const parser = new Parser({ strict: true });
        parser.on('entry', (entry: ReadEntry) => {
          saving = saving.then(() => save(entry)).catch(reject);
        });
        parser.on('ignoredEntry', (entry: ReadEntry) => entry.type === 'SparseFile' && this.leftOutSparse(entry));
        parser.on('error', reject).on('end', () => saving.then(resolve));
        parser.on('drain', () => stream.resume());
        stream.on('error', reject).on('end', () => parser.end());
        stream.on('data', (chunk: Buffer) => {
          try {
            raw.spend(chunk.length);
            if (!parser.write(chunk)) stream.pause();
          } catch (error) {
            reject(error);
          }
        });
      });
    } finally {
      stream.destroy();
    }
    return saved;
  }

  private leftOutSparse(entry: ReadEntry): void {
    this.problems.push(`${clip(entry.path, 200)} is stored as a sparse file. Make the tarball without --sparse`);
  }

  /** Where an entry goes, with its folder made; null if it is to be skipped. */
  private place(folder: string, name: string, isFile: boolean): string | null {
    if (++this.files > this.maxFiles)
      throw new LimitError(`unpacking artifacts passed the limit of ${count(this.maxFiles, 'file')}.`);
    if (!isFile) return null;
    const parts = name.split(/[\\/]/).filter((part) => part !== '' && part !== '.');
    if (parts.length === 0 || parts.includes('..') || name.includes('\0')) {
      this.problems.push(
        `${JSON.stringify(clip(name, 200))} would land outside the artifact's folder, and was left out`,
      );
      return null;
    }
    const path = join(folder, ...parts);
    mkdirSync(dirname(path), { recursive: true });
    return path;
  }
}
