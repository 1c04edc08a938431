import { type Stats, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { codeOf, UsageError } from '../model/errors.js';
import type { EvidenceFile } from '../model/findings.js';
import { count } from '../model/text.js';
import { type Checkout, findCheckoutRoot, readCheckout } from './checkout.js';
import { readHead } from './chunks.js';
import { sniffCore } from './cores/sniff.js';
import { type Candidate, findCandidates } from './discover.js';
import { type EvidenceKind, HEAD_BYTES, kindOf } from './kinds.js';
import { displayName, findNamed } from './named-files.js';
import { unreadable } from './unreadable.js';
import { type Tree, walk } from './walk.js';

export type EvidenceSearch = Partial<
  Record<EvidenceKind | 'binaries' | 'extraDirs' | 'extraLogs', readonly string[]>
> & {
  /** Absolute. */
  dir: string;
  since?: number;
};

export interface Evidence extends Record<EvidenceKind, EvidenceFile[]> {
  binaries: string[];
  tree: Tree;
  downloads: Tree[];
  checkouts: Checkout[];
  warnings: string[];
  gaps: string[];
  /** Warnings about JUnit globs that match nothing. */
  missingReports: string[];
}

const KINDS: readonly EvidenceKind[] = ['junit', 'cores', 'backtraces', 'logs'];
/** Some file systems round times down to two seconds. */
const CLOCK_TOLERANCE_MS = 2000;
/** A file with such a name that cannot be opened may well hold a failure. */
const REPORT_NAME = /^TEST-.*\.xml$|junit.*\.xml$/i;

/** A core that only root may read is known by its name, and its reader says what to do about it. */
function headOf(path: string, name: string): Buffer {
  try {
    return readHead(path, HEAD_BYTES);
  } catch (error) {
    const nothing = Buffer.alloc(0);
    if (codeOf(error) === 'EACCES' && sniffCore(name, nothing)) return nothing;
    throw error;
  }
}

/** Sorts files into their kinds, each file once however many paths lead to it. */
class Collector {
  private readonly taken = new Set<string>();
  tooOld = 0;

  constructor(
    private readonly dir: string,
    private readonly evidence: Evidence,
  ) {}

  addNamed(kind: EvidenceKind, path: string): void {
    const name = displayName(this.dir, path);
    try {
      const stats = statSync(path);
      if (stats.isFile()) this.take(kind, path, stats, true);
      else
        this.evidence.gaps.push(
          `${name}: is a pipe, socket or device, which is never read. Save its content to a file.`,
        );
    } catch (error) {
      this.evidence.gaps.push(unreadable(name, error));
    }
  }

  addFound({ folder, name }: Candidate, kinds: readonly EvidenceKind[], since: number | undefined): void {
    const path = resolve(folder.path, name);
    try {
      const stats = statSync(path);
      const kind = stats.isFile() ? kindOf(folder.prefix, name, headOf(path, name)) : null;
      if (!kind || !kinds.includes(kind)) return;
      if (since !== undefined && stats.mtimeMs < since - CLOCK_TOLERANCE_MS) this.tooOld++;
      else this.take(kind, path, stats, false);
    } catch (error) {
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ELOOP') return;
      const problem = unreadable(displayName(this.dir, path), error);
      if (REPORT_NAME.test(name)) this.evidence.gaps.push(problem);
      else if (/\.(?:xml|log)$/.test(name)) this.evidence.warnings.push(problem);
    }
  }

  private take(kind: EvidenceKind, path: string, stats: Stats, named: boolean): void {
    const identity = stats.ino ? `${stats.dev}:${stats.ino}` : path;
    if (this.taken.has(identity)) return;
    this.taken.add(identity);
    this.evidence[kind].push({
      path,
      name: displayName(this.dir, path),
      size: stats.size,
      modified: stats.mtimeMs,
      named,
    });
  }
}

async function readCheckouts(dir: string, tree: Tree): Promise<Checkout[]> {
  const roots = new Set([findCheckoutRoot(dir), ...tree.checkouts].filter((root) => root !== null));
  return (await Promise.all([...roots].map(readCheckout))).filter((checkout) => checkout !== null);
}

/** Takes the files that globs name, and searches for the kinds that have no glob. */
export async function findEvidence(search: EvidenceSearch): Promise<Evidence> {
  const { dir, extraDirs = [], extraLogs = [], since } = search;
  const tree = walk(dir);
  const [top] = tree.folders.length === 0 ? tree.closed : [];
  if (top)
    throw new UsageError(
      `${dir}: is not a folder that can be read (${codeOf(top.error)}). Name the folder that holds the test results.`,
    );
  const downloads = extraDirs.map(walk);
  const checkouts = await readCheckouts(dir, tree);
  const evidence: Evidence = {
    ...{ junit: [], logs: [], cores: [], backtraces: [], binaries: [], warnings: [], gaps: [], missingReports: [] },
    tree,
    downloads,
    checkouts,
  };
  const collector = new Collector(dir, evidence);

  for (const kind of [...KINDS, 'binaries'] as const) {
    const { paths, unmatched } = findNamed([dir, ...extraDirs], search[kind] ?? []);
    if (kind === 'binaries') evidence.binaries = paths;
    else for (const path of paths) collector.addNamed(kind, path);
    // No core is good news; no report or log is probably a wrong path.
    if (kind === 'cores' || kind === 'backtraces') continue;
    const complaints = unmatched.map(
      (glob) => `${kind}: "${glob}" matches no file. Globs are relative to the triaged folder.`,
    );
    (kind === 'junit' ? evidence.missingReports : evidence.warnings).push(...complaints);
  }
  for (const path of extraLogs) collector.addNamed('logs', resolve(dir, path));

  const searched = KINDS.filter((kind) => !search[kind]?.length);
  if (searched.length === 0) return evidence;
  for (const candidate of await findCandidates(tree, checkouts)) collector.addFound(candidate, searched, since);
  for (const download of downloads) {
    for (const candidate of await findCandidates(download, [])) collector.addFound(candidate, searched, undefined);
  }
  for (const { prefix, error } of tree.closed.slice(0, 5)) evidence.warnings.push(unreadable(prefix, error));
  if (collector.tooOld > 0) {
    evidence.warnings.push(
      `Left out ${count(collector.tooOld, 'report, log or core', 'reports, logs or cores')} from before this job. Name a file with a glob to read it anyway.`,
    );
  }
  return evidence;
}
