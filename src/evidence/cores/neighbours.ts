import { basename, dirname, sep } from 'node:path';
import type { BinaryIndex } from './binary-index.js';
import type { CoreFile } from './core-file.js';

export interface JobTraits {
  dir: string;
  markers: Readonly<Record<string, string>>;
  daemons: readonly string[];
  binaries: BinaryIndex;
}

/** Whether another job on this machine dumped the core. In doubt it is ours, since ours blocks. */
export function isNeighbours({ privateEnvironment, executable, libraries }: CoreFile, job: JobTraits): boolean {
  const has = (text: string): boolean => privateEnvironment.includes(`\0${text}`);
  const markers = Object.entries(job.markers);
  if (markers.some(([name, value]) => has(`${name}=${value}\0`))) return false;
  if (markers.some(([name]) => has(`${name}=`))) return true;
  // A process that rewrites its title overwrites its environment, and sudo or systemd start it with another.
  if (!executable || !has('PATH=')) return false;
  const isDaemon = basename(dirname(executable.path)) === 'sbin' || job.daemons.includes(basename(executable.path));
  const usesOurCode = [executable, ...libraries].some(({ path }) => path.startsWith(job.dir + sep));
  return !isDaemon && !usesOurCode && !job.binaries.inWorkspace(executable);
}
