import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Findings } from '../../model/findings.js';
import { count } from '../../model/text.js';
import { BinaryIndex } from './elf/binary-index.js';
import { gdbFinder } from './gdb/finder.js';
import { inParallel } from './in-parallel.js';
import { withoutOtherPackedFiles } from './packed-files.js';
import { type CoreContext, type FoundCore, readCore } from './read-core.js';
import type { CoreRequest } from './read-cores.js';
import { sourceLineReader } from './source-lines.js';

const CORE_BUDGET_MS = 10 * 60_000;
export const MAX_CORES = 2000;
const TOO_MANY = `the limit is ${count(MAX_CORES, 'core')}. Stop the crash loop sooner.`;

/** A crash loop leaves many cores of one size. Taking each size in turn gets to the odd one out before time runs out. */
function unlikeFirst(cores: readonly FoundCore[]): FoundCore[] {
  const seen = new Map<number, number>();
  const turns = cores.map((core) => {
    const turn = seen.get(core.size) ?? 0;
    seen.set(core.size, turn + 1);
    return { core, turn };
  });
  return turns.sort((a, b) => a.turn - b.turn).map(({ core }) => core);
}

function cacheFolder(): string | null {
  try {
    return mkdtempSync(join(tmpdir(), 'dejafail-index-'));
  } catch {
    // Each core then reports what is wrong with the disk.
    return null;
  }
}

/** Runs one gdb for each core, as many at once as there are processors. The results keep the order of `found`. */
export async function readMany(found: readonly FoundCore[], request: CoreRequest): Promise<Findings> {
  const { cores, warnings: unchecked } = await withoutOtherPackedFiles(found);
  const { dir, daemons = [], options = {}, log } = request;
  const { budgetMs = CORE_BUDGET_MS, markers = {} } = options;
  let files: readonly string[] | undefined;
  const workspaceFiles = (): readonly string[] => (files ??= request.workspaceFiles());
  const context: CoreContext = {
    options,
    job: { dir, markers, daemons, binaries: new BinaryIndex(request.binaries, workspaceFiles) },
    deadline: Date.now() + budgetMs,
    outOfTime: `the ${budgetMs / 1000} s for reading cores ran out. Raise "core-budget".`,
    indexCache: cores.length > availableParallelism() ? cacheFolder() : null,
    findGdb: gdbFinder(options.installGdb),
    statementAt: sourceLineReader(workspaceFiles),
  };
  const queue = unlikeFirst(cores).slice(0, MAX_CORES);
  const readings = new Map<FoundCore, Omit<Findings, 'gaps'>>();
  await inParallel(queue, availableParallelism(), async (core, index) => {
    log.progress(`Reading core ${index + 1} of ${queue.length}`);
    readings.set(core, await readCore(core, context));
  });
  log.progress(null);
  if (context.indexCache) rmSync(context.indexCache, { recursive: true, force: true });
  const ordered = cores.flatMap((core) => readings.get(core) ?? []);
  const unread = cores.length - queue.length;
  return {
    failures: ordered.flatMap(({ failures }) => failures),
    warnings: [...unchecked, ...new Set(ordered.flatMap(({ warnings }) => warnings))],
    gaps: unread > 0 ? [`${count(unread, 'core')} went unread: ${TOO_MANY}`] : [],
  };
}
