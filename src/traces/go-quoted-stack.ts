import type { Frame } from '../model/frame.js';
import { fromPanic, GOROUTINE, isOwnGoFrame } from './goroutines.js';
import { type Trace, toMessage } from './trace.js';

/** The words of goleak, of leaktest, and of the check that many projects took from `net/http`. */
export const GOROUTINE_LEAK =
  /\b(?:leaked|unexpected|too many) goroutines?\b|\bgoroutines? leak(?:ed|s)?(?::|$| detected)|^\s*\[?Goroutine \d+ in state |^\s*\d+ instances of:$/i;
/** A suite of testify catches a test's panic and logs it. */
export const CAUGHT_PANIC = /^test panicked: /;
const HEADING = /(?:^|: |\s)goroutine \d+ \[[^\]]{1,100}\]:$/;

/** What a stack that the runtime did not print is about, by the lines above it. */
export function quotedStack(said: readonly string[], stack: Frame[]): Pick<Trace, 'type' | 'message' | 'frames'> {
  const frames = fromPanic(stack);
  if (said.some((line) => GOROUTINE_LEAK.test(line))) {
    // The checker's words are the same for every leak, but for the goroutine's number and its state.
    const name = (frames.find(isOwnGoFrame) ?? frames[0])?.function ?? '';
    return { type: 'goroutine-leak', message: `Leaked goroutine in ${name.slice(name.lastIndexOf('/') + 1)}`, frames };
  }
  const message = toMessage(said.flatMap((line) => (GOROUTINE.test(line) ? [] : line.replace(HEADING, ''))));
  if (CAUGHT_PANIC.test(message)) return { type: 'panic', message: message.replace(CAUGHT_PANIC, 'panic: '), frames };
  return { type: null, message, frames };
}
