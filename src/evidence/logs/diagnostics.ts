import type { Frame } from '../../model/frame.js';
import { isJavaFrame } from '../../traces/jvm.js';
import { findLine, frameAt } from '../../traces/trace.js';

/** What a compiler or a linker refused. */
export interface Diagnostic {
  message: string;
  frames: Frame[];
  /** The same form serves for notes and for log lines, so only the build's failure shows it to be an error. */
  doubtful?: boolean;
}

export const DIAGNOSTIC_NEEDLES = [
  ': error',
  ': fatal error',
  ' - error TS',
  'compiler error',
  'undefined reference',
  'multiple definition',
  'Undefined symbols',
  'error[E',
  'could not compile',
  'COMPILATION ERROR',
  'Compilation error',
  'CMake Error',
  'cannot find -l',
];

const PATH = String.raw`((?:\w:)?[^\s:(][^:(]*\.\w+)`;
const PLACED: readonly RegExp[] = [
  // GCC, Clang, javac, Swift and Go.
  new RegExp(String.raw`^\s*${PATH}:(\d+)(?::\d+)?: ((?:fatal |internal compiler )?error: (?!in "|-\[|Failure!).+)`),
  // MSVC, C#, nvcc and tsc.
  new RegExp(String.raw`^\s*(?:\d+>)?${PATH}\((\d+)(?:,\d+)?\) ?: ((?:fatal )?error [A-Z]+\d+: .+)`),
  new RegExp(String.raw`^${PATH}:(\d+):\d+ - (error TS\d+: .+)`),
  /^(?:\[ERROR\]|Error: ) (\S+\.(?:java|kt|scala)):\[(\d+),\d+\] (.+)/,
  /^e: (?:file:\/\/)?(\S+\.kts?):(\d+):\d+ (.+)/,
];
const MAY_BE_ONE = /[Ee]rror|ERROR|reference to|definition of|Undefined sym|ld: |^e: |\.go:/;
const GO = /^\s*((?:\w:)?[^\s:]+\.go):(\d+):\d+: (.+)/;
const LINKER =
  /(?:undefined reference to|multiple definition of) [`'‘].*|\bld(?:\.\w+|64\.lld)?: (?:error: |cannot find ).*|(?:fatal )?error LNK\d+: .*|^Undefined symbols for architecture.*/;
const RUSTC = /^error(?:\[E\d+\])?: .+/;
// MSBuild says only that a task threw, and gives the exception on the next line.
const TASK_THREW = /^error MSB4018: .*task failed unexpectedly/;
const CMAKE = /^\s*CMake Error(?: at (\S+):(\d+) \(\w+\))?:(.*)/;

/** A build tool's word that the build failed. */
export const BUILD_FAILED =
  /^(?:g?make(?:\[\d+\])?: \*\*\* |ninja: build stopped|FAILED: |error: could not compile|error: aborting due to|BUILD FAIL|Build FAILED|FAILURE: Build failed|collect2: error|\S*clang\S*: error: linker|\d+ errors? generated|compilation terminated|Found \d+ errors?\b|\*\*\* CMake build failed|-- Configuring incomplete|\*\* BUILD FAILED)|COMPILATION ERROR/;

export function diagnosticAt(lines: readonly string[], at: number): Diagnostic | null {
  const line = lines[at] ?? '';
  if (isJavaFrame(line) || !MAY_BE_ONE.test(line)) return null;
  for (const pattern of PLACED) {
    const match = pattern.exec(line);
    if (!match) continue;
    const [, file, number, stated = ''] = match;
    const thrown = TASK_THREW.test(stated) ? /[\w.]{1,200}Exception: .*/.exec(lines[at + 1] ?? '')?.[0] : undefined;
    // MSBuild adds the project's path.
    const message = (thrown ?? stated).replace(/ \[[^[\]]+proj(?:::[^[\]]+)?\]$/, '');
    return { message, frames: [frameAt(null, file, number)] };
  }
  const go = GO.exec(line);
  if (go) return { message: go[3] ?? '', frames: [frameAt(null, go[1], go[2])], doubtful: true };
  const linker = LINKER.exec(line)?.[0];
  if (linker)
    return { message: linker.endsWith(':') ? `${linker} ${lines[at + 1]?.trim() ?? ''}` : linker, frames: [] };
  const cmake = CMAKE.exec(line);
  if (cmake) {
    const message = `CMake Error: ${cmake[3]?.trim() || lines[at + 1]?.trim() || ''}`;
    return { message, frames: cmake[1] ? [frameAt(null, cmake[1], cmake[2])] : [] };
  }
  if (!RUSTC.test(line)) return null;
  const place = /--> (\S+?):(\d+):\d+$/.exec(lines[findLine(lines, at + 1, at + 3, /^\s*--> /)] ?? '');
  return place || line.startsWith('error[')
    ? { message: line, frames: place ? [frameAt(null, place[1], place[2])] : [] }
    : null;
}
