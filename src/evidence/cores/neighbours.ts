import { basename, dirname, sep } from 'node:path';
import type { BinaryIndex } from './elf/binary-index.js';
import type { CoreFile } from './elf/core-file.js';

export interface JobTraits {
  dir: string;
  markers: Readonly<Record<string, string>>;
  daemons: readonly string[];
  binaries: BinaryIndex;
}

/** A core in doubt blocks like ours, but is not ours to delete. */
export type Owner = 'this job' | 'in doubt' | 'another job';

/** The kernel cuts a program's name to this in the names of cores. */
const NAME_LENGTH = 15;

/** Jobs set the variable to nothing, or to a word, to keep the runner from ending their daemons. That is no other job's id. */
const JOB_ID = /[0-9a-f]{8}-(?:[0-9a-f]{4}-){3}[0-9a-f]{12}/i;

/** Whose a core is that was found outside the workspace on a shared machine. */
export function ownerOf({ privateEnvironment, executable, libraries }: CoreFile, job: JobTraits): Owner {
  const has = (text: string): boolean => privateEnvironment.includes(`\0${text}`);
  const markers = Object.entries(job.markers);
  if (markers.some(([name, value]) => has(`${name}=${value}\0`))) return 'this job';
  const setTo = (name: string): string => privateEnvironment.split(`\0${name}=`)[1]?.split('\0')[0] ?? '';
  if (markers.some(([name]) => JOB_ID.test(setTo(name)))) return 'another job';
  if ([executable, ...libraries].some((module) => module?.path.startsWith(job.dir + sep))) return 'this job';
  // A process that rewrites its title overwrites its environment, and sudo or systemd start it with another.
  if (!executable || !has('PATH=')) return 'in doubt';
  const isDaemon = basename(dirname(executable.path)) === 'sbin' || job.daemons.includes(basename(executable.path));
  return isDaemon || job.binaries.inWorkspace(executable) ? 'in doubt' : 'another job';
}

/** All that can be told of a core that we may not open. */
export function isNamedForDaemon(path: string, { daemons }: JobTraits): boolean {
  return daemons.some((name) => basename(path).includes(name.slice(0, NAME_LENGTH)));
}
