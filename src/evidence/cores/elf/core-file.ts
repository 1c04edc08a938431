import { coreSignalName } from '../../../traces/gdb/signals.js';
import { lastFrom, type Module, readModules } from './core-modules.js';
import { cString, Elf, type Note, PT_LOAD, type ReadAt, type Segment } from './elf.js';
import { withFile } from './random-access.js';

/** What a core says about itself, read without gdb. */
export interface CoreFile {
  /** ELF's number for the processor. */
  machine: number;
  size: number;
  /** How long its headers say that it is. */
  expectedSize: number;
  /** Written by gcore, not by the kernel. */
  byDebugger: boolean;
  signal: string | null;
  /** Another process sent the signal. */
  signalledFromOutside: boolean;
  faultAddress: number | null;
  /** The command line, cut to 80 bytes by the kernel. It may hold secrets. */
  privateTitle: string;
  /** The arguments and environment as they were at the start, each ending in a zero byte. */
  privateEnvironment: string;
  executable: Module | null;
  libraries: Module[];
}

const NT_PRSTATUS = 1;
const NT_PRPSINFO = 3;
const NT_AUXV = 6;
const NT_SIGINFO = 0x53494749;
const NT_FILE = 0x46494c45;
const AT_ENTRY = 9;
const AT_RANDOM = 25;
const AT_EXECFN = 31;
const SI_USER = 0;
const SI_KERNEL = 0x80;
/** A thread takes up to 12 KiB of notes. */
const MAX_NOTE_BYTES = 256 * 2 ** 20;
const MAX_ENVIRONMENT_BYTES = 4 * 2 ** 20;

function memoryOf(segments: readonly Segment[], read: ReadAt): ReadAt {
  const loads = segments.filter(({ type }) => type === PT_LOAD).sort((a, b) => a.address - b.address);
  return (address, length) => {
    const segment = lastFrom(loads, address, (load) => load.address);
    if (!segment) return Buffer.alloc(0);
    const within = address - segment.address;
    return read(segment.offset + within, Math.min(length, segment.fileSize - within));
  };
}

function describe(core: Elf, read: ReadAt, size: number): CoreFile {
  const word = core.wordSize;
  const segments = core.segments();
  const memory = memoryOf(segments, read);
  // The first note of each type is about the thread that took the signal.
  const firsts = new Map<number, Note>();
  let byDebugger = false;
  for (const note of core.notes(MAX_NOTE_BYTES)) {
    if (note.owner === 'CORE' && !firsts.has(note.type)) firsts.set(note.type, note);
    byDebugger ||= note.owner === 'GDB';
  }
  const note = (type: number): Buffer => firsts.get(type)?.data ?? Buffer.alloc(0);

  const vector = new Map<number, number>();
  const auxv = note(NT_AUXV).subarray(0, 4096);
  for (let at = 0; at < auxv.length; at += 2 * word) vector.set(core.integer(auxv, at), core.integer(auxv, at + word));
  const strings = vector.get(AT_RANDOM) ?? 0;
  const environment = memory(strings, Math.min((vector.get(AT_EXECFN) ?? 0) - strings, MAX_ENVIRONMENT_BYTES));

  // The fields before these differ between processors, so they are counted from the end.
  const process = note(NT_PRPSINFO);
  const pid = core.integer(process.subarray(-112), 0, 4);
  const info = note(NT_SIGINFO);
  const code = core.integer(info, 8, 4);
  const details = word === 8 ? 16 : 12;
  return {
    machine: core.machine,
    size,
    expectedSize: segments.reduce(
      (end, s) => (s.fileSize > 0 ? Math.max(end, s.offset + s.fileSize) : end),
      core.headersEnd,
    ),
    byDebugger: byDebugger || firsts.keys().next().value === NT_PRPSINFO,
    signal: coreSignalName(core.integer(note(NT_PRSTATUS), 12, 2)),
    signalledFromOutside: info.length > 0 && code === SI_USER && core.integer(info, details, 4) !== pid,
    faultAddress: code > SI_USER && code < SI_KERNEL ? core.integer(info, details) : null,
    privateTitle: cString(process.subarray(-80)).trim(),
    privateEnvironment: environment.toString('latin1'),
    ...readModules(core, memory, note(NT_FILE), vector.get(AT_ENTRY) ?? 0),
  };
}

/** Null if `path` has no whole ELF header. */
export function inspectCore(path: string): CoreFile | null {
  return withFile(path, (read, size) => {
    const core = Elf.open(read);
    return core && describe(core, read, size);
  });
}
