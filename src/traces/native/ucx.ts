import type { Frame } from '../../model/frame.js';
import { frameAt } from '../trace.js';

const FRAME = /^\s*\d+ +0x[0-9a-f]{8,16} +(\S.*\)) +(\S*):(\d+)$/;
/** `[host:41:0:41] log.c:139  Retry count exceeded`. Only the lines of a fatal error have this prefix. */
export const UCX_FATAL = /^\s*\[[\w.-]{1,80} *:\d+ *:\w+:\d+ *\] +([^\s:]+):(\d+) +(\S.*)/;

/** ` 6 0x0000000000a96bd1 verify()  src/a.cc:245`. Built without BFD, UCX numbers the lines of glibc instead. */
export function ucxFrame(line: string): Frame | null {
  const match = FRAME.exec(line.trimEnd());
  return match && frameAt(match[1], match[2] === '???' ? null : match[2], match[3]);
}
