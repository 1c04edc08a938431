import type { Frame } from '../../model/frame.js';
import { describeSignal } from '../gdb/signals.js';
import { frameAt } from '../trace.js';
import type { Banner } from './crash-banner.js';

const FRAME = /^[\s*]*frame #\d+: 0x[0-9a-f]+(?: ([^\s`]+)(?:`(.+))?)?$/;
const PLACE = / at ([^\s:]+):(\d+)(?::\d+)?$/;
const REMARKS = /(?: \[(?:opt|inlined|artificial)\])+$/;
/** Older releases name the function that another was inlined into, and then that other. */
const INLINED_INTO = /^.* \[inlined\] /;
/** A process goes on after most other signals. */
const STOP = /^\* thread #\d+.{0,200} stop reason = (?:signal (SIG(?:SEGV|ABRT|BUS|FPE|ILL))|(EXC_BAD_ACCESS))/;
const BACKTRACE_START = /^\s*\* frame #0: /;

/** "frame #1: 0x4f2b01 app`shop::drain(ring=0x7f21) at ring.cc:11:9", or "… app`drain + 33" without debug information. */
export function lldbFrame(line: string): Frame | null {
  const [match, module, call = ''] = FRAME.exec(line) ?? [];
  if (!match) return null;
  const rest = call.replace(REMARKS, '').replace(INLINED_INTO, '');
  const place = PLACE.exec(rest);
  const name = rest.slice(0, place?.index).replace(/ \+ \d+$/, '');
  return { ...frameAt(name, place?.[1], place?.[2]), ...(module && { module }) };
}

export function lldbBanner(line: string): Banner | null {
  const [match, signal = 'SIGSEGV'] = STOP.exec(line) ?? [];
  return match ? { kind: 'signal', type: signal, signal, message: describeSignal(signal) } : null;
}

/** lldb shows the signal and the innermost frame when the process stops, and `bt` shows both again. */
export function withoutRepeatedStop(lines: string[]): string[] {
  const backtrace = lines.findLastIndex((line) => BACKTRACE_START.test(line));
  if (backtrace < 0) return lines;
  const isStop = (at: number): boolean =>
    at < backtrace && STOP.test(lines[at] ?? '') && /^\s*frame #0: /.test(lines[at + 1] ?? '');
  return lines.map((line, at) => (isStop(at) || isStop(at - 1) ? '' : line));
}
