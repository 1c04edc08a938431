import type { Failure } from '../../model/failure.js';
import type { Frame } from '../../model/frame.js';
import { baseName } from '../../model/text.js';
import { type GdbSession, parseGdbSession } from '../../traces/gdb/gdb.js';
import { blockedThreads, isProgramFrame, isRuntimeModule } from '../../traces/gdb/stacks.js';
import { SYSTEM_LIBRARY } from './elf/binary-index.js';
import type { CoreFile } from './elf/core-file.js';
import { readGdbClues } from './gdb/command.js';
import type { MatchedModule } from './gdb/symbol-folder.js';
import { UnreadableCore } from './plain-core.js';
import { crashFailure } from './read-backtrace.js';

/** What watchdogs, `timeout -s` and we ourselves send to a stuck process. */
const DUMPING_SIGNALS = ['SIGQUIT', 'SIGABRT', 'SIGSYS', 'SIGXCPU', 'SIGTRAP', 'SIGXFSZ'];
/** A fault this close to the stack pointer is the stack running out. */
const STACK_REACH = 2 ** 20;

export interface SymbolisedCore {
  name: string;
  core: CoreFile;
  executable: MatchedModule;
  libraries: readonly MatchedModule[];
  time: number | null;
  gdbOutput: string;
  statementAt: (frame: Frame) => string | null;
}

export function describeModule({ path, buildId }: MatchedModule): string {
  return buildId ? `${path} (build id ${buildId})` : `${path} (it has no build id: link it with -Wl,--build-id)`;
}

/**
 * gdb names the copy that it loaded, or nothing; people and rules know a module by the path at which it ran.
 * A frame in stripped code is named by its offset, as disassemblers do, or all crashes there would look alike.
 * The system's libraries are left nameless, since their offsets change with every update.
 */
function nameModules(output: string, modules: readonly MatchedModule[]): string {
  const frames = /^(#\d+ +(0x[0-9a-f]+) in )([^\n=]{1,4096}) \(\)(?: from .*)?$/gm;
  return output.replace(frames, (line, start: string, hex: string, name: string) => {
    const address = Number(hex);
    const module = modules.find(({ start, end }) => start <= address && address < end);
    if (!module) return line;
    const stripped =
      name === '??' && module.code && !isRuntimeModule(module.loadedAs) && !SYSTEM_LIBRARY.test(module.path);
    return `${start}${stripped ? `sub_${(address - module.start).toString(16)}` : name} () from ${module.loadedAs}`;
  });
}

/** Past a library that is missing, gdb only guesses at the callers. Gives the library that hides the cause, if any. */
function cutAtMissing({ crash }: GdbSession, libraries: readonly MatchedModule[]): MatchedModule | undefined {
  const missing = new Map(libraries.filter(({ code }) => !code).map((library) => [library.loadedAs, library]));
  for (const { frames } of crash.threads) {
    const at = frames.findIndex((frame) => missing.has(frame.module ?? ''));
    if (at >= 0) frames.length = at + 1;
  }
  const { frames = [] } = (crash.hang ? blockedThreads(crash.threads)[0] : crash.threads[0]) ?? {};
  return frames.some(isProgramFrame) ? undefined : missing.get(frames.at(-1)?.module ?? '');
}

/** Turns gdb's output into a failure, trusting the core's own notes over gdb's prose. */
export function backtraceCore(input: SymbolisedCore): { failure: Failure; warnings: string[] } {
  const { name, core, executable, libraries, time, statementAt } = input;
  const session = parseGdbSession(nameModules(input.gdbOutput, [executable, ...libraries]));
  if (!session) throw new UnreadableCore('gdb found no stack in it.');
  const { crash } = session;
  crash.binary = executable.path;
  crash.localBinary = executable.code;
  crash.title = core.privateTitle || crash.title;
  crash.signal = core.signal;
  crash.hang = core.signal === null || (core.signalledFromOutside && DUMPING_SIGNALS.includes(core.signal));
  crash.libraries = [...new Set(libraries.flatMap(({ loadedAs, path }) => [loadedAs, path]))];
  crash.time = time;

  const hiding = cutAtMissing(session, libraries);
  if (hiding) {
    throw new UnreadableCore(
      `${baseName(executable.path)} stopped inside ${describeModule(hiding)}, and no file here is that build. Name a copy with "binaries", or triage where the tests ran.`,
    );
  }
  // Rules written against gdb's own output look for source lines, and for libraries as "info files" lists them.
  const statements = crash.threads[0]?.frames.filter(isProgramFrame).slice(0, 1).map(statementAt) ?? [];
  crash.privateText += `\nSymbols from "${executable.path}".\n${[...statements, ...crash.libraries].join('\n')}\n`;

  const { stackPointer, abortMessage } = readGdbClues(input.gdbOutput);
  const distance = Math.abs((core.faultAddress ?? Number.NaN) - (stackPointer ?? Number.NaN));
  const overflowed = core.signal === 'SIGSEGV' && distance < STACK_REACH;
  return {
    failure: crashFailure(name, session, { abortMessage, overflowed, statementAt }),
    warnings:
      !executable.symbols && crash.threads[0]?.frames.find(isProgramFrame)?.function?.startsWith('sub_')
        ? [
            `${describeModule(executable)} is stripped, so its frames have no names. Name its debug file with "binaries".`,
          ]
        : [],
  };
}
