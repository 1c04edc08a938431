import { createReadStream } from 'node:fs';
import { availableParallelism } from 'node:os';
import { messageOf } from '../../model/errors.js';
import type { EvidenceFile } from '../../model/findings.js';
import { count } from '../../model/text.js';
import { decompressed, MissingProgram, peek } from '../archives/streams.js';
import { inParallel } from './in-parallel.js';
import { coreFormatOf, isOnlyPacked } from './sniff.js';

async function holdsCore(path: string): Promise<boolean> {
  const { head, stream } = await peek(await decompressed(createReadStream(path)));
  stream.destroy();
  return coreFormatOf(head) !== null;
}

/**
 * `files` without the packed ones that hold something else, so that a cache of those counts against no limit.
 * Where nothing but its packing suggested a core, a file that cannot be opened does not block.
 */
export async function withoutOtherPackedFiles<File extends EvidenceFile>(
  files: readonly File[],
): Promise<{ cores: File[]; warnings: string[] }> {
  const others = new Set<File>();
  const unopened = new Map<string, string[]>();
  const inDoubt = files.filter(({ path, named }) => !named && isOnlyPacked(path));
  await inParallel(inDoubt, availableParallelism(), async (file) => {
    try {
      if (await holdsCore(file.path)) return;
    } catch (error) {
      const problem = messageOf(error);
      if (error instanceof MissingProgram) unopened.set(problem, [...(unopened.get(problem) ?? []), file.name]);
    }
    others.add(file);
  });
  return {
    cores: files.filter((file) => !others.has(file)),
    warnings: [...unopened].map(
      ([problem, names]) =>
        `${count(names.length, 'packed file')}, such as ${names.sort()[0]}, could not be checked for a core: ${problem}`,
    ),
  };
}
