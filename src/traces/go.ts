import type { Thread } from '../model/frame.js';
import { blamedAccess } from './data-race.js';
import { quotedStack } from './go-quoted-stack.js';
import { loggedByTest, withoutLogPlace } from './go-test-log.js';
import {
  fromPanic,
  GO_BANNER,
  GOROUTINE,
  isOwnGoFrame,
  MAX_LINES_BETWEEN_FRAMES,
  readGoroutines,
  startsGoFrame,
  stuckIn,
  testRunBy,
} from './goroutines.js';
import { signalDescribedBy } from './signals.js';
import { endOfBlock, findLastLine, findLine, printedCrash, type Trace, type TraceFormat, toMessage } from './trace.js';

const ACCESS = /^\s*(?:Previous )?(?:atomic )?(?:read|write) at 0x/i;
const MESSAGE_END =
  /^\s*(?:$|goroutine \d|\[signal |panic: |running tests:|PC=0x|FAIL\b|exit status |(?:Read|Write) at 0x)/;
const HANG = /test timed out|^SIGQUIT|all goroutines are asleep/;
const RUNNING_TEST = /^\s*(\S+) \((?:(\d+)h)?(?:(\d+)m)?([\d.]+)s\)$/;
const OUTLIVED_TEST = /^panic: (?:Log|Fail) in goroutine after (\S+) has completed/;
const MAX_BANNER_DISTANCE = 60;
const MAX_CAPTION_DISTANCE = 4;

function panicMessage(lines: readonly string[]): string {
  return toMessage(lines).replace(/ \[recovered(?:, repanicked)?\]$/m, '');
}

/** Since Go 1.20 a timeout lists the tests that were running. Of those that wait for no subtest, the slowest hung. */
function runningTest(lines: readonly string[], from: number, to: number): string | undefined {
  const heading = findLine(lines, from, to, /running tests:$/);
  if (heading < 0) return undefined;
  const tests = lines
    .slice(heading + 1, endOfBlock(lines, heading + 1, MAX_BANNER_DISTANCE, MESSAGE_END))
    .flatMap((line) => {
      const [, name, hours = 0, minutes = 0, seconds] = RUNNING_TEST.exec(line) ?? [];
      return name ? { name, seconds: (Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds) } : [];
    });
  const innermost = tests.filter(({ name }) => !tests.some((other) => other.name.startsWith(`${name}/`)));
  return innermost.sort((a, b) => b.seconds - a.seconds)[0]?.name ?? lines[heading + 1]?.trim().split(' ')[0];
}

function racingThread(threads: readonly Thread[], report: readonly string[]): Thread | undefined {
  const [first, second] = report
    .filter((line) => ACCESS.test(line))
    .map((line, at) => ({ writes: /write at/i.test(line), frames: threads[at]?.frames ?? [], at }));
  if (!first || !second) return undefined;
  // A goroutine that outlives its test races with the testing package, whose stack is the same for all of them.
  const [own, ...others] = [first, second].filter(({ frames }) => frames.some(isOwnGoFrame));
  return threads[(own && others.length === 0 ? own : blamedAccess(first, second)).at];
}

/** A stack without the runtime's banner, which the line above it may explain. */
function readCaptioned(lines: readonly string[], first: number, floor: number): Trace {
  const { threads, end } = readGoroutines(lines, first);
  const above = findLastLine(lines, Math.max(floor, first - MAX_CAPTION_DISTANCE), first, /\S/);
  const heading = startsGoFrame(lines, first) ? '' : (lines[first] ?? '');
  const caption = withoutLogPlace(lines[above] ?? '');
  const stated = quotedStack([caption, heading], threads[0]?.frames ?? []);
  const trace = { ...stated, start: above < 0 ? first : above, end };
  // The runtime gives the minutes of a goroutine that has long been blocked.
  if (stated.message || !/ \d+ minutes/.test(heading)) return trace;
  const test = threads.map(testRunBy).find(Boolean);
  return {
    ...trace,
    ...(test && { test }),
    crash: printedCrash({ hang: true, threads, privateText: lines.slice(first, end).join('\n') }),
  };
}

/** The runtime's line that opens the dump, or -1. */
function bannerAbove(lines: readonly string[], first: number, floor: number): number {
  const top = Math.max(floor, first - MAX_BANNER_DISTANCE);
  let banner = findLastLine(lines, top, first, GO_BANNER);
  while (banner > top && /\[recovered\]$/.test(lines[banner - 1] ?? '')) banner--;
  return banner;
}

function readDump(lines: readonly string[], first: number, banner: number): Trace {
  const { threads, end } = readGoroutines(lines, first);
  const said = lines.slice(banner, Math.min(first, endOfBlock(lines, banner + 1, MAX_BANNER_DISTANCE, MESSAGE_END)));
  const message = panicMessage(said);
  const hang = HANG.test(message);
  const running = runningTest(lines, banner, first);
  const blamed =
    racingThread(threads, lines.slice(first, end)) ??
    (hang ? stuckIn(threads, running) : threads.find(leavesRuntime)) ??
    (threads[0] as Thread);
  const privateText = lines.slice(banner, end).join('\n');
  const signal = hang
    ? null
    : signalDescribedBy(lines.slice(banner, first).find((line) => /^\s*(?:\[signal )?SIG/.test(line)) ?? '');
  const [, kind, race] = GO_BANNER.exec(lines[banner] ?? '') ?? [];
  const trace: Trace = { type: kind ?? race ?? signal, message, frames: fromPanic(blamed.frames), start: banner, end };
  const test = running ?? OUTLIVED_TEST.exec(message)?.[1] ?? testRunBy(blamed);
  if (test) trace.test = test;
  if (race) return trace;
  const crash = printedCrash({ signal, hang, threads: [blamed, ...threads.filter((t) => t !== blamed)], privateText });
  // An indented panic is a child's, quoted by a test.
  return { ...trace, crash, fatal: /^\S/.test(lines[banner] ?? '') };
}

/** A panic whose goroutines were cut off. */
function withoutStack(lines: readonly string[], start: number): Trace {
  const end = endOfBlock(lines, start + 1, MAX_LINES_BETWEEN_FRAMES, MESSAGE_END);
  const message = panicMessage(lines.slice(start, end));
  const test = runningTest(lines, start, end + 1) ?? OUTLIVED_TEST.exec(message)?.[1];
  return { type: 'panic', message, frames: [], start, end, ...(test && { test }) };
}

function leavesRuntime({ frames }: Thread): boolean {
  return frames.some((frame) => !frame.function?.startsWith('runtime.'));
}

/** Panics, fatal errors, goroutine dumps and the race detector's reports. */
export const go: TraceFormat = {
  clues: ['.go:', 'panic: '],
  read(lines, alone) {
    const traces: Trace[] = [];
    // In the text of one test's failure, such a stack is part of what the test said, which `goTestLog` reads.
    const logged = alone ? loggedByTest(lines) : undefined;
    let floor = 0;
    for (let at = 0; at < lines.length; at++) {
      if (!startsGoFrame(lines, at)) continue;
      const first = at > floor && GOROUTINE.test(lines[at - 1] ?? '') ? at - 1 : at;
      const banner = bannerAbove(lines, first, floor);
      const trace = banner < 0 ? readCaptioned(lines, first, floor) : readDump(lines, first, banner);
      if (banner >= 0 || !logged?.[first]) traces.push(trace);
      floor = trace.end;
      at = Math.max(at, trace.end - 1);
    }
    const last = findLastLine(lines, floor, lines.length, /^\s*panic: \S/);
    return last < 0 ? traces : [...traces, withoutStack(lines, last)];
  },
};
