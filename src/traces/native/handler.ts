import type { Frame } from '../../model/frame.js';
import { isProgramFrame } from '../gdb/stacks.js';

const MAX_HANDLER_FRAMES = 6;
const TRAMPOLINE =
  /^(?:__restore_rt|_sigtramp|__kernel_rt_sigreturn|(?:__GI_)?_*sigaction|killpg|_L_unlock_\d+|__?funlockfile)$/;
const RAISES = /^(?:__GI_)?(?:raise|gsignal)$/;

/** A stack that a signal handler printed starts with the handler, which a core of the same crash does not have. */
export function belowHandler(frames: Frame[]): Frame[] {
  const trampoline = frames
    .slice(0, MAX_HANDLER_FRAMES)
    .findIndex(({ function: name, module = '' }) =>
      name ? TRAMPOLINE.test(name) : /lib(?:c|pthread)[.-]/.test(module),
    );
  // A decoded stack may lack the trampoline, but only a handler runs above the call that raised the signal.
  const raised = frames.slice(0, MAX_HANDLER_FRAMES).findIndex((frame) => RAISES.test(frame.function ?? ''));
  if (trampoline < 0 && raised > 0 && frames.slice(0, raised).some(isProgramFrame)) return frames.slice(raised);
  const above = frames.slice(0, Math.max(0, trampoline));
  const below = frames.slice(trampoline + 1);
  const handled =
    above.length > 0 && above.every(({ function: name, module = '' }) => name !== 'main' && !/libc[.-]/.test(module));
  return handled && below.some(isProgramFrame) ? below : frames;
}
