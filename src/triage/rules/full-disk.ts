import { lstatSync, opendirSync, realpathSync, type Stats, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Failure } from '../../model/failure.js';
import { count } from '../../model/text.js';
import { errorText } from '../../rules/match/error-lines.js';

const PATHS = 50;
const FOLDERS = 3;
const MEASURE_LIMIT_MS = 3000;
/** A writer that failed often frees a little, so a filesystem counts as full with this much left. */
const FREE_SHARE = 0.01;
const FREE_BYTES = 256 * 1024 * 1024;
const FREE_INODES = 64;
const ABSOLUTE_PATH = /(?<![\w:/.~-])(?:[A-Z]:\\|\/)[^\s'"`:,()<>[\]]{1,1000}/g;

interface Usage {
  path: string;
  bytes: number;
  files: number;
  folders: Usage[];
}

/** The job may be deleting files while they are looked at. */
function attempt<T>(look: () => T): T | null {
  try {
    return look();
  } catch {
    return null;
  }
}

function mountOf(path: string): { path: string; device: number } | null {
  const real = attempt(() => realpathSync(path));
  // Of a path from another machine only the root exists here, which says nothing about that machine's disk.
  if (real === null) return dirname(dirname(path)) === dirname(path) ? null : mountOf(dirname(path));
  const deviceOf = (at: string): number | undefined => attempt(() => lstatSync(at))?.dev;
  const device = deviceOf(real);
  let mount = real;
  while (dirname(mount) !== mount && deviceOf(dirname(mount)) === device) mount = dirname(mount);
  return device === undefined ? null : { path: mount, device };
}

function measure(path: string, device: number, deadline: number): Usage {
  const usage: Usage = { path, bytes: 0, files: 0, folders: [] };
  const folders: string[] = [];
  const dir = attempt(() => opendirSync(path));
  for (
    let entry = attempt(() => dir?.readSync());
    entry && Date.now() < deadline;
    entry = attempt(() => dir?.readSync())
  ) {
    const inner = join(path, entry.name);
    const stats: Stats | null = attempt(() => lstatSync(inner));
    if (stats?.dev !== device) continue;
    usage.bytes += stats.blocks * 512;
    usage.files++;
    if (stats.isDirectory()) folders.push(inner);
  }
  dir?.closeSync();
  for (const folder of folders) {
    if (Date.now() >= deadline) break;
    const inner = measure(folder, device, deadline);
    usage.bytes += inner.bytes;
    usage.files += inner.files;
    usage.folders.push(inner);
  }
  return usage;
}

function size(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

/** The largest folders, each followed down for as long as one folder in it holds nearly all of it. */
function largest({ folders }: Usage, by: 'bytes' | 'files'): string[] {
  const narrow = (usage: Usage): Usage => {
    const bulk = usage.folders.find((inner) => inner[by] >= usage[by] * 0.9);
    return bulk ? narrow(bulk) : usage;
  };
  const top = folders.filter((usage) => usage[by] > 0).sort((a, b) => b[by] - a[by]);
  return top
    .slice(0, FOLDERS)
    .map(narrow)
    .map((usage) => `${usage.path} (${by === 'bytes' ? size(usage.bytes) : count(usage.files, 'file')})`);
}

function describe({ path, device }: { path: string; device: number }, deadline: number): string[] {
  const disk = attempt(() => statfsSync(path));
  if (!disk || disk.blocks === 0) return [];
  const [total, free] = [disk.blocks * disk.bsize, disk.bavail * disk.bsize];
  const noSpace = free <= Math.min(total * FREE_SHARE, FREE_BYTES);
  const noInodes = disk.files > 0 && disk.ffree <= Math.min(disk.files * FREE_SHARE, FREE_INODES);
  if (!noSpace && !noInodes) return [];
  const state = noSpace
    ? `is full: ${size(free)} of ${size(total)} is free`
    : `has run out of inodes: ${count(disk.files, 'file')} on ${size(total)}`;
  const folders = largest(measure(path, device, deadline), noSpace ? 'bytes' : 'files');
  const partly = Date.now() >= deadline ? ` of those measured in ${MEASURE_LIMIT_MS / 1000} s` : '';
  return [
    `The filesystem at ${path} ${state}.${folders[0] ? ` Largest folders${partly}: ${folders.join(', ')}.` : ''}`,
  ];
}

/** Names each full filesystem of this machine that the errors' paths are on. With no path, it tries the usual ones. */
export function describeFullDisks(failures: readonly Failure[], dir: string): string[] {
  const named = new Set(failures.slice(0, PATHS).flatMap((failure) => errorText(failure).match(ABSOLUTE_PATH) ?? []));
  const paths = named.size > 0 ? [...named].slice(0, PATHS) : [resolve(dir), tmpdir()];
  const mounts = new Map(paths.flatMap((path) => mountOf(path) ?? []).map((mount) => [mount.device, mount]));
  const deadline = Date.now() + MEASURE_LIMIT_MS;
  return [...mounts.values()].flatMap((mount) => describe(mount, deadline));
}
