import { statSync } from 'node:fs';
import { baseName } from '../../../model/text.js';
import type { Module } from './core-modules.js';
import { Elf } from './elf.js';
import { withFile } from './random-access.js';

/** The files on this machine that are the same build as a module. */
export interface ModuleFiles {
  code: string | null;
  /** Another file, where `code` is stripped. */
  debug: string | null;
  /** One of the two names the functions. */
  symbols: boolean;
}

interface Candidate {
  path: string;
  buildId: string | null;
  firstPage: Buffer;
  code: boolean;
  debugInfo: boolean;
  symbols: boolean;
}

const ELF_CORE = 4;
export const SYSTEM_LIBRARY = /^(?:\/usr)?\/lib(?:32|64)?\//;
const NEVER_A_BINARY =
  /\.(?:[cho]|cc|[ch]pp|cxx|[mc]?[jt]sx?|json|map|md|txt|log|xml|ya?ml|html|css|pyc?|java|class|jar|go|rs|rb|png|svg|[ad]|l[ao]|gcno|gcda)$/;

function examine(path: string): Candidate | null {
  try {
    return withFile(path, (read) => {
      const elf = Elf.open(read);
      if (!elf || elf.type === ELF_CORE) return null;
      const buildId = elf.buildId();
      return { path, buildId, firstPage: read(0, buildId ? 0 : 4096), ...elf.contents() };
    });
  } catch {
    return null;
  }
}

/**
 * Without a build id, the first page (headers, sizes, dynamic symbols) has to do. A small edit leaves that page
 * alone, so the file must also be older than the core.
 */
function isSameBuild(module: Module, file: Candidate, dumpedAt: number | null): boolean {
  if (module.buildId) return file.buildId === module.buildId;
  const modified = statSync(file.path, { throwIfNoEntry: false })?.mtimeMs ?? Number.POSITIVE_INFINITY;
  if (dumpedAt === null || modified > dumpedAt) return false;
  if (module.firstPage.length === 0) return file.path === module.path && !module.deleted;
  return file.firstPage.length > 0 && file.firstPage.equals(module.firstPage.subarray(0, file.firstPage.length));
}

/** Finds a module's files by build id. No file is opened twice, and the workspace is searched only when it must be. */
export class BinaryIndex {
  private readonly examined = new Map<string, Candidate | null>();
  private names: Map<string, string[]> | undefined;
  private ids: Map<string | null, string[]> | undefined;

  constructor(
    private readonly named: readonly string[],
    private readonly workspaceFiles: () => readonly string[],
  ) {}

  find(module: Module, dumpedAt: number | null): ModuleFiles {
    const name = baseName(module.path);
    const debugNames = [name, `${name}.debug`, `${name}.dbg`, `${module.buildId?.slice(2)}.debug`];
    const found: Candidate[] = [];
    const settled = (paths: readonly string[]): boolean => {
      for (const file of paths.map((path) => this.examine(path))) {
        if (file && isSameBuild(module, file, dumpedAt)) found.push(file);
      }
      return found.some((file) => file.code) && found.some((file) => file.debugInfo);
    };
    if (!settled([module.path]) && !settled([...debugNames.flatMap((each) => this.withName(each)), ...this.named])) {
      // The system's libraries are always stripped, and gdb knows where their debug files go.
      if (found.length === 0 || !SYSTEM_LIBRARY.test(module.path)) settled(this.withId(module.buildId));
    }
    const code = found.find((file) => file.code);
    const debug = found.find((file) => file.debugInfo) ?? found.find((file) => file.symbols);
    return {
      code: code?.path ?? null,
      debug: debug && debug !== code ? debug.path : null,
      symbols: debug !== undefined,
    };
  }

  /** Whether the job built or brought this very module. */
  inWorkspace({ buildId }: Module): boolean {
    return (
      buildId !== null &&
      [...this.named, ...this.withId(buildId)].some((path) => this.examine(path)?.buildId === buildId)
    );
  }

  private examine(path: string): Candidate | null {
    if (!this.examined.has(path)) this.examined.set(path, examine(path));
    return this.examined.get(path) ?? null;
  }

  private withName(name: string): string[] {
    this.names ??= this.group(baseName);
    return this.names.get(name) ?? [];
  }

  private withId(buildId: string | null): string[] {
    this.ids ??= this.group((path) => this.examine(path)?.buildId);
    return this.ids.get(buildId) ?? [];
  }

  private group<Key>(keyOf: (path: string) => Key | undefined): Map<Key, string[]> {
    const groups = new Map<Key, string[]>();
    for (const path of this.workspaceFiles()) {
      const key = NEVER_A_BINARY.test(path) ? undefined : keyOf(path);
      if (key === undefined) continue;
      const group = groups.get(key);
      if (group) group.push(path);
      else groups.set(key, [path]);
    }
    return groups;
  }
}
