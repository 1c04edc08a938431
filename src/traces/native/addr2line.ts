import type { Frame } from '../../model/frame.js';
import { frameAt } from '../trace.js';

const FRAME =
  /^\s*(?:\(inlined by\) |0x[0-9a-f]+: )?([\w~(].{0,2000}) at (?:(\S+\.(?:c|cc|cpp|cxx|h|hh|hpp|S))|\?\?)?:(\d+|\?)(?: \(discriminator \d+\))?$/;
/** Unlike the words of a sentence, a name has spaces only if it has arguments or a scope. */
const SYMBOL = /^[\w~.]+$|^(?!.*: ).*(?:\w::[\w~]|\w\()/;

function frameIn(line = ''): Frame | null {
  const [, name, file, number] = (line.includes(' at ') && FRAME.exec(line)) || [];
  return name && SYMBOL.test(name) ? frameAt(name, file, number) : null;
}

/** `ns::load(int) at src/a.cc:7`, as `addr2line -Cfpi` prints it. One such line alone may be a message. */
export function addr2lineFrame(lines: readonly string[], at: number): Frame | null {
  const frame = frameIn(lines[at]);
  return frame && (frameIn(lines[at - 1]) || frameIn(lines[at + 1])) ? frame : null;
}
