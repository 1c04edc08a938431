import type { Frame } from '../../model/frame.js';

const ABORTS = /^_|^(?:abort|raise|gsignal)$/;
const C_LIBRARY = /lib(?:c|pthread)[.-]/;
/** The calls that report a failed assertion and abort are no more than this. */
const MAX_ABORTING_FRAMES = 6;

function ownName({ function: name }: Frame): string | undefined {
  return name?.split('::').at(-1);
}

/** An assertion says where it is, which a stack does not if that function's symbol is not exported. */
export function withPlace(frames: Frame[], place: Frame | undefined): Frame[] {
  if (!place) return frames;
  if (frames.every(({ function: name }) => !name || ABORTS.test(name))) return [...frames, place];
  if (!place.function || frames.some((frame) => ownName(frame) === ownName(place))) return frames;
  const nameless = frames
    .slice(0, MAX_ABORTING_FRAMES)
    .findIndex(({ function: name, module = '' }) => !name && !C_LIBRARY.test(module));
  return nameless < 0 ? frames : frames.with(nameless, { ...frames[nameless], ...place });
}
