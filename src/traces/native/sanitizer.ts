import type { Frame } from '../../model/frame.js';
import { frameAt } from '../trace.js';
import type { Banner } from './crash-banner.js';
import { plainSymbol } from './symbol.js';

const FRAME = /^\s*#\d+ +(?:0x[0-9a-f]+ +(?:in )?)?(\S.*)$/;
const REPORT = /(?:ERROR|WARNING): (\w+Sanitizer): (.+)/;
const SUMMARY =
  /(?:^|\s)SUMMARY: ((?:Address|Thread|Memory)Sanitizer): ([a-zA-Z][a-zA-Z -]{1,60}?) (?:\(.{1,300}\)|(\S+?):(\d+)\S*|\S*[./?]\S*)(?: \(BuildId: \w+\))? in (.+)/;
const UNDEFINED = /^((?:\w:)?[^\s:]+):(\d+):\d+: runtime error: (.+)/;
const SIGNALS: Readonly<Record<string, string>> = {
  SEGV: 'SIGSEGV',
  ABRT: 'SIGABRT',
  BUS: 'SIGBUS',
  FPE: 'SIGFPE',
  ILL: 'SIGILL',
};

/** `#1 0x4f2b01 in drain(Ring&) src/ring.cc:11:9 (app+0x2b01) (BuildId: 1f)`; LLVM's own stack dumps look the same. */
export function sanitizerFrame(line: string): Frame | null {
  let rest = FRAME.exec(line)?.[1]
    ?.trimEnd()
    .replace(/ \(BuildId: \w+\)$/, '');
  if (!rest) return null;
  const module = /(?:^| )\(([^()]+?)(?::\w+)?\+0x[0-9a-f]+\)$/.exec(rest);
  if (module) rest = rest.slice(0, module.index).replace(/ (?:<null>|\?\?:[?0](?::0)?)$/, '');
  const space = rest.lastIndexOf(' ');
  const place = /^((?:\w:)?[^:()]*[./][^:()]*)(?::(\d+)(?::\d+)?|:\?)?$/.exec(rest.slice(space + 1));
  const placed = place && space > 0;
  // gdb writes `in name (arguments) at file:line`.
  if ((!placed && !module) || / (?:at|from)$/.test(rest.slice(0, space))) return null;
  const name = (placed ? rest.slice(0, space) : rest).replace(/\+0x[0-9a-f]+$/, '');
  return {
    ...frameAt(name, placed ? place[1] : null, placed ? place[2] : null),
    ...(module && { module: module[1] ?? '' }),
  };
}

function reported(tool: string | undefined, what: string): Banner {
  const signal = SIGNALS[what] ?? (what === 'stack-overflow' ? 'SIGSEGV' : null);
  const type = SIGNALS[what] ?? what.split(' ', 3).join('-');
  return { kind: 'sanitizer', type, signal, message: `${tool}: ${what}` };
}

/** A report's last line, which says again what happened and where, but not whether the process died of it. */
export function sanitizerSummary(line: string): Banner | null {
  const [, tool, what, file, number, name = ''] = SUMMARY.exec(line) ?? [];
  return what
    ? { ...reported(tool, what), kind: 'recoverable', place: frameAt(plainSymbol(name), file, number) }
    : null;
}

export function sanitizerBanner(line: string): Banner | null {
  // Each leak is a failure of its own, so that a known one cannot hide a new one.
  if (/^\s*Direct leak of \d+ byte/.test(line)) {
    return { kind: 'sanitizer', type: 'memory-leak', signal: null, message: 'LeakSanitizer: detected memory leaks' };
  }
  const undefinedAt = line.includes(': runtime error: ') ? UNDEFINED.exec(line) : null;
  if (undefinedAt && !undefinedAt[1]?.endsWith('.go')) {
    const place = frameAt(null, undefinedAt[1], undefinedAt[2]);
    return {
      kind: 'recoverable',
      type: 'undefined-behavior',
      signal: null,
      message: `runtime error: ${undefinedAt[3]}`,
      place,
    };
  }
  const [, tool, text] = REPORT.exec(line) ?? [];
  if (!text || text.startsWith('detected memory leaks')) return null;
  return reported(tool, text.replace(/^attempting /, '').split(/ on | \(|: | at pc| 0x/, 1)[0] ?? '');
}
