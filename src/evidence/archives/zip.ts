import type { Readable } from 'node:stream';
import yauzl, { type Entry, type ZipFile } from 'yauzl';

export interface ZipEntry {
  /** As the archive spells it, so not safe to use as a path. */
  name: string;
  isFile: boolean;
  open(): Promise<Readable>;
}

const FILE_TYPE = 0o170000;
const REGULAR_FILE = 0o100000;

function nextEntry(zip: ZipFile): Promise<Entry | null> {
  return new Promise((resolve, reject) => {
    for (const event of ['entry', 'end', 'error']) zip.removeAllListeners(event);
    zip
      .once('entry', resolve)
      .once('end', () => resolve(null))
      .on('error', reject)
      .readEntry();
  });
}

/** Streams the entries of a zip file of any size. */
export async function* zipEntries(path: string): AsyncGenerator<ZipEntry> {
  // Names are decoded here, since yauzl gives up on the whole archive at the first one that it dislikes.
  const options = { lazyEntries: true, autoClose: false, decodeStrings: false };
  const zip = await new Promise<ZipFile>((resolve, reject) => {
    yauzl.open(path, options, (error, opened) => (error ? reject(error) : resolve(opened)));
  });
  try {
    for (let entry = await nextEntry(zip); entry; entry = await nextEntry(zip)) {
      const current = entry;
      const name = String(entry.fileName).replaceAll('\\', '/');
      const type = (entry.externalFileAttributes >>> 16) & FILE_TYPE;
      const open = (): Promise<Readable> =>
        new Promise((resolve, reject) => {
          zip.openReadStream(current, (error, stream) => (error ? reject(error) : resolve(stream)));
        });
      yield { name, isFile: !name.endsWith('/') && (type === 0 || type === REGULAR_FILE), open };
    }
  } finally {
    zip.close();
  }
}
