import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { Header } from 'tar';
import { describe, expect, it } from 'vitest';
import { readArtifactFile } from '../../../src/evidence/archives/artifact-file.js';
import { Unpacker } from '../../../src/evidence/archives/unpack.js';
import { workspace } from '../../support/workspace.js';

const zip = (files) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(files).map(([name, data]) => [name, Array.isArray(data) ? data : Buffer.from(data)]),
      ),
    ),
  );

function tar(entries) {
  const blocks = entries.flatMap(({ data = '', ...fields }) => {
    const [header, body] = [Buffer.alloc(512), Buffer.from(data)];
    new Header({ type: 'File', size: body.length, mode: 0o644, mtime: new Date(1_700_000_000_000), ...fields }).encode(
      header,
    );
    return [header, body, Buffer.alloc(-body.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

/** Unpacks into `out` of a new folder, and lists every file that the folder then holds. */
async function unpack(archive, unpacker = new Unpacker()) {
  const dir = workspace({ archive });
  const error = await unpacker.unpack(join(dir, 'archive'), join(dir, 'out')).catch((thrown) => thrown.message);
  const entries = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
  const files = entries
    .map((entry) => join(entry.parentPath, entry.name).slice(dir.length + 1))
    .filter((name) => name !== 'archive');
  return { dir, error, files: files.sort(), problems: unpacker.problems };
}

describe('unpacking', () => {
  it("opens the tarballs in a zip, and keeps only a tarball's times", async () => {
    const big = Buffer.concat([Buffer.alloc(300_000), Buffer.from('end'), Buffer.alloc(200_000)]);
    const inner = gzipSync(tar([{ path: './cores/big', data: big }, { path: 'empty' }, { path: 'b.log', data: 'b' }]));
    const { dir, files, error } = await unpack(zip({ 'logs/ä.log': 'a', 'all.tar.gz': inner }));
    expect(error).toBeUndefined();
    expect(files).toEqual([
      'out/all.tar.gz.d/b.log',
      'out/all.tar.gz.d/cores/big',
      'out/all.tar.gz.d/empty',
      'out/logs/ä.log',
    ]);
    expect(readFileSync(join(dir, files[1])).equals(big)).toBe(true);
    expect([files[1], files[3]].map((name) => statSync(join(dir, name)).mtimeMs)).toEqual([1_700_000_000_000, 0]);
  });

  it('lets no path and no link leave the folder', async () => {
    const links = tar([
      { path: 'up', type: 'SymbolicLink', linkpath: '../..' },
      { path: 'up/through', data: 'x' },
      { path: 'hard', type: 'Link', linkpath: '../../archive' },
      { path: 'pipe', type: 'FIFO' },
      { path: '../../from-tar', data: 'x' },
    ]);
    const symlink = [Buffer.from('..'), { os: 3, attrs: 0o120777 << 16 }];
    const { files, problems } = await unpack(
      zip({ '../from-zip': 'x', '..\\back': 'x', '/rooted': 'x', link: symlink, 'l.tar': links }),
    );
    expect(files).toEqual(['out/l.tar.d/up/through', 'out/rooted']);
    expect(problems).toEqual(Array(3).fill(expect.stringContaining('would land outside')));
  });

  it('stops at its limits, and keeps what came before', async () => {
    const bomb = zip({
      'first.log': 'x',
      'zeros.tgz': gzipSync(tar([{ path: 'zeros', data: Buffer.alloc(2 ** 23) }])),
    });
    expect(await unpack(bomb, new Unpacker(2 ** 20))).toMatchObject({
      error: 'unpacking artifacts passed the limit of 1 MiB.',
      files: expect.arrayContaining(['out/first.log']),
    });
    expect((await unpack(zip({ a: '', b: '', c: '' }), new Unpacker(99, 2))).error).toContain('limit of 2 files');
    const nested = zip({ 'b.zip': zip({ 'c.zip': zip({ 'd.zip': zip({ deep: 'x' }) }) }) });
    expect((await unpack(nested)).problems).toEqual([expect.stringContaining('nested over 3 deep')]);
  });

  it('names a tarball that is cut off, or is none', async () => {
    const whole = tar([
      { path: 'a.log', data: 'a' },
      { path: 'b.log', data: 'b'.repeat(5000) },
    ]);
    const { files, problems } = await unpack(zip({ 'cut.tar': whole.subarray(0, 3000), 'text.tgz': 'not an archive' }));
    expect(files).toContain('out/cut.tar.d/a.log');
    expect(problems).toEqual([
      expect.stringMatching(/^cut.tar cannot be unpacked/),
      expect.stringContaining('neither a zip nor'),
    ]);
  });

  it('comes to an end on any damage', async () => {
    const plain = tar([
      { path: 'a', data: 'a'.repeat(900) },
      { path: 'b', data: 'b' },
    ]);
    const archives = fc.constantFrom(plain, gzipSync(plain), zip({ a: 'a'.repeat(900), 'b.tar': plain }));
    await fc.assert(
      fc.asyncProperty(archives, fc.nat(), fc.nat(255), fc.boolean(), async (archive, place, value, cut) => {
        const at = place % archive.length;
        const { files } = await unpack(cut ? archive.subarray(0, at) : Buffer.from(archive).fill(value, at, at + 1));
        expect(files.filter((name) => !name.startsWith('out/'))).toEqual([]);
      }),
      { seed: 5, numRuns: 200 },
    );
  });
});

describe('one file of an artifact', () => {
  const read = (archive, maxBytes = 1000) => {
    const store = { download: async (_artifact, file) => writeFileSync(file, archive) };
    return readArtifactFile(store, { name: 'index' }, 'a.json', { temp: workspace(), maxBytes });
  };

  it.each(['a.json', 'index/a.json', 'index.job-1a/a.json'])('is found as %s', async (name) => {
    expect(String(await read(zip({ other: 'no', [name]: 'yes' })))).toBe('yes');
  });

  it('is null if it is not at the top', async () => {
    expect(await read(zip({ 'deeper/a.json': 'no' }))).toBeNull();
  });

  it('is refused when too large or damaged', async () => {
    await expect(read(zip({ 'a.json': ' '.repeat(5000) }))).rejects.toMatchObject({ kind: 'rejected' });
    await expect(read('not a zip')).rejects.toThrow('Artifact index cannot be read');
  });
});
