import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { codeOf } from '../../model/errors.js';
import { decompressed, peek, piped, programOutput } from '../archives/streams.js';
import { ByteAllowance, writeSparse } from '../archives/write-sparse.js';
import { readHead } from '../chunks.js';
import { ApportCore } from './apport.js';
import { asRoot } from './machine.js';
import { coreFormatOf } from './sniff.js';

/** Pages of zeros, which are most of a large core, take no disk but do count. */
export const MAX_CORE_BYTES = 64 * 2 ** 30;

/** The message says why and what to do, as a sentence that starts in lower case. */
export class UnreadableCore extends Error {}

export class ForbiddenCore extends UnreadableCore {}

export class NotACore extends UnreadableCore {}

export interface UnpackSettings {
  scratch: () => string;
  sudo: boolean;
  maxBytes: number;
  signal: AbortSignal;
}

function refuseOtherFormats(head: Buffer): void {
  const format = coreFormatOf(head);
  if (format === 'elf') return;
  if (format === 'mach-o')
    throw new UnreadableCore('it is a macOS core, and only Linux cores are read. Open it with lldb.');
  if (format === 'minidump')
    throw new UnreadableCore('it is a minidump, and only Linux cores are read. Open it with cdb.');
  if (head.length === 0)
    throw new UnreadableCore('it is empty. The disk was full, or the folder is a mount that cannot take cores.');
  throw new NotACore('it is not an ELF core. Narrow the glob that names it.');
}

async function unpack(source: Readable, settings: UnpackSettings): Promise<{ path: string; time: number | null }> {
  let { head, stream } = await peek(source);
  const report = coreFormatOf(head) === 'apport' ? new ApportCore() : null;
  ({ head, stream } = await peek(await decompressed(report ? piped(stream, report) : stream)));
  try {
    if (report && head.length === 0) throw new NotACore('this apport report holds no core.');
    refuseOtherFormats(head);
    const path = join(settings.scratch(), 'core');
    const allowance = new ByteAllowance(settings.maxBytes, 'the core');
    await writeSparse(stream, path, allowance, settings.signal);
    return { path, time: report?.time ?? null };
  } finally {
    stream.destroy();
  }
}

/** The core as a file that gdb can open: itself, or a copy in the scratch folder. `time` is what its wrapping says. */
export async function plainCore(
  path: string,
  settings: UnpackSettings,
): Promise<{ path: string; time: number | null }> {
  let head: Buffer;
  try {
    head = readHead(path, 64);
  } catch (error) {
    if (codeOf(error) !== 'EACCES') throw error;
    if (settings.sudo) return unpack(programOutput(asRoot(['cat', '--', path])), settings);
    throw new ForbiddenCore('it belongs to another user. Allow sudo (the "sudo" input, or --sudo) to read it.');
  }
  if (coreFormatOf(head) === 'elf') return { path, time: null };
  if (head.length === 0) refuseOtherFormats(head);
  return unpack(createReadStream(path), settings);
}
