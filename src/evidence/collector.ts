import { type Stats, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { codeOf } from '../model/errors.js';
import type { EvidenceFile } from '../model/findings.js';
import { readHead } from './chunks.js';
import { sniffCore } from './cores/sniff.js';
import type { Candidate } from './discover.js';
import { displayName } from './display-name.js';
import { type EvidenceKind, HEAD_BYTES, isNamedForReports, kindOf } from './kinds.js';
import { unreadable } from './unreadable.js';
import type { ClosedFolder } from './walk.js';

export interface Collected extends Record<EvidenceKind, EvidenceFile[]> {
  warnings: string[];
  gaps: string[];
}

/** Some file systems round times down to two seconds. */
const CLOCK_TOLERANCE_MS = 2000;
const MAX_CLOSED_FOLDERS_NAMED = 5;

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

/** Build trees are full of links to nothing. A name that is not UTF-8 only looks like one. */
function leadsNowhere(name: string, error: unknown): boolean {
  return (codeOf(error) === 'ENOENT' || codeOf(error) === 'ELOOP') && !name.includes('\ufffd');
}

/** Sorts files into their kinds, each file once however many paths lead to it, and says what could not be seen. */
export class Collector {
  private readonly taken = new Set<string>();
  tooOld = 0;

  constructor(
    private readonly dir: string,
    private readonly evidence: Collected,
    private readonly outcome: 'success' | 'failure' | undefined,
  ) {}

  addNamed(kind: EvidenceKind, path: string): void {
    const name = displayName(this.dir, path);
    try {
      const stats = statSync(path);
      if (stats.isFile()) this.take(kind, path, stats, true);
      else
        this.complain(`${name}: is a pipe, socket or device, which is never read. Save its content to a file.`, true);
    } catch (error) {
      this.complain(unreadable(name, error), true);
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
      const mayBeReport = kinds.includes('junit') && /\.xml$/i.test(name);
      const problem = unreadable(displayName(this.dir, path), error);
      if (mayBeReport && isNamedForReports(name)) this.complain(problem, true);
      else if ((mayBeReport || name.endsWith('.log')) && !leadsNowhere(name, error)) {
        this.complain(problem, mayBeReport && this.outcome !== 'success');
      }
    }
  }

  /**
   * A database's private folder must not fail a job that passed, and a report that we cannot see must not pass one that
   * failed. `reports` says how reports are being looked for in these folders.
   */
  addClosed(folders: readonly ClosedFolder[], reports: 'named' | 'searched' | 'elsewhere'): void {
    const inDoubt = reports === 'named' ? this.outcome !== 'success' : this.outcome === 'failure';
    const blocks = ({ prefix }: ClosedFolder): boolean =>
      reports !== 'elsewhere' && (inDoubt || isNamedForReports(prefix));
    for (const { prefix, error } of folders.filter(blocks).slice(0, MAX_CLOSED_FOLDERS_NAMED)) {
      this.complain(`${unreadable(prefix, error)} Or give a junit glob that leaves it out.`, true);
    }
    // The search for the other kinds warns of these.
    if (reports === 'named') return;
    for (const { prefix, error } of folders.filter((folder) => !blocks(folder)).slice(0, MAX_CLOSED_FOLDERS_NAMED)) {
      if (!this.evidence.gaps.some((gap) => gap.startsWith(`${prefix}: `)))
        this.complain(unreadable(prefix, error), false);
    }
  }

  private complain(problem: string, blocks: boolean): void {
    (blocks ? this.evidence.gaps : this.evidence.warnings).push(problem);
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
