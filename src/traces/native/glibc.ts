import type { Frame } from '../../model/frame.js';
import { frameAt } from '../trace.js';

// `./app(_Z5drainv+0x1d)[0x5613]`, after whatever a logger puts first: `[node:123] [ 2] `. A server's title may end in `[mode]`.
const GLIBC =
  /(?:^|\s)([^\s()[\]]+|\[\w+\]) ?\(([^\s()+]*|[^\s()+][^()+]*\([^()]*\)(?: const)?)(?:\+(?:0x)?[0-9a-f]+)?\) ?\[0x[0-9a-f]+\]$/;
/** A server that has set its title is named by that: `src/redis-server 127.0.0.1:6379(call+0xfd)`. */
const TITLED = /^(\S+) (?:[\d.]+|\*):\d+(?: \[\w+\])?\(/;
const NAMELESS = /^\s*([./][^\s()[\]]+) ?\[0x[0-9a-f]+\]$/;
// With what addr2line or a demangler made of it.
const NAMED_AFTER =
  /^\s*(?:#\d+ +)?([^\s()]+)\(([^\s()+]*)(?:\+\w+)?\) \[0x[0-9a-f]+\] (\S[^\t]*)(?:\t([^\s:]+):(\d+|\?).*)?$/;
const MACOS = /^\s*\d+ +(\S+) +0x[0-9a-f]{8,16} (\S.*) \+ \d+$/;
// glog, Abseil and Folly: `    @     0x7f3a12  (unknown)  ns::load()`.
const GLOG = /^\s*(?:PC: )?@ +(?:0x)?[0-9a-f]{6,16} +(?:(?:\d+|\(unknown\)) {2,})?(\S.*)$/;
// PyTorch: `frame #2: ns::load() + 0x1d (0x7f3a in /lib/a.so)`.
const C10 = /^\s*frame #\d+: (.+) \+ 0x[0-9a-f]+ \(0x[0-9a-f]+ in (\S+)\)$/;
// Abseil's symbolizer behind a logger's prefix: `#2: ns::load() [0x7f3a12]`.
const NUMBERED = /(?:^|\s)#\d+: (?:(\S.{0,1000}) )?\[0x[0-9a-f]+\]$/;
// Node and V8: ` 2: 0xb09c10 node::Abort() [/usr/bin/node]`.
const V8 = /^\s*\d+: (?:0x[0-9a-f]{5,16}|[0-9A-F]{16}) (?:(?!- )(\S.*) | )\[([^[\]]+)\]$/;

function inModule(name: string | undefined, module: string | undefined): Frame {
  return { ...frameAt(name), module: module ?? '' };
}

/** A line of `backtrace_symbols`, or of the libraries that print much the same. */
export function glibcFrame(line: string): Frame | null {
  const text = line.trimEnd();
  if (text.endsWith(']')) {
    const numbered = NUMBERED.exec(text);
    if (numbered) return frameAt(numbered[1]);
    const v8 = V8.exec(text);
    if (v8) return inModule(v8[1], v8[2]);
    const match = GLIBC.exec(text) ?? NAMELESS.exec(text);
    if (match) return inModule(match[2], TITLED.exec(text)?.[1] ?? match[1]);
  }
  const [, module, symbol, name, file, number] = NAMED_AFTER.exec(text) ?? [];
  if (module) return { ...frameAt(name === '??' ? symbol : name, file === '??' ? null : file, number), module };
  const macos = MACOS.exec(text);
  if (macos) return inModule(macos[2], macos[1]);
  const c10 = C10.exec(text);
  if (c10) return inModule(c10[1]?.replace('<unknown function>', ''), c10[2]);
  const glog = GLOG.exec(text);
  return glog && frameAt(glog[1]);
}
