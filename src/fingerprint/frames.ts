import type { ProjectConfig } from '../model/config.js';
import type { Frame } from '../model/frame.js';

const FOREIGN =
  /^(?:__|_start$|raise$|abort$|start_thread$|clone3?$|java\.|jdk\.|sun\.|junit\.|org\.junit\.|testing::|std::)/;

/** The frames of the project's own code: no abort, assert, runtime or test-framework frames. */
export function projectFrames(frames: readonly Frame[], config: ProjectConfig): Frame[] {
  const skipped = config.skipFrames.map((pattern) => new RegExp(pattern));
  return frames.filter(
    (frame) =>
      !FOREIGN.test(frame.function ?? '') &&
      !skipped.some((p) => p.test(frame.function ?? '') || p.test(frame.file ?? '')),
  );
}
