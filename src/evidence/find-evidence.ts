import { resolve } from 'node:path';
import { codeOf, UsageError } from '../model/errors.js';
import { count } from '../model/text.js';
import { type Checkout, findCheckoutRoot, readCheckout } from './checkout.js';
import { type Collected, Collector } from './collector.js';
import { findCandidates } from './discover.js';
import type { EvidenceKind } from './kinds.js';
import { type Tree, walk } from './walk.js';

export type EvidenceSearch = Partial<
  Record<EvidenceKind | 'binaries' | 'extraDirs' | 'extraLogs', readonly string[]>
> & {
  /** Absolute. */
  dir: string;
  since?: number;
  outcome?: 'success' | 'failure';
};

export interface Evidence extends Collected {
  binaries: string[];
  tree: Tree;
  downloads: Tree[];
  checkouts: Checkout[];
  /** Warnings about JUnit globs that match nothing. */
  missingReports: string[];
}

const KINDS: readonly EvidenceKind[] = ['junit', 'cores', 'backtraces', 'logs'];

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
    junit: [],
    logs: [],
    cores: [],
    backtraces: [],
    binaries: [],
    warnings: [],
    gaps: [],
    missingReports: [],
    tree,
    downloads,
    checkouts,
  };
  const collector = new Collector(dir, evidence, search.outcome);

  for (const kind of [...KINDS, 'binaries'] as const) {
    const globs = search[kind];
    if (!globs?.length) continue;
    const { findNamed } = await import('./named-files.js');
    const { paths, unmatched, closed } = findNamed([dir, ...extraDirs], globs);
    if (kind === 'junit') collector.addClosed(closed, 'named');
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
  collector.addClosed(tree.closed, searched.includes('junit') ? 'searched' : 'elsewhere');
  if (collector.tooOld > 0) {
    evidence.warnings.push(
      `Left out ${count(collector.tooOld, 'report, log or core', 'reports, logs or cores')} from before this job. Name a file with a glob to read it anyway.`,
    );
  }
  return evidence;
}
