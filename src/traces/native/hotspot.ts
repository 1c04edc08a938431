import type { Frame } from '../../model/frame.js';
import { frameAt } from '../trace.js';

// The JVM's banner quotes the first frame behind `# `, and its `hs_err` file has them all.
const NATIVE = /^(?:# )?[CVJj] +\[([^\]+]+)\+0x[0-9a-f]+\](?: +(\S.*)\+0x[0-9a-f]+)?$/;
const JAVA = /^(?:# )?(?:j {1,2}|J +\d+%? +(?:(?:[Cc][12]|jvmci) +)?)([\w$]+(?:\.[\w$<>]+)+)\([\w$/;[]*\)[A-Z[]/;

/** `C  [libring.so+0x2d52]  ring_pop+0x11`, or `j  shop.Ring.pop(J)V+0`, which has `J` and a number once compiled. */
export function hotspotFrame(line: string): Frame | null {
  const [, module, name] = NATIVE.exec(line) ?? [];
  if (module) return { ...frameAt(name), module };
  const method = JAVA.exec(line)?.[1];
  return method ? frameAt(method) : null;
}
