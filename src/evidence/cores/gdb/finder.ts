import { messageOf } from '../../../model/errors.js';
import { UnreadableCore } from '../plain-core.js';
import { findOnPath } from '../run-program.js';
import { INSTALL_GDB } from './command.js';

/** ELF's numbers for processors, by the names that Node gives them. */
const MACHINES: Readonly<Record<number, string>> = {
  3: 'ia32',
  8: 'mips',
  20: 'ppc',
  21: 'ppc64',
  22: 's390x',
  40: 'arm',
  62: 'x64',
  183: 'arm64',
  243: 'riscv64',
  258: 'loong64',
};
const ALSO_READS: Readonly<Record<string, string>> = { x64: 'ia32', arm64: 'arm' };

/** Gives the gdb for a core's processor. Where there is none, `install` is tried once for all cores. */
export function gdbFinder(install?: () => Promise<void>): (machine: number) => Promise<string> {
  let installing: Promise<string> | undefined;
  return async (machine) => {
    const processor = MACHINES[machine] ?? `processor ${machine}`;
    if (processor !== process.arch && processor !== ALSO_READS[process.arch]) {
      const multiarch = findOnPath('gdb-multiarch');
      if (multiarch) return multiarch;
      throw new UnreadableCore(
        `it is from another architecture (${processor}; this machine is ${process.arch}). Install gdb-multiarch, or triage where the tests ran.`,
      );
    }
    if (!installing && install && !findOnPath('gdb')) {
      installing = install().then(
        () => '',
        (error: unknown) => ` Installing it failed: ${messageOf(error)}`,
      );
    }
    const failure = (await installing) ?? '';
    const gdb = findOnPath('gdb') ?? findOnPath('gdb-multiarch');
    if (!gdb) throw new UnreadableCore(INSTALL_GDB + failure);
    return gdb;
  };
}
