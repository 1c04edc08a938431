/** Each is also the name of the program that unpacks it. */
export type Compression = 'gzip' | 'zstd' | 'xz' | 'lz4';

export function compressionOf(head: Buffer): Compression | null {
  if (head.length < 4) return null;
  const magic = head.readUInt32BE(0);
  if (magic >>> 8 === 0x1f8b08) return 'gzip';
  if (magic === 0x28b52ffd) return 'zstd';
  if (magic === 0xfd377a58) return 'xz';
  return magic === 0x04224d18 || magic === 0x02214c18 ? 'lz4' : null;
}
