import { cString, Elf, PT_DYNAMIC, PT_LOAD, type ReadAt } from './elf.js';

/** An executable or library that was mapped into the process. */
export interface Module {
  /** As the kernel knew it, with links resolved. */
  path: string;
  /** As the dynamic loader knew it, which is the name that gdb looks for. */
  loadedAs: string;
  /** The file was removed or replaced while the process ran. */
  deleted: boolean;
  start: number;
  end: number;
  buildId: string | null;
  /** Empty if the core leaves it out. */
  firstPage: Buffer;
}

interface Mapping {
  path: string;
  start: number;
  end: number;
}

const DT_DEBUG = 21;
const PAGE_BYTES = 4096;
const MAX_MODULES = 4096;
const DELETED = ' (deleted)';

/** Of ranges sorted by their starts, the last that starts at or before `address`. */
export function lastFrom<Range>(
  ranges: readonly Range[],
  address: number,
  startOf: (range: Range) => number,
): Range | undefined {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (startOf(ranges[middle] as Range) <= address) low = middle + 1;
    else high = middle;
  }
  return ranges[low - 1];
}

/** The NT_FILE note, with the pieces of each file joined. */
function readMappings(core: Elf, note: Buffer): Mapping[] {
  const word = core.wordSize;
  const count = core.integer(note, 0);
  const paths = note
    .subarray(Math.min(note.length, (2 + 3 * count) * word))
    .toString('utf8')
    .split('\0');
  const mappings: Mapping[] = [];
  for (const [at, path] of paths.slice(0, count).entries()) {
    const field = (index: number): number => core.integer(note, (2 + 3 * at + index) * word);
    const last = mappings.at(-1);
    // Some linkers put several segments in the file's first page, so offset 0 starts a new copy only after a gap.
    if (last?.path === path && (field(2) > 0 || field(0) - last.end < 2 ** 22)) last.end = field(1);
    else mappings.push({ path, start: field(0), end: field(1) });
  }
  return mappings;
}

/** Walks the dynamic loader's list. Gives each library's name and an address inside it. */
function readLinkMap(core: Elf, memory: ReadAt, executable: Mapping): { name: string; address: number }[] {
  const word = core.wordSize;
  const segments =
    Elf.open((at, length) => memory(executable.start + at, Math.min(length, PAGE_BYTES)))?.segments() ?? [];
  const dynamic = segments.find(({ type }) => type === PT_DYNAMIC);
  const first = segments.find(({ type }) => type === PT_LOAD);
  if (!dynamic || !first) return [];
  const entries = memory(
    executable.start - first.address + first.offset + dynamic.address,
    Math.min(dynamic.fileSize, PAGE_BYTES),
  );
  let link = 0;
  for (let at = 0; at < entries.length; at += 2 * word) {
    if (core.integer(entries, at) === DT_DEBUG)
      link = core.integer(memory(core.integer(entries, at + word) + word, word), 0);
  }
  const libraries = [];
  while (link !== 0 && libraries.length < MAX_MODULES) {
    const entry = memory(link, 4 * word);
    libraries.push({
      name: cString(memory(core.integer(entry, word), PAGE_BYTES)),
      address: core.integer(entry, 2 * word),
    });
    link = core.integer(entry, 3 * word);
  }
  return libraries;
}

/** `entry` is the address at which the executable starts to run. */
export function readModules(
  core: Elf,
  memory: ReadAt,
  fileNote: Buffer,
  entry: number,
): { executable: Module | null; libraries: Module[] } {
  const mappings = readMappings(core, fileNote);
  const holding = (address: number): Mapping | undefined => {
    const mapping = lastFrom(mappings, address, ({ start }) => start);
    return mapping && address < mapping.end ? mapping : undefined;
  };
  const main = holding(entry);
  if (!main) return { executable: null, libraries: [] };
  const names = new Map(readLinkMap(core, memory, main).map(({ name, address }) => [holding(address), name]));

  const toModule = (mapping: Mapping): Module => {
    const deleted = mapping.path.endsWith(DELETED);
    const path = deleted ? mapping.path.slice(0, -DELETED.length) : mapping.path;
    const firstPage = memory(mapping.start, PAGE_BYTES);
    const elf = Elf.open((at, length) => memory(mapping.start + at, Math.min(length, PAGE_BYTES)));
    const loadedAs = names.get(mapping) || path;
    return {
      ...mapping,
      path,
      loadedAs,
      deleted,
      buildId: elf?.buildId() ?? null,
      firstPage: elf ? firstPage : Buffer.alloc(0),
    };
  };
  const isLibrary = (mapping: Mapping): boolean =>
    mapping !== main && (names.size > 0 ? names.has(mapping) : /\.so\b/.test(mapping.path));
  return { executable: toModule(main), libraries: mappings.filter(isLibrary).slice(0, MAX_MODULES).map(toModule) };
}
