import { isUtf8 } from 'node:buffer';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** Tells UTF-16 by its byte order mark or, without one, by the zero bytes of its first two ASCII characters. */
export function detectEncoding(head: Uint8Array): { encoding: Encoding; bomLength: number } {
  const [a, b, c, d] = head;
  if (a === 0xef && b === 0xbb && c === 0xbf) return { encoding: 'utf-8', bomLength: 3 };
  if (a === 0xff && b === 0xfe) return { encoding: 'utf-16le', bomLength: 2 };
  if (a === 0xfe && b === 0xff) return { encoding: 'utf-16be', bomLength: 2 };
  if (a && b === 0 && c && d === 0) return { encoding: 'utf-16le', bomLength: 0 };
  if (a === 0 && b && c === 0 && d) return { encoding: 'utf-16be', bomLength: 0 };
  return { encoding: 'utf-8', bomLength: 0 };
}

const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';
const UTF8_RUN_OR_HIGH_BYTE =
  /((?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}){1,1024})|[\x80-\x9f]/g;

/** UTF-8, where each byte that is not valid UTF-8 is taken as Windows-1252: tools mix the two within one file. */
export function decodeLenient(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString('utf8');
  return bytes
    .toString('latin1')
    .replace(UTF8_RUN_OR_HIGH_BYTE, (byte, run: string | undefined) =>
      run ? Buffer.from(run, 'latin1').toString('utf8') : WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80),
    );
}

/** A whole text file, however it was saved, with `\n` for its line ends. */
export function decodeText(bytes: Buffer): string {
  const { encoding, bomLength } = detectEncoding(bytes);
  const body = bytes.subarray(bomLength);
  const text = encoding === 'utf-8' ? decodeLenient(body) : new TextDecoder(encoding).decode(body);
  return text.includes('\r') ? text.replace(/\r\r?\n?/g, '\n') : text;
}
