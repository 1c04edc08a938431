import { spawn } from 'node:child_process';
import { type Duplex, PassThrough, pipeline, Readable } from 'node:stream';
import zlib from 'node:zlib';
import { codeOf } from '../../model/errors.js';
import { firstLine } from '../../model/text.js';
import { compressionOf } from './compression.js';

/** Enough to recognise a tar header. */
const HEAD_BYTES = 512;

export class MissingProgram extends Error {}

/** Unlike `pipe`, it hands errors on, and destroying the result closes the source. */
export function piped(source: Readable, through: Duplex): Readable {
  return pipeline(source, through, () => {});
}

/** The first bytes of `source`, and a stream that still starts with them. */
export async function peek(source: Readable): Promise<{ head: Buffer; stream: Readable }> {
  const chunks: AsyncIterator<Buffer> = source[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): AsyncGenerator<Buffer> {
    if (head.length > 0) yield head;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  const stream = Readable.from(whole(), { objectMode: false });
  stream.once('close', () => source.destroy());
  return { head, stream };
}

/** What a program prints. The stream fails if the program does, and destroying it ends the program. */
export function programOutput([program = '', ...args]: readonly string[], input?: Readable): Readable {
  const child = spawn(program, args);
  const output = new PassThrough();
  let errors = '';
  // The reader may attach its own handler only later; the stream keeps the error for it.
  output.on('error', () => {});
  output.once('close', () => {
    child.kill();
    child.stdout.destroy();
    input?.destroy();
  });
  child.stdout.pipe(output, { end: false });
  child.stderr.on('data', (chunk: Buffer) => {
    errors = (errors + chunk.toString()).slice(0, 300);
  });
  child.on('error', (error) => {
    output.destroy(
      codeOf(error) === 'ENOENT' ? new MissingProgram(`${program} is needed and is not installed. Install it.`) : error,
    );
  });
  child.on('close', (code) => {
    if (code === 0) output.end();
    else output.destroy(new Error(`${program} failed: ${firstLine(errors) || `exit code ${code}`}`));
  });
  child.stdin.on('error', () => {});
  if (input) input.on('error', (error) => output.destroy(error)).pipe(child.stdin);
  else child.stdin.end();
  return output;
}

/** `source` without its gzip, zstd, xz or lz4 layer, if it has one. */
export async function decompressed(source: Readable): Promise<Readable> {
  const { head, stream } = await peek(source);
  const compression = compressionOf(head);
  if (!compression) return stream;
  return compression === 'gzip'
    ? piped(stream, zlib.createGunzip({ chunkSize: 2 ** 18 }))
    : programOutput([compression, '-dc'], stream);
}
